"""Encodes the few PODs (PipeWire's binary values) that a screen's stream needs. Its own builders are C macros."""

import struct

from safety.geometry import Size

PARAM_FORMAT = 4
META_CURSOR = 5
_ID = 3
_INT = 4
_OBJECT = 15
_CHOICE = 19
_FORMAT_OBJECT = 0x40003
_META_OBJECT = 0x40005
_PARAM_ENUM_FORMAT = 3
_PARAM_META = 6
_MEDIA_TYPE = 1
_MEDIA_SUBTYPE = 2
_VIDEO_FORMAT = 0x20001
_VIDEO_SIZE = 0x20003
_VIDEO = 2
_RAW = 1
_BGRX = 8
_META_TYPE = 1
_META_SIZE = 2
_RANGE = 1
_CURSOR_BYTES = 28
_BITMAP_BYTES = 20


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
