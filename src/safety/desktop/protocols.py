"""The interfaces that every desktop backend implements, and the values that they exchange."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from safety.actions.keys import Chord
from safety.desktop.elements import PageAddress, Reading, Selection, Unreadable
from safety.desktop.outline import Gone, Identity, Locator, Outline, OutlineRequest, Placement
from safety.geometry import Monitor, Point, Rect

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

# Work that yields the seconds to wait instead of sleeping, so that the interlock goes on watching meanwhile.
Waiting = Generator[float, None, T]


@dataclass(frozen=True)
class Window:
    """A top-level window, and the program that it belongs to."""

    id: int
    app: str
    title: str
    pid: int | None
    rect: Rect | None  # None where no application's window is meant, as with a focus on the bare desktop
    is_own: bool  # Handrail's
    names: tuple[str, ...] = ()  # all that its program goes by: display name, window class, executable
    is_menu: bool = False  # a popup, which no window manager handles
    is_elevated: bool = False  # the system drops input for it, and hides the person's while it is in front
    is_placed: bool = True  # if not, `rect` is the whole screen, on which it may be anywhere
    is_identified: bool = True  # if not, it may be any program's
    is_modal_shell: bool = False  # GNOME's overview, or a menu or dialog of its own, which put Stop out of reach
    is_wayland: bool = False  # its program knows places only within it, and Handrail cannot give it the focus
    device_scale: float = 1  # the pixels that a Wayland program draws for each of the desktop's
    popups: tuple[Rect, ...] = ()  # where a Wayland program's open menus are, which it does not know itself
    without_shadow: Rect | None = None  # the part of `rect` that is left, where the program draws a shadow of its own
    menu_name: str = ""  # only for showing, where `app` is not a name that people know

    @property
    def display_name(self) -> str:
        """The program's name for sentences. Rules go by `app` and `names`, since two programs can share this one."""
        return self.menu_name or self.app

    def is_own_or_clients(self, client_processes: frozenset[int]) -> bool:
        """Whether it is Handrail's or an MCP client's. The agent's input never goes there."""
        return self.is_own or self.pid in client_processes

    def is_on(self, monitor: Rect) -> bool:
        return self.rect is None or self.rect.shared_area(monitor) * 2 >= min(self.rect.area, monitor.area)


@dataclass(frozen=True)
class Layer:
    """A window in the stacking order, with what it hides of those below."""

    frame: int
    window: Window
    rect: Rect  # with the frame
    opaque: tuple[Rect, ...]  # where it is known that nothing shows through
    shape: tuple[Rect, ...] = ()  # the rectangles that it is made of, on X11
    is_app_window: bool = True  # as against a panel, the desktop, a notification or a splash screen


class CoveredPart(NamedTuple):
    """Where a window would show if Handrail's status bar were not there."""

    layer: Layer
    areas: tuple[Rect, ...]


class CoveredWindows(Protocol):
    """Reads what other programs draw under the status bar."""

    awaits_repaint: bool  # a program has only just been asked to draw what was last read

    def read(self, parts: Sequence[CoveredPart]) -> list[tuple[Rect, "Image"]]:
        """The areas that can be read for certain, each with its own window's present pixels."""


class Capture(Protocol):
    """Takes pictures of the screen."""

    is_slow: bool  # a grab can wait for seconds, so it needs a thread
    omits_own_windows: bool  # the last grab shows what lies under all of Handrail's windows

    @property
    def covered_windows(self) -> CoveredWindows | None:
        """None where the system offers no such thing, or leaves the bar out by itself."""

    def grab(self, rect: Rect) -> "Image": ...

    def close(self) -> None: ...


class OtherGrabs(Protocol):
    """Tells whether a program has grabbed a device, so that input would miss the window that it was judged for."""

    def takes_keys(self, window: int, *, is_for_menu: bool) -> bool:
        """`is_for_menu` says that the keys were judged for another program's open menu."""

    def takes_clicks(self) -> bool: ...


