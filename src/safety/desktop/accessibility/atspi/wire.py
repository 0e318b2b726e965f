"""Encodes calls and decodes messages with jeepney, and keeps the parts that repeat.

One reading takes hundreds of messages, whose headers differ only in a path or a serial number. To work each of them
out anew would take longer than the program needs for its answers.
"""

import functools
import struct
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageType, new_method_call
from jeepney.low_level import Header, calc_msg_size, parse_signature

_FIXED_BYTES = 16  # of a header, before its fields
_ROOT_PATH_BYTES = 16  # of the first field, if its path is "/"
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
    header: Header  # without its serial numbers

    @property
    def signalling_node(self) -> ObjectRef | None:
        fields = self.header.fields
        is_signal = self.header.message_type is MessageType.signal
        return ObjectRef(fields[HeaderFields.sender], fields[HeaderFields.path]) if is_signal else None

    @property
    def value(self) -> Any:
        """None for an error."""
        if self.header.message_type is MessageType.error:
            return None
        if self.header.fields.get(HeaderFields.signature) == "v":
            return self.body[0][1]
        return self.body[0] if len(self.body) == 1 else self.body


def encode_call(node: ObjectRef, query: Query, serial: int) -> bytes:
    at_root = _call_at_root(node.owner, query)
    path = node.path.encode()
    field = _PATH_FIELD + struct.pack("<I", len(path)) + path + bytes(8 - len(path) % 8)
    fields_length = int.from_bytes(at_root[12:_FIXED_BYTES], "little") - _ROOT_PATH_BYTES + len(field)
    return at_root[:8] + struct.pack("<II", serial, fields_length) + field + at_root[_FIXED_BYTES + _ROOT_PATH_BYTES :]


def take_message(data: bytearray) -> Received | None:
    """Removes the first message from the data. None if it has not arrived whole."""
    if len(data) < _FIXED_BYTES or len(data) < (size := calc_msg_size(data)):
        return None
    message = bytes(data[:size])
    del data[:size]
    order = "<" if message[:1] == b"l" else ">"
    body_start = size - struct.unpack_from(order + "I", message, 4)[0]
    before, mark, after = message[12:body_start].partition(_REPLY_SERIAL_FIELD)
    reply_serial = struct.unpack_from(order + "I", after)[0] if mark else None
    header, body_type = _layout(message[:4] + bytes(8) + before + (mark and mark + bytes(4) + after[4:]))
    return Received(reply_serial, body_type.parse_data(message, body_start, header.endianness)[0], header)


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
def _layout(header_bytes: bytes) -> tuple[Header, Any]:
    """A header, and the parser for the body that follows it."""
    header, _ = Header.from_buffer(header_bytes)
    return header, parse_signature(list(f"({header.fields.get(HeaderFields.signature, '')})"))
