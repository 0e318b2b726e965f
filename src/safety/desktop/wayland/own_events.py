"""How the agent's events are kept apart from the person's: by time, or with the helper by device."""

from collections.abc import Callable
from typing import Literal, Protocol

EventKind = Literal["key", "press", "scroll", "move"]


class OwnEvents(Protocol):
    """Accounts for each event that the agent sends."""

    @property
    def key_gap_s(self) -> float:
        """The least time between two characters."""

    def await_turn(self, *, is_key: bool) -> None:
        """Blocks briefly, until an event of the agent's would hide none of the person's."""

    def own_event(self, send: Callable[[], object], kind: EventKind, *, is_release: bool = False) -> bool:
        """Sends an event, and returns whether the compositor took it."""

    def expect_repeats(self, after_s: float) -> None:
        """The key that was just pressed will begin to repeat."""
