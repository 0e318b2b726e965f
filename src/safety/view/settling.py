"""When the screen has shown all that it is going to."""

from collections.abc import Sequence

from safety.view.frames import Box, Change

QUIET_S = 0.1
QUIET_AFTER_CLICK_S = 0.04  # longer than a frame of a slow animation
QUIET_AFTER_MOTION_S = 0.25  # an animation begins and ends slowly, and on a busy computer it drops frames
REACTION_S = 0.45
GIVE_UP_S = 2.5  # a video never settles
_PROMPT_S = 0.15


class Settling:
    """Decides when the screen has stopped changing after an action.

    Programs often react late, so it is not over while nothing has changed but `controls`.
    """

    def __init__(self, now: float, *, expects_reaction: bool, controls: Sequence[Box] = ()) -> None:
        """`controls` are the one that was clicked, and the one that the pointer has left."""
        self._began = now
        self._controls = controls
        self._has_reacted = not expects_reaction
        self._may_repaint = True
        self._quiet_s = QUIET_AFTER_CLICK_S if controls else QUIET_S
        self._quiet_at = now + self._quiet_s

    @property
    def ends_at(self) -> float:
        earliest = self._began + (0 if self._has_reacted else REACTION_S)
        return min(max(self._quiet_at, earliest), self._began + GIVE_UP_S)

    def see(self, change: Change, now: float) -> bool:
        """True for a change that is probably the last: the first, prompt and plain, or the button's letting go."""
        if not change:
            return False
        for control in self._controls:
            change = change and change.without(control)
        if self._has_reacted:
            is_last = not change and self._may_repaint
            self._may_repaint = False
        else:
            is_last = bool(change) and now - self._began < _PROMPT_S and not change.is_slight
        self._has_reacted |= bool(change)
        self._quiet_at = now + (self._quiet_s if is_last else QUIET_AFTER_MOTION_S)
        return is_last

    def prolong(self, now: float) -> None:
        self._quiet_at = max(self._quiet_at, now + QUIET_S)
