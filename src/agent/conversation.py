"""A conversation with a model, in no provider's format. It stays in memory."""

from dataclasses import dataclass, field, replace
from typing import Any

from safety.secrets import Secrets
from safety.steps import StepResult
from safety.view.picture import Picture

MAX_PICTURES = 40
MAX_PICTURE_BYTES = 6_000_000  # 8 MB once encoded for a request
KEPT_PICTURES = 3
_REMOVED = "(An old screenshot, removed to save room.)"


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    fields: object


@dataclass(frozen=True)
class Said:
    """By the person, or by Handrail."""

    text: str


@dataclass(frozen=True)
class Reply:
    calls: tuple[Call, ...]
    remarks: str = ""
    answer: str = ""
    as_received: Any = None  # the provider's own form, to be sent back unchanged
    keeps_reasoning: bool = True


@dataclass
class Results:
    by_call: dict[str, StepResult]


Turn = Said | Reply | Results


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    secrets: Secrets = field(default_factory=Secrets)
    _max_bytes: int = MAX_PICTURE_BYTES

    @property
    def pictures(self) -> list[Picture]:
        results = (result for turn in self.turns if isinstance(turn, Results) for result in turn.by_call.values())
        return [result.picture for result in results if result.picture]

    def prune_if_full(self) -> None:
        """Rarely and in bulk: each pruning voids the provider's cache and the model's earlier reasoning."""
        pictures = self.pictures
        if len(pictures) > MAX_PICTURES or _weight(pictures) > self._max_bytes:
            self._prune()

    def shrink(self) -> bool:
        """For a server that found the request too large. False if nothing more can go."""
        self._max_bytes = _weight(self.pictures) * 3 // 4
        return self._prune()

    def _prune(self) -> bool:
        pictures, keep = self.pictures, KEPT_PICTURES
        while keep > 1 and _weight(pictures[-keep:]) > self._max_bytes // 2:
            keep -= 1
        to_remove = len(pictures) - keep
        if to_remove <= 0:
            return False
        for index, turn in enumerate(self.turns):
            if isinstance(turn, Reply):
                # Reasoning is signed over all that came before it, so after an edit none of it is valid.
                self.turns[index] = replace(turn, keeps_reasoning=False)
            elif isinstance(turn, Results):
                for call, result in turn.by_call.items():
                    if result.picture and to_remove:
                        turn.by_call[call] = StepResult("done", _REMOVED)
                        to_remove -= 1
        return True


def _weight(pictures: list[Picture]) -> int:
    return sum(len(picture.data) for picture in pictures)
