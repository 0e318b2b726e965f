"""What the main process and the interlock say to each other, over a socket pair that nobody else holds."""

from dataclasses import dataclass, field
from typing import Literal

from safety.actions.keys import Chord
from safety.geometry import Corner, Point, Rect

SILENCE_LIMIT_S = 2.0


@dataclass(frozen=True)
class MoveTo:
    point: Point
    seconds: float = 0  # to glide there


@dataclass(frozen=True)
class ButtonDown:
    button: str


@dataclass(frozen=True)
class ButtonUp:
    button: str


@dataclass(frozen=True)
class KeysDown:
    chord: Chord


@dataclass(frozen=True)
class KeysUp:
    """Releases the keys of the last KeysDown."""


@dataclass(frozen=True)
class Text:
    """A text to type."""

    text: str
    gap_s: float


@dataclass(frozen=True)
class Delay:
    """A wait between two strokes."""

    seconds: float


Stroke = MoveTo | ButtonDown | ButtonUp | KeysDown | KeysUp | Text | Delay


@dataclass(frozen=True)
class Setup:
    """The first message: what the interlock is to watch."""

    monitor: Rect
    hotkey: Chord
    corners: tuple[Corner, ...]
    own_window: int | None
    client_processes: frozenset[int] = frozenset()
    uses_helper: bool = False  # the GNOME Shell extension


@dataclass(frozen=True)
class BindHotkey:
    """Asks the desktop to reserve the hotkey, where it is the desktop's to give."""


@dataclass(frozen=True)
class AwaitHotkey:
    """Waits until the reserved hotkey has been pressed once."""


@dataclass(frozen=True)
class ShareScreen:
    """Asks the desktop to share the screen."""

    frame_socket: int  # a file descriptor that the interlock has inherited


GrantRequest = BindHotkey | AwaitHotkey | ShareScreen


@dataclass(frozen=True)
class CancelGrantRequest:
    """Withdraws the open GrantRequest."""


@dataclass(frozen=True)
class GrantResult:
    """The answer to a GrantRequest."""

    is_granted: bool


@dataclass(frozen=True)
class Arm:
    """Says that the person has consented. Until then the interlock only watches, so that no stop is missed."""


@dataclass(frozen=True)
class SetIdle:
    """Says whether an MCP client is idle. Meanwhile the corners are the person's to use; the hotkey still stops."""

    is_idle: bool


@dataclass(frozen=True)
class Inject:
    """Asks for input, and names the conditions under which it was allowed."""

    strokes: tuple[Stroke, ...]
    person_count: int  # the count of the person's input that the guard's judgement rests on
    pointer_window: int | None  # where buttons may be pressed
    focus_window: int | None  # where keys may be pressed
    is_for_menu: bool = False  # the keys were judged for an open menu, which may be another program's
    may_enter_text: bool = True  # False where the keys are known to go to something that takes none


@dataclass(frozen=True)
class Heartbeat:
    """A sign of life, in either direction."""


@dataclass(frozen=True)
class CancelInput:
    """Interrupts the action, and releases every key and button."""


@dataclass(frozen=True)
class QueryActivity:
    """Asks for the UserActivity as of now."""


@dataclass(frozen=True)
class UserActivity:
    """All that leaves the interlock about the person's input: never which keys."""

    count: int = 0  # rises with any input beyond a nudge
    touches: int = 0  # rises with whatever outdates the agent's view of the screen
    holding: bool = False


@dataclass(frozen=True)
class ActivityReport:
    """The answer to Setup and to QueryActivity."""

    activity: UserActivity


@dataclass(frozen=True)
class Result:
    """The answer to Inject."""

    end: Literal["done", "interrupted", "blocked"]  # the interlock does not know why it was told to pause
    sent: bool  # whether anything was pressed
    typed: int = 0
    note: str = ""  # why it was blocked
    is_taken: bool = True  # False if the program has yet to read what was sent


@dataclass(frozen=True)
class ForcedRelease:
    """The agent's button was let go where it had been pressed, which may have completed a click."""

    point: Point


@dataclass(frozen=True)
class HeldInput:
    """What to undo if the interlock dies. Sent to a new one in place of Setup, it has that undone."""

    injector: object = None
    drag_origin: Point | None = None


@dataclass(frozen=True)
class OwnWindowPressed:
    """The person has pressed the primary button on a window of Handrail's."""

    point: Point


@dataclass(frozen=True)
class Stopped:
    """The interlock has stopped for good, and has released everything."""

    reason: str
    within_s: float | None = field(default=None, compare=False)  # from before the person's input until all was let go


@dataclass(frozen=True)
class AllReleased:
    """Nothing of the agent's is down, and the keyboard is as it was. The process may yet keep the hotkey a while."""


@dataclass(frozen=True)
class Failed:
    """The interlock cannot go on. The message is for the person."""

    message: str
