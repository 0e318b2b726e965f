"""Notices an agent that is getting nowhere."""

from safety.actions import InputAction

MOST_TRIES = 4
MOST_REFUSALS = 5


class Stuck:
    def __init__(self) -> None:
        self._last: tuple[InputAction, int] | None = None
        self._tries = self._refusals = 0

    def is_repeating(self, action: InputAction, scene: int) -> bool:
        """To be asked once before each action. `scene` changes whenever the screen does."""
        is_same = self._last is not None and self._last[0] == action
        # The first try nearly always changes something, if only a highlight under the pointer.
        self._tries = self._tries + 1 if self._last == (action, scene) or (is_same and self._tries == 1) else 1
        self._last = (action, scene)
        if self._tries < MOST_TRIES:
            return False
        self._tries = 1
        return True

    def went_through(self) -> None:
        self._refusals = 0

    def was_refused_too_often(self) -> bool:
        """To be asked once after each refusal."""
        self._refusals = (self._refusals + 1) % MOST_REFUSALS
        return not self._refusals
