"""Where the pointer is, by the stream's metadata. A place that the agent did not send it to is the person's doing."""

import time
from collections.abc import Callable

from safety.desktop.wayland.stream import Stream
from safety.geometry import Point, Rect, Size

NOWHERE = Point(-30000, -30000)
_ARRIVAL_S = 0.6
_POLL_S = 0.002
_ROUNDING_PX = 1


class Pointer:
    """Moves the pointer, and follows where it is.

    The stream counts in the monitor's real pixels. With fractional scaling, Xwayland and the portal each do not.
    """

    def __init__(self, stream: Stream, node: int, monitor: Rect, logical: Size, send: Callable[..., bool]) -> None:
        assert stream.size
        self._stream = stream
        self._node = node
        self._monitor = monitor
        self._send = send
        self._pixels = stream.size
        self._logical = logical
        self._scale = stream.size.width / logical.width
        self._in_stream: Point | None = stream.places.pop() if stream.places else None
        stream.places.clear()
        self.place = self._to_desktop(self._in_stream) if self._in_stream else NOWHERE
        self._awaited: list[tuple[Point, Point]] = []  # in the stream, and as asked for
        self._person_places: list[Point] = []

    def has_pending_input(self) -> bool:
        self._catch_up()
        return bool(self._person_places)

    def take_persons_places(self) -> list[Point]:
        self._catch_up()
        places = self._person_places
        self._person_places = []
        return places

    def forget_place(self) -> None:
        """For when the pointer has left the monitor, of which the stream says nothing."""
        self._in_stream = None
        self._stream.forget_place()

    def move(self, point: Point) -> bool:
        target = self._to_stream(point)
        # The portal takes only places within the logical size, which GNOME then reads as real pixels.
        is_in_reach = target.x < self._logical.width and target.y < self._logical.height
        if not (is_in_reach or self._in_stream or self._go_straight(Point(*(side // 2 for side in self._logical)))):
            return False
        if is_in_reach:
            return self._go_straight(target, point)
        assert self._in_stream
        across, down = ((to - at) / self._scale for to, at in zip(target, self._in_stream, strict=True))
        return self._go(target, point, "PointerMotion", "dd", across, down)

    def _go_straight(self, target: Point, asked: Point | None = None) -> bool:
        return self._go(target, asked or self._to_desktop(target), "PointerMotionAbsolute", "udd", self._node, *target)

    def _go(self, target: Point, asked: Point, *event: object) -> bool:
        self._catch_up()
        if target == self._in_stream and not self._awaited:
            self.place = asked
            return True
        self._awaited.append((target, asked))
        if not self._send(*event):
            return False
        deadline = time.monotonic() + _ARRIVAL_S
        while self._awaited and not self._person_places and time.monotonic() < deadline:
            time.sleep(_POLL_S)
            self._catch_up()
        return self._in_stream is not None

    def _catch_up(self) -> None:
        while self._stream.places:
            self._in_stream = place = self._stream.places.popleft()
            own = [index for index, (target, _) in enumerate(self._awaited) if _is_near(place, target)]
            if own:
                self.place = self._awaited[own[-1]][1]
                del self._awaited[: own[-1] + 1]
            else:
                self.place = self._to_desktop(place)
                self._person_places.append(self.place)

    def _to_stream(self, point: Point) -> Point:
        monitor = self._monitor
        pixels = self._pixels
        across = point.x - monitor.left
        down = point.y - monitor.top
        return Point(across * pixels.width // monitor.width, down * pixels.height // monitor.height)

    def _to_desktop(self, place: Point) -> Point:
        monitor = self._monitor
        x, y = map(self._along, place, self._pixels, (monitor.width, monitor.height))
        return Point(monitor.left + x, monitor.top + y)

    def _along(self, at: int, pixels: int, length: int) -> int:
        """The pointer stops one logical pixel short of the far edges, and that must still count as the corner."""
        return length - 1 if at >= pixels - self._scale - 0.5 else at * length // pixels


def _is_near(one: Point, other: Point) -> bool:
    return abs(one.x - other.x) <= _ROUNDING_PX and abs(one.y - other.y) <= _ROUNDING_PX
