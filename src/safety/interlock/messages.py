"""What the main process and the interlock say to each other, over a socket pair that nobody else holds."""

import pickle
import struct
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
    pass


@dataclass(frozen=True)
class Text:
    text: str
    gap_s: float


@dataclass(frozen=True)
class Delay:
    seconds: float


Stroke = MoveTo | ButtonDown | ButtonUp | KeysDown | KeysUp | Text | Delay


@dataclass(frozen=True)
class Setup:
    monitor: Rect
    hotkey: Chord
    corners: tuple[Corner, ...]
    own_window: int | None
    client_processes: frozenset[int] = frozenset()


@dataclass(frozen=True)
class BindHotkey:
    pass


@dataclass(frozen=True)
class AwaitHotkey:
    pass


@dataclass(frozen=True)
class ShareScreen:
    line: int  # a socket that the interlock has inherited, for the frames


GrantRequest = BindHotkey | AwaitHotkey | ShareScreen


@dataclass(frozen=True)
class CancelGrantRequest:
    pass


@dataclass(frozen=True)
class GrantResult:
    is_granted: bool


@dataclass(frozen=True)
class Arm:
    """The person has consented. Until then the interlock only watches, so that no stop after the Allow is missed."""


@dataclass(frozen=True)
class SetIdle:
    """While an outside agent asks for nothing, the corners are the person's to use. The hotkey still stops."""

    is_idle: bool


@dataclass(frozen=True)
class Inject:
    strokes: tuple[Stroke, ...]
    person_count: int  # the count of the person's input that the guard's judgement rests on
    pointer_window: int | None  # where buttons may be pressed
    focus_window: int | None  # where keys may be pressed
    is_for_menu: bool = False  # the keys were judged for an open menu, which may be another program's
    may_enter_text: bool = True  # False where the keys are known to go to something that takes none


@dataclass(frozen=True)
class Heartbeat:
    pass


@dataclass(frozen=True)
class CancelInput:
    """Break off the action, and let go of everything."""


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
    activity: UserActivity


@dataclass(frozen=True)
class Result:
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
    point: Point


@dataclass(frozen=True)
class Stopped:
    reason: str
    within_s: float | None = field(default=None, compare=False)  # from before the person's input until all was let go


@dataclass(frozen=True)
class AllReleased:
    """Nothing of the agent's is down, and the keyboard is as it was. The process may yet keep the hotkey a while."""


@dataclass(frozen=True)
class Failed:
    message: str


_LENGTH = struct.Struct("=I")


def encode(message: object) -> bytes:
    body = pickle.dumps(message)
    return _LENGTH.pack(len(body)) + body


class Decoder:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[object]:
        self._buffer += data
        messages = []
        while len(self._buffer) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._buffer)[0]
            if len(self._buffer) < end:
                break
            messages.append(pickle.loads(self._buffer[_LENGTH.size : end]))
            del self._buffer[:end]
        return messages
