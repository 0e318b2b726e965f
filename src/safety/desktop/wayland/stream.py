"""The shared monitor's PipeWire stream. Its newest frame stays in PipeWire's buffer, unread until it is asked for."""

import contextlib
import ctypes
import functools
from collections import deque
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any, NamedTuple

from safety.desktop.wayland import pods
from safety.errors import DesktopError
from safety.geometry import Point, Size

_INPUT = 0
_AUTOCONNECT = 1
_MAP_BUFFERS = 4
_DONT_RECONNECT = 128
_STREAMING = 3
_CORRUPTED = 1


class Frame(NamedTuple):
    """One picture from the stream."""

    size: Size
    stride: int
    pixels: bytes  # blue, green, red and a spare byte


class _Chunk(Structure):
    _fields_ = (("offset", c_uint32), ("size", c_uint32), ("stride", c_int32), ("flags", c_int32))


class _Data(Structure):
    _fields_ = (
        *(("type", c_uint32), ("flags", c_uint32), ("fd", c_int64), ("map_offset", c_uint32), ("capacity", c_uint32)),
        *(("address", c_void_p), ("chunk", POINTER(_Chunk))),
    )


class _Cursor(Structure):
    _fields_ = (("id", c_uint32), ("flags", c_uint32), ("x", c_int32), ("y", c_int32))


class _Meta(Structure):
    _fields_ = (("type", c_uint32), ("size", c_uint32), ("cursor", POINTER(_Cursor)))


class _Buffer(Structure):
    _fields_ = (("meta_count", c_uint32), ("count", c_uint32), ("metas", POINTER(_Meta)), ("datas", POINTER(_Data)))


_OnState = CFUNCTYPE(None, c_void_p, c_int, c_int, c_char_p)
_OnParam = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p)
_OnBuffer = CFUNCTYPE(None, c_void_p, c_void_p)
_OnProcess = CFUNCTYPE(None, c_void_p)


class _Events(Structure):
    _fields_ = (
        *(("version", c_uint32), ("destroy", c_void_p), ("state_changed", _OnState), ("control_info", c_void_p)),
        *(("io_changed", c_void_p), ("param_changed", _OnParam), ("add_buffer", c_void_p)),
        *(("remove_buffer", _OnBuffer), ("process", _OnProcess), ("drained", c_void_p)),
    )


_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "init": (None, c_void_p, c_void_p),
    "thread_loop_new": (c_void_p, c_char_p, c_void_p),
    "thread_loop_get_loop": (c_void_p, c_void_p),
    "thread_loop_start": (c_int, c_void_p),
    "thread_loop_stop": (None, c_void_p),
    "thread_loop_lock": (None, c_void_p),
    "thread_loop_unlock": (None, c_void_p),
    "context_new": (c_void_p, c_void_p, c_void_p, c_size_t),
    "context_connect_fd": (c_void_p, c_void_p, c_int, c_void_p, c_size_t),
    "properties_new_string": (c_void_p, c_char_p),
    "stream_new": (c_void_p, c_void_p, c_char_p, c_void_p),
    "stream_add_listener": (None, c_void_p, c_void_p, c_void_p, c_void_p),
    "stream_connect": (c_int, c_void_p, c_int, c_uint32, c_int, POINTER(c_char_p), c_uint32),
    "stream_update_params": (c_int, c_void_p, POINTER(c_char_p), c_uint32),
    "stream_dequeue_buffer": (c_void_p, c_void_p),
    "stream_queue_buffer": (c_int, c_void_p, c_void_p),
}


@functools.cache
def pipewire() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libpipewire-0.3.so.0")
    except OSError:
        raise DesktopError("Sharing a Wayland screen needs PipeWire. Install what Debian calls pipewire.") from None
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"pw_{name}")
        function.restype = result
        function.argtypes = arguments
    library.pw_init(None, None)
    return library


def _contents(buffer: int) -> _Buffer:
    return ctypes.cast(buffer, POINTER(POINTER(_Buffer))).contents.contents


