"""When the screen has shown all that it is going to."""

from safety.view.frames import Box, Change

QUIET_S = 0.04  # longer than a frame of a slow animation
QUIET_AFTER_MOTION_S = 0.25  # an animation begins and ends slowly, and on a busy computer it drops frames
REACTION_S = 0.45
GIVE_UP_S = 2.5  # a video never settles
_PROMPT_S = 0.15


class Settling:
    """Programs often react late. So it is not over while nothing has changed but the clicked `control`."""

    def __init__(self, now: float, *, expects_reaction: bool, control: Box | None = None) -> None:
        self._began, self._control = now, control
        self.has_reacted = not expects_reaction
        self._quiet_at = now + QUIET_S

    @property
    def ends_at(self) -> float:
        earliest = self._began + (0 if self.has_reacted else REACTION_S)
        return min(max(self._quiet_at, earliest), self._began + GIVE_UP_S)

    def see(self, change: Change, now: float) -> bool:
        """True for the one change that is probably the whole reaction: the first, prompt and plain."""
        if not change:
            return False
        if self._control:
            change = change.without(self._control)
        if not change and self.has_reacted:
            return False
        is_whole = bool(change) and not self.has_reacted and now - self._began < _PROMPT_S and not change.is_slight
        self.has_reacted |= bool(change)
        self._quiet_at = now + (QUIET_S if is_whole else QUIET_AFTER_MOTION_S)
        return is_whole

    def prolong(self, now: float) -> None:
        self._quiet_at = max(self._quiet_at, now + QUIET_S)
