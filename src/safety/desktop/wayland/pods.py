"""PipeWire's way of writing values, for the few that a screen's stream needs. Its own builders are C macros."""

import struct

from safety.geometry import Size

PARAM_FORMAT, META_CURSOR = 4, 5
_ID, _INT, _OBJECT, _CHOICE = 3, 4, 15, 19
_FORMAT_OBJECT, _META_OBJECT = 0x40003, 0x40005
_PARAM_ENUM_FORMAT, _PARAM_META = 3, 6
_MEDIA_TYPE, _MEDIA_SUBTYPE, _VIDEO_FORMAT, _VIDEO_SIZE = 1, 2, 0x20001, 0x20003
_VIDEO, _RAW, _BGRX = 2, 1, 8
_META_TYPE, _META_SIZE = 1, 2
_RANGE = 1
_CURSOR_BYTES, _BITMAP_BYTES = 28, 20


def _pod(kind: int, body: bytes) -> bytes:
    return struct.pack("II", len(body), kind) + body + bytes(-len(body) % 8)


def _id(value: int) -> bytes:
    return _pod(_ID, struct.pack("I", value))


def _object(kind: int, purpose: int, properties: dict[int, bytes]) -> bytes:
    body = b"".join(struct.pack("II", key, 0) + value for key, value in properties.items())
    return _pod(_OBJECT, struct.pack("II", kind, purpose) + body)


def wanted_format() -> bytes:
    """With no modifier named, the pixels come in plain memory."""
    wanted = {_MEDIA_TYPE: _id(_VIDEO), _MEDIA_SUBTYPE: _id(_RAW), _VIDEO_FORMAT: _id(_BGRX)}
    return _object(_FORMAT_OBJECT, _PARAM_ENUM_FORMAT, wanted)


def wanted_cursor() -> bytes:
    usual, least, most = (_CURSOR_BYTES + _BITMAP_BYTES + 4 * side * side for side in (64, 1, 1024))
    sizes = _pod(_CHOICE, struct.pack("IIIIiii", _RANGE, 0, 4, _INT, usual, least, most))
    return _object(_META_OBJECT, _PARAM_META, {_META_TYPE: _id(META_CURSOR), _META_SIZE: sizes})


def size_in(video_format: bytes) -> Size | None:
    at = 16
    while at < len(video_format):
        key, _, length, kind = struct.unpack_from("IIII", video_format, at)
        if key == _VIDEO_SIZE:
            return Size(*struct.unpack_from("II", video_format, at + (32 if kind == _CHOICE else 16)))
        at += 16 + length + -length % 8
    return None