class Stream:
    """A video stream from PipeWire, which calls back on its own thread. The attributes are safe to read from any."""

    def __init__(self, remote: int, node: int) -> None:
        self.size: Size | None = None
        self.places: deque[Point] = deque()  # each new one of the pointer, in the frame's pixels, for the taking
        self.frame_count = 0
        self.has_ended = False
        self._is_flowing = False
        self._place: Point | None = None
        self._newest: int | None = None
        self._pw = pw = pipewire()
        self._loop = pw.pw_thread_loop_new(b"screen", None)
        context = pw.pw_context_new(pw.pw_thread_loop_get_loop(self._loop), None, 0)
        if not (core := context and pw.pw_context_connect_fd(context, remote, None, 0)):
            raise DesktopError("Handrail cannot connect to PipeWire. Log out and in.")
        kind = pw.pw_properties_new_string(b"media.type=Video media.category=Capture media.role=Screen")
        self._stream = pw.pw_stream_new(core, b"Handrail", kind)
        self._hook = (c_void_p * 8)()
        self._events = _Events(
            state_changed=_OnState(self._on_state),
            param_changed=_OnParam(self._on_param),
            remove_buffer=_OnBuffer(self._on_removal),
            process=_OnProcess(self._on_buffers),
        )
        pw.pw_stream_add_listener(self._stream, self._hook, ctypes.byref(self._events), None)
        flags = _AUTOCONNECT | _MAP_BUFFERS | _DONT_RECONNECT
        failed = pw.pw_stream_connect(self._stream, _INPUT, node, flags, (c_char_p * 1)(pods.wanted_format()), 1) < 0
        self.has_ended = failed or pw.pw_thread_loop_start(self._loop) < 0

    @property
    def has_frame(self) -> bool:
        return self._newest is not None

    def frame(self) -> Frame | None:
        with self._locked():
            if self._newest is None or self.size is None or self.has_ended:
                return None
            data = _contents(self._newest).datas[0]
            offset = data.chunk.contents.offset
            stride = data.chunk.contents.stride
            if not 0 < stride * self.size.height <= data.capacity - offset:
                return None
            return Frame(self.size, stride, ctypes.string_at(data.address + offset, stride * self.size.height))

    def forget_place(self) -> None:
        """The pointer's next place counts as new, even if it is the last one."""
        self._place = None

    def close(self) -> None:
        self._pw.pw_thread_loop_stop(self._loop)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        self._pw.pw_thread_loop_lock(self._loop)
        try:
            yield
        finally:
            self._pw.pw_thread_loop_unlock(self._loop)

    def _on_state(self, _: int, _old: int, state: int, _error: bytes) -> None:
        # A stream that has paused would go on giving its last frame, and say nothing of the pointer.
        self.has_ended |= state < 0 or (self._is_flowing and state != _STREAMING)
        self._is_flowing = state == _STREAMING

    def _on_param(self, _: int, purpose: int, pod: int | None) -> None:
        if pod and purpose == pods.PARAM_FORMAT:
            self.size = pods.size_in(ctypes.string_at(pod, 8 + c_uint32.from_address(pod).value))
            self._pw.pw_stream_update_params(self._stream, (c_char_p * 1)(pods.wanted_cursor()), 1)

    def _on_removal(self, _: int, buffer: int) -> None:
        if buffer == self._newest:
            self._newest = None

    def _on_buffers(self, _: int) -> None:
        while buffer := self._pw.pw_stream_dequeue_buffer(self._stream):
            contents = _contents(buffer)
            for meta in contents.metas[: contents.meta_count]:
                if meta.type == pods.META_CURSOR and (cursor := meta.cursor.contents).id:
                    self._note_place(Point(cursor.x, cursor.y))
            data = contents.datas[0]
            # One that only tells of the pointer has no pixels.
            if data.address and data.chunk.contents.size and not data.chunk.contents.flags & _CORRUPTED:
                buffer, self._newest = self._newest, buffer
                self.frame_count += 1
            if buffer:
                self._pw.pw_stream_queue_buffer(self._stream, buffer)

    def _note_place(self, place: Point) -> None:
        if place != self._place:
            self._place = place
            self.places.append(place)
