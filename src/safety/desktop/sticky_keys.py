"""Follows the modifiers that Sticky Keys would latch, since the system forgets them at the very key that uses them."""

from safety.actions.keys import MODIFIERS


class TappedModifiers:
    """The modifiers that the person has pressed since their last other key."""

    def __init__(self) -> None:
        self._tapped: set[str] = set()

    def press(self, names: set[str]) -> set[str]:
        """Takes all that a pressed key goes by, and returns the modifiers that came just before it."""
        before = self._tapped
        modifiers = names.intersection(MODIFIERS)
        self._tapped = before | modifiers if modifiers else set()
        return before