class Inspector(Protocol):
    """Answers questions about monitors, windows and the focus. It injects nothing."""

    @property
    def other_grabs(self) -> OtherGrabs | None:
        """None where the system has no grabs, or does not tell of them."""

    def monitors(self) -> tuple[Monitor, ...]: ...

    def pointer(self) -> Point: ...

    def window_at(self, point: Point) -> Window: ...

    def focused_window(self) -> Window: ...

    def focused_id(self) -> int:
        """The id of focused_window(), fast enough to ask before every key."""

    def layers(self) -> tuple[Layer, ...]:
        """All windows on the screen, from the bottom up."""

    def refresh(self) -> None:
        """Makes the next layers() read the titles again, which may otherwise be a second old."""

    def take_moves(self) -> list[tuple[int, Rect]]:
        """Each place that a layer's frame has had since the last call."""

    def grabbing_menu(self) -> Window | None:
        """Another program's open menu, if it holds the keyboard."""

    def activate(self, window_id: int) -> None:
        """Ask for the focus to go to a window."""

    def own_areas(self) -> list[Rect]:
        """Where Handrail's windows show."""

    def close(self) -> None: ...


class ElementReader(Protocol):
    """Reads the controls inside other programs' windows.

    Each call blocks for half a second at most, and raises nothing. Any thread may call, but one at a time.
    """

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        """The control that a click there would reach. `window` is the one under the point."""

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        """The control that gets the keys: in an open menu, its highlighted item. `chord` is for `triggered`."""

    def text_in_focus(self, window: Window) -> str | None:
        """What the field in focus holds, or a terminal's current line. Never a password."""

    def page_address(self, window: Window) -> PageAddress | Unreadable:
        """Reads no more than the address, so it is cheap enough for every step."""

    def page_text(self, window: Window) -> str:
        """The text that shows in a browser's page, as far as it can be read in time. Never what a field holds."""

    def selection(self, window: Window) -> Selection: ...

    def opens_on_click(self, window: Window) -> bool | None:
        """Whether one click opens a file in this file manager. None where that setting cannot be read."""

    def outline(self, window: Window, request: OutlineRequest) -> Outline | Unreadable | Gone:
        """A window's text and controls. This and the next two may block for 3 s."""

    def locate(self, window: Window, locator: Locator, was: Identity | None) -> Placement | Unreadable | Gone:
        """Where a control of an outline is now. `was` helps to find a row that has moved."""

    def scroll_to(self, window: Window, locator: Locator, was: Identity | None, may_go_on: Callable[[], bool]) -> bool:
        """Asks the program to bring a control into sight, while `may_go_on`. False if it cannot be asked to."""

    def close(self) -> None: ...


class LabelReader(Protocol):
    """OCR, for programs that expose nothing."""

    def label_at(self, image: "Image", point: Point) -> tuple[str, Rect] | None: ...

    def all_text(self, image: "Image") -> str: ...


class AccessibilitySwitch(Protocol):
    """The desktop's setting without which many programs expose nothing."""

    def is_on(self) -> bool | None:
        """None where there is no accessibility service."""

    def turn(self, *, on: bool) -> None: ...


class AwayMode(Protocol):
    """Looks after the screen while the person is away."""

    def keep_awake(self) -> None:
        """Keep the screen on. Call it every few seconds. It makes no input and never blocks."""

    def can_lock(self) -> bool: ...

    def lock(self) -> bool:
        """Lock the screen. Returns whether the desktop took the request."""

    def close(self) -> None:
        """Let the screen go to sleep again."""


@dataclass(frozen=True)
class Moved:
    """The person moved the pointer."""

    point: Point
    distance: float


@dataclass(frozen=True)
class Clicked:
    """The person used a button, a wheel or a finger."""

    point: Point
    is_primary: bool


@dataclass(frozen=True)
class KeyPressed:
    """The person pressed a key."""

    held: frozenset[str]  # every name that a key which is now down or latched goes by, in any layout


@dataclass(frozen=True)
class Released:
    """The person let go of a key or a button."""


@dataclass(frozen=True)
class UnknownInput:
    """Input of which the desktop tells neither the kind nor the place."""

    may_have_touched: bool  # another program's window


@dataclass(frozen=True)
class DesktopStop:
    """A stop that the desktop itself has recognised."""

    reason: str


PersonInput = Moved | Clicked | KeyPressed | Released | UnknownInput | DesktopStop


