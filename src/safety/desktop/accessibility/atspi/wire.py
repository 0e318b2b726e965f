"""Encodes calls and decodes messages with jeepney, and keeps the parts that repeat.

One reading takes hundreds of messages, whose headers differ only in a path or a serial number. To work each of them
out anew would take longer than the program needs for its answers.
"""

import functools
import struct
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageType, new_method_call
from jeepney.low_level import Endianness, Header, parse_signature

_FIXED_BYTES = 16  # of a header, before its fields
_ROOT_PATH_BYTES = 16  # of the first field, if its path is "/"
_LITTLE_ENDIAN = ord("l")
_NUMBERS = ("u", "au")  # roles and states, which are most of all answers and take few values
_PATH_FIELD = b"\x01\x01o\x00"
_REPLY_SERIAL_FIELD = b"\x05\x01u\x00"  # no name or signature can hold these bytes


class ObjectRef(NamedTuple):
    """The address of an object on the bus."""

    owner: str
    path: str


class Query(NamedTuple):
    """A method call that can be sent to any object."""

    interface: str
    method: str
    signature: str = ""
    arguments: tuple[Any, ...] = ()


class Array(tuple[Any, ...]):
    """A D-Bus array among a query's arguments, which must be hashable."""


class Received(NamedTuple):
    """A reply or a signal."""

    reply_serial: int | None
    body: tuple[Any, ...]
    value: Any  # of a reply, and None for an error
    signalling_node: ObjectRef | None


class _Layout(NamedTuple):
    """What a header says, apart from its serial numbers."""

    endianness: Endianness
    body_type: Any  # its parser
    signature: str
    is_error: bool
    signalling_node: ObjectRef | None

    def value_of(self, body: tuple[Any, ...]) -> Any:
        if self.is_error:
            return None
        if self.signature == "v":
            return body[0][1]
        return body[0] if len(body) == 1 else body


def encode_call(node: ObjectRef, query: Query, serial: int) -> bytes:
    at_root = _call_at_root(node.owner, query)
    path = node.path.encode()
    field = _PATH_FIELD + struct.pack("<I", len(path)) + path + bytes(8 - len(path) % 8)
    fields_length = int.from_bytes(at_root[12:_FIXED_BYTES], "little") - _ROOT_PATH_BYTES + len(field)
    return at_root[:8] + struct.pack("<II", serial, fields_length) + field + at_root[_FIXED_BYTES + _ROOT_PATH_BYTES :]


def take_message(data: bytearray) -> Received | None:
    """Removes the first message from the data. None if it has not arrived whole."""
    if len(data) < _FIXED_BYTES:
        return None
    order = "<" if data[0] == _LITTLE_ENDIAN else ">"
    body_bytes, _, field_bytes = struct.unpack_from(order + "III", data, 4)
    body_start = _FIXED_BYTES + field_bytes + -field_bytes % 8
    if len(data) < (size := body_start + body_bytes):
        return None
    message = bytes(data[:size])
    del data[:size]
    before, mark, after = message[12:body_start].partition(_REPLY_SERIAL_FIELD)
    reply_serial = struct.unpack_from(order + "I", after)[0] if mark else None
    layout = _layout(message[:4] + bytes(8) + before + (mark and mark + bytes(4) + after[4:]))
    if layout.signature in _NUMBERS:
        body = _numbers(layout.signature, layout.endianness, message[body_start:])
    else:
        body = layout.body_type.parse_data(message, body_start, layout.endianness)[0]
    return Received(reply_serial, body, layout.value_of(body), layout.signalling_node)


@functools.lru_cache(maxsize=1024)
def _call_at_root(owner: str, query: Query) -> bytes:
    arguments = tuple(_with_lists(argument) for argument in query.arguments)
    call = new_method_call(DBusAddress("/", owner, query.interface), query.method, query.signature or None, arguments)
    return bytes(call.serialise(serial=1))


def _with_lists(value: Any) -> Any:
    if isinstance(value, frozenset):
        return dict(value)
    if isinstance(value, tuple):
        return (list if isinstance(value, Array) else tuple)(map(_with_lists, value))
    return value


@functools.lru_cache(maxsize=256)
def _layout(header_bytes: bytes) -> _Layout:
    header, _ = Header.from_buffer(header_bytes)
    fields = header.fields
    signature = fields.get(HeaderFields.signature, "")
    is_signal = header.message_type is MessageType.signal
    return _Layout(
        header.endianness,
        _parser_for(signature),
        signature,
        header.message_type is MessageType.error,
        ObjectRef(fields[HeaderFields.sender], fields[HeaderFields.path]) if is_signal else None,
    )


@functools.lru_cache(maxsize=256)
def _numbers(signature: str, endianness: Endianness, body_bytes: bytes) -> Any:
    return _parser_for(signature).parse_data(body_bytes, 0, endianness)[0]


def _parser_for(signature: str) -> Any:
    return parse_signature(list(f"({signature})"))
