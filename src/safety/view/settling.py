"""When the screen has shown all that it is going to."""

from collections.abc import Sequence

from safety.geometry import Box
from safety.view.frames import Change

QUIET_S = 0.1
QUIET_AFTER_CLICK_S = 0.04  # longer than a frame of a slow animation
QUIET_AFTER_MOTION_S = 0.25  # an animation begins and ends slowly, and on a busy computer it drops frames
REACTION_S = 0.45
GIVE_UP_S = 2.5  # a video never settles
PROMPT_S = 0.15
_STATUS_BAR_S = 0.1  # the longest that one is waited for
_NOISE_S = 1.0  # the end of a wait, in which changes may be those of a video


class Settling:
    """Decides when the screen has stopped changing after an action.

    Programs often react late, so it is not over while nothing has changed but `controls`.
    """

    def __init__(
        self,
        now: float,
        *,
        expects_reaction: bool,
        controls: Sequence[Box] = (),
        least_cells: int = 0,
        status_bar: Box | None = None,
    ) -> None:
        """`controls` are the one that was clicked, and the one that the pointer has left.

        A change of fewer than `least_cells` is not yet the reaction. It may only say "Loading".
        `status_bar` is where the program will describe the result a moment later, which is then the last change.
        """
        self.last_changes: list[Change] = []  # towards the end of a wait that is given up
        self._least_cells = least_cells
        self._began = now
        self._controls = controls
        self._status_bar = status_bar
        self._has_reacted = not expects_reaction
        self._may_repaint = True
        self._quiet_s = QUIET_AFTER_CLICK_S if controls else QUIET_S
        self._quiet_at = now + self._quiet_s

    @property
    def ends_at(self) -> float:
        least_s = _STATUS_BAR_S if self._status_bar else 0
        earliest = self._began + (least_s if self._has_reacted else REACTION_S)
        return min(max(self._quiet_at, earliest), self._began + GIVE_UP_S)

    @property
    def may_end_at(self) -> float:
        """No change that is seen before this time can end the wait."""
        return min(self._quiet_at, self.ends_at)

    @property
    def is_out_of_time(self) -> bool:
        """Whether the wait ends only because it has taken too long."""
        return self._quiet_at > self._began + GIVE_UP_S

    def see(self, change: Change, now: float) -> bool:
        """True for a change that is probably the last: the first, prompt and plain, or the button's letting go."""
        if not change:
            return False
        if now > self._began + GIVE_UP_S - _NOISE_S:
            self.last_changes.append(change)
        if (status_bar := self._status_bar) and change.touches(status_bar):
            self._status_bar = None
            if self._has_reacted and not change.without(status_bar):
                return True
        change = change.without(*self._controls)
        is_plain = bool(change) and now - self._began < PROMPT_S and not change.is_slight
        if self._has_reacted:
            # A selection is often followed by a line about it in a status bar.
            is_selection = bool(self._controls) and not self._least_cells
            is_last = self._may_repaint and (not change or (is_plain and is_selection))
            self._may_repaint = False
        else:
            self._has_reacted = bool(change) and (not self._least_cells or len(change.cells) >= self._least_cells)
            is_last = self._has_reacted and is_plain
        self._quiet_at = now + (self._quiet_s if is_last else QUIET_AFTER_MOTION_S)
        return is_last

    def prolong(self, now: float) -> None:
        self._quiet_at = max(self._quiet_at, now + QUIET_S)

    def await_more(self, now: float) -> None:
        """For a program that says that it is still loading. What it then shows comes in several frames."""
        self._may_repaint = False
        self._quiet_at = now + QUIET_AFTER_MOTION_S