class Watcher(Protocol):
    """Reports all input that is not provably the injector's."""

    def fileno(self) -> int:
        """Becomes readable when poll() may have something."""

    def poll(self) -> list[PersonInput]:
        """All that the person has done up to this moment."""

    def has_pending_input(self) -> bool:
        """Whether input has come in since poll(), without asking the system again."""

    def person_holds(self) -> bool:
        """Whether the person has a key or a button down."""

    def screen_is_locked(self) -> bool: ...


class InputError(Exception):
    """The rest of an action cannot be sent. The message is for the agent."""


class Injector(Protocol):
    """Sends the agent's input to the desktop. Only the interlock has one."""

    @property
    def key_gap_s(self) -> float:
        """The least time between two of the characters that were last prepared."""

    def begin_action(self, *, presses_keys: bool, enters_text: bool) -> Waiting[None]:
        """Set aside whatever would change the meaning of the input, such as a latched modifier, or raise InputError.

        An input method acts only where text is entered.
        """

    def move(self, point: Point) -> None: ...

    def button(self, name: str, *, down: bool) -> None:
        """`name` is left, middle, right, or wheel_ and a direction."""

    def prepare_keys(self, keys: Sequence[str], window: int) -> Waiting[int]:
        """Make keys pressable, and return how many from the start now are: at least one.

        With Ctrl, Alt or Super among them they are a shortcut, which programs may know by the places of its keys.
        """

    def shifts_for(self, key: str) -> tuple[str, ...]:
        """The keys to hold for this one to give its symbol."""

    def key(self, key: str, *, down: bool) -> None: ...

    def await_delivery(self, window: int) -> Waiting[bool]:
        """Wait until the window has read all input so far, or a fixed time if it cannot say. False if it hangs."""

    def finish_action(self) -> None:
        """Let go of all keys, and put back what was set aside, but for what the person has toggled."""

    def held_input(self) -> object:
        """What recover() would need if this process died now."""

    def recover(self, held_input: object) -> None:
        """Let go of all that a dead injector held, and take over what it had to put back."""

    def close(self) -> None:
        """Leave the keyboard as it was found. Raises if something may still be down."""


class HotkeyGrab(Protocol):
    """Keeps the stop hotkey from other programs until this process ends. The watcher still sees it."""

    def hold(self, hotkey: Chord) -> None:
        """Grab the hotkey. Call it often, so that it follows the layout, and takes over from an earlier holder."""

    def is_in_use(self) -> bool:
        """Whether the hotkey is down, or has been pressed since the last call."""


class Paster(Protocol):
    """Enters characters that the injector has no key for, through the clipboard."""

    def count_to_paste(self, keys: Sequence[str]) -> int:
        """How many from the start to paste as one text. 0 if the first can be pressed."""

    def offer(self, text: str) -> Waiting[None]:
        """Put it on the clipboard, until it has been pasted or the action is finished."""

    def await_paste(self) -> Waiting[bool]:
        """Whether a program has taken it."""


class Pacer(Protocol):
    """For a desktop on which an event has to wait for its turn."""

    def await_turn(self, *, is_key: bool) -> None:
        """Blocks briefly. The wait comes before the last check, so that a stop or a takeover cancels the event."""


class Grants(Protocol):
    """The permissions that the desktop itself asks the person for. Each method returns whether it was given."""

    def bind_hotkey(self, hotkey: Chord) -> Waiting[bool]: ...

    def await_hotkey(self) -> Waiting[bool]:
        """Wait for its first press, which is a trial and does not stop the agent."""

    def share(self, monitor: Rect, channel_fd: int) -> Waiting[bool]:
        """Ask for the screen, the pointer and the keyboard. Frames are then served on the socket `channel_fd`."""


class Weakness(NamedTuple):
    """A safeguard that a backend holds less well than the others do."""

    safeguard: str
    words: str


@dataclass(frozen=True)
class Devices:
    """The parts of a backend that the interlock uses."""

    watcher: Watcher
    injector: Injector
    inspector: Inspector
    grants: Grants | None = None
    paster: Paster | None = None
    hotkey_grab: HotkeyGrab | None = None
    pacer: Pacer | None = None
