"""What every desktop backend provides."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar

from safety.geometry import Monitor, Point, Rect

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

# Work that yields the seconds to wait instead of sleeping, so that the interlock goes on watching meanwhile.
Waiting = Generator[float, None, T]


@dataclass(frozen=True)
class Window:
    id: int
    app: str
    title: str
    pid: int | None
    rect: Rect | None  # None where no application's window is meant, as with a focus on the bare desktop
    is_own: bool  # Handrail's

    def is_on(self, monitor: Rect) -> bool:
        return self.rect is None or self.rect.shared_area(monitor) * 2 >= min(self.rect.area, monitor.area)


class Capture(Protocol):
    def grab(self, rect: Rect) -> "Image": ...

    def close(self) -> None: ...


class Inspector(Protocol):
    def monitors(self) -> tuple[Monitor, ...]: ...

    def pointer(self) -> Point: ...

    def window_at(self, point: Point) -> Window: ...

    def focused_window(self) -> Window: ...

    def focused_id(self) -> int:
        """The id of focused_window(), fast enough to ask before every key."""

    def arrangement(self, area: Rect) -> object:
        """A value that changes when another program's window there opens, closes, moves or is raised."""

    def own_areas(self) -> list[Rect]:
        """Where Handrail's windows show."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Moved:
    point: Point
    distance: float


@dataclass(frozen=True)
class Clicked:
    """A button, a wheel or a finger."""

    point: Point
    is_primary: bool


@dataclass(frozen=True)
class KeyPressed:
    held: frozenset[str]  # every name that a key which is now down goes by, in any layout


@dataclass(frozen=True)
class Released:
    pass


PersonInput = Moved | Clicked | KeyPressed | Released


class Watcher(Protocol):
    """Reports all input that is not provably the injector's."""

    def fileno(self) -> int:
        """Becomes readable when poll() may have something."""

    def poll(self) -> list[PersonInput]:
        """All that the person has done up to this moment."""

    def has_news(self) -> bool:
        """Whether input has come in since poll(), without asking the system again."""

    def person_holds(self) -> bool:
        """Whether the person has a key or a button down."""

    def screen_is_locked(self) -> bool: ...


class InputError(Exception):
    """The rest of an action cannot be sent. The message is for the agent."""


class Injector(Protocol):
    def move(self, point: Point) -> None: ...

    def button(self, name: str, *, down: bool) -> None:
        """left, middle, right, or wheel_ and a direction."""

    def prepare_keys(self, keys: Sequence[str], window: int) -> Waiting[int]:
        """Make keys pressable, and return how many from the start now are: at least one."""

    def shifts_for(self, key: str) -> tuple[str, ...]:
        """The keys to hold for this one to give its symbol."""

    def key(self, key: str, *, down: bool) -> None: ...

    def await_delivery(self, window: int) -> Waiting[bool]:
        """Until the window has taken all input so far. False if it does not answer."""

    def finish_action(self) -> None:
        """Let go of all keys, and put back the lock state."""

    def leftovers(self) -> object:
        """What recover() would need if this process died now."""

    def recover(self, leftovers: object) -> None:
        """Let go of all that a dead injector held, and take over what it had to put back."""

    def close(self) -> None:
        """Leave the keyboard as it was found."""


@dataclass(frozen=True)
class Devices:
    """The interlock's view of the desktop."""

    watcher: Watcher
    injector: Injector
    inspector: Inspector
