"""When the screen has shown all that it is going to."""

from PIL import Image, ImageChops

from safety.geometry import Size

QUIET_S = 0.05
QUIET_AFTER_MOTION_S = 0.25  # an animation begins and ends slowly, and on a busy computer it drops frames
REACTION_S = 0.45
GIVE_UP_S = 2.5  # a video never settles
_PROMPT_S = 0.15
_CARET = Size(4, 64)
# The first frame of a slide is thinner than this, and that of a fade is fainter.
_THIN_PX, _FAINT = 8, 16

Box = tuple[int, int, int, int]


class Change:
    """Between two frames. It is false if a blinking caret could be all of it."""

    def __init__(self, old: Image.Image, new: Image.Image) -> None:
        self._difference = ImageChops.difference(old, new)
        self._box = self._difference.getbbox()

    def __bool__(self) -> bool:
        return self._size.width > _CARET.width or self._size.height > _CARET.height

    @property
    def is_nothing(self) -> bool:
        return self._box is None

    @property
    def is_slight(self) -> bool:
        return min(self._size) < _THIN_PX or not self._difference.crop(self._box).point(_if_strong).getbbox()

    def leave_out(self, box: Box) -> None:
        self._difference.paste(0, box)
        self._box = self._difference.getbbox()

    @property
    def _size(self) -> Size:
        left, top, right, bottom = self._box or (0, 0, 0, 0)
        return Size(right - left, bottom - top)


def _if_strong(level: int) -> int:
    return level >= _FAINT


class Settling:
    """Programs often react late. So neither no change yet, nor the clicked `control` lighting up, means that it is over."""

    def __init__(self, frame: Image.Image, now: float, *, expects_reaction: bool, control: Box | None = None) -> None:
        self._frame, self._began, self._control = frame, now, control
        self.has_reacted = not expects_reaction
        self._quiet_at = now + QUIET_S

    @property
    def ends_at(self) -> float:
        earliest = self._began + (0 if self.has_reacted else REACTION_S)
        return min(max(self._quiet_at, earliest), self._began + GIVE_UP_S)

    def see(self, frame: Image.Image, now: float) -> bool:
        """True for the one change that is probably the whole reaction: the first, prompt and plain."""
        if not (change := Change(self._frame, frame)):
            return False
        self._frame = frame
        if self._control:
            change.leave_out(self._control)
        if not change and self.has_reacted:
            return False
        is_whole = bool(change) and not self.has_reacted and now - self._began < _PROMPT_S and not change.is_slight
        self.has_reacted |= bool(change)
        self._quiet_at = now + (QUIET_S if is_whole else QUIET_AFTER_MOTION_S)
        return is_whole

    def prolong(self, now: float) -> None:
        self._quiet_at = max(self._quiet_at, now + QUIET_S)
