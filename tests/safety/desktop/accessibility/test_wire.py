"""The cached encoding and decoding give what jeepney gives by itself."""

import pytest

pytest.importorskip("jeepney")

from jeepney import (
    DBusAddress,
    Endianness,
    HeaderFields,
    new_error,
    new_method_call,
    new_method_return,
    new_signal,
)

from safety.desktop.accessibility.atspi.wire import ObjectRef, Query, encode_call, take_message


def call_with_serial(serial):
    call = new_method_call(DBusAddress("/a", ":1.5", "a.B"), "Get")
    call.header.serial = serial
    return call


@pytest.mark.parametrize("path", ["/", *("/" + "x" * length for length in range(1, 18))])
@pytest.mark.parametrize("query", [Query("a.B", "GetRole"), Query("a.B", "GetText", "is", (-1, "Größe"))])
def test_a_call_is_encoded_byte_for_byte_as_by_jeepney(path, query):
    call = new_method_call(DBusAddress(path, ":1.5", "a.B"), query.method, query.signature or None, query.arguments)
    assert encode_call(ObjectRef(":1.5", path), query, 70_000) == call.serialise(serial=70_000)


@pytest.mark.parametrize("endianness", Endianness)
def test_messages_are_decoded_however_their_bytes_arrive(endianness):
    signal = new_signal(DBusAddress("/node", interface="a.B"), "StateChanged", "si", ("showing", 1))
    signal.header.fields[HeaderFields.sender] = ":1.5"
    messages = [
        new_method_return(call_with_serial(7), "s", ("\x05\x01u",)),
        new_method_return(call_with_serial(0x750105), "s", ("Größe",)),
        new_method_return(call_with_serial(9), "v", (("i", 4),)),
        new_method_return(call_with_serial(10)),
        new_error(call_with_serial(11), "a.Failed", "s", ("No",)),
        signal,
    ]
    unread = bytearray()
    found = []
    for message in messages:
        message.header.endianness = endianness
        for byte in message.serialise(serial=3):
            unread.append(byte)
            if received := take_message(unread):
                found.append((received.reply_serial, received.value, received.signalling_node))
    assert found == [
        (7, "\x05\x01u", None),
        (0x750105, "Größe", None),
        (9, 4, None),
        (10, (), None),
        (11, None, None),
        (None, ("showing", 1), ObjectRef(":1.5", "/node")),
    ]
    assert not unread
