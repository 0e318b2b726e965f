"""What a question was about, kept so that its answer is applied to that alone."""

from dataclasses import dataclass

from safety.approval.target_fingerprint import TargetFingerprint
from safety.geometry import Rect
from safety.policy.concerns import Concern
from safety.view.masked_frame import MaskedFrame


@dataclass(frozen=True)
class Snapshot:
    """The shared monitor's pixels, and where pop-ups lay over them."""

    pixels: MaskedFrame
    popups: list[Rect]


@dataclass(frozen=True, eq=False)
class QuestionSubject:
    """The concern that a question told of, its target, and the screen at that moment."""

    concern: Concern
    fingerprint: TargetFingerprint
    snapshot: Snapshot

    def covers(self, concern: Concern) -> bool:
        """Whether the question told of this concern, and made it sound no milder."""
        is_graver = concern.is_permanent > self.concern.is_permanent or concern.has_others > self.concern.has_others
        return concern.kind == self.concern.kind and not is_graver
