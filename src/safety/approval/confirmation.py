"""Lets a yes to an act cover the program's own "Are you sure?" about that act."""

import re
from dataclasses import dataclass

from safety.approval.refusals import app_of
from safety.elements import Selection
from safety.policy.concerns import Concern, deletion
from safety.policy.meaning import meaning_of_answer, widening_words
from safety.policy.target import Spot

_CONFIRM_WITHIN_S = 60
# For a purchase, terms or an account, the second dialog is often the first to say what is at stake.
_CONFIRMABLE_KINDS = ("quit", "delete", "discard", "send", "install")
_QUOTED = re.compile(r'["“„«「]([^"“”»」]+)["“”»」]')


@dataclass(frozen=True)
class AllowedAct:
    """An act that had a yes, and was the agent's last input."""

    step: int
    allowed_by: str
    concern: Concern
    spot: Spot
    selected: Selection
    touches: int
    done_at: float

    def is_confirmed_by(self, concern: Concern, spot: Spot, touches: int, now: float) -> bool:
        """Whether pressing this control only confirms the act. When in doubt, it does not."""
        if touches != self.touches or now - self.done_at > _CONFIRM_WITHIN_S:
            return False
        if concern.kind != self.concern.kind or concern.kind not in _CONFIRMABLE_KINDS or not concern.control:
            return False
        if concern.has_others or (concern.is_permanent and not self._was_told_as_permanent):
            return False
        if not self._has_opened(spot) or self._is_graver(spot.reading.question):
            return False
        return concern.kind == "quit" or self._names_same_things(f"{spot.reading.question} {concern.control.name}")

    @property
    def _was_told_as_permanent(self) -> bool:
        """A question that only could not rule it out is not enough."""
        return deletion("gone").reason in self.concern.reason

    def _has_opened(self, dialog: Spot) -> bool:
        # After a button in one dialog, the next dialog is about the next file.
        was_in_dialog = bool(self.spot.reading.question) and not self.spot.reading.is_from_pixels
        if was_in_dialog or not dialog.reading.question or dialog.in_menu or app_of(dialog) != app_of(self.spot):
            return False
        if dialog.site and dialog.site != self.spot.site:
            return False
        # OCR takes the text of any small window for a question.
        is_read_by_ocr = dialog.reading.is_from_pixels and dialog.window.is_identified
        return not is_read_by_ocr or (dialog.window.id != self.spot.window.id and not self.spot.reading.question)

    def _is_graver(self, dialog_text: str) -> bool:
        """A button named Quit says nothing of the unsaved work that its dialog warns of."""
        meanings = filter(None, (meaning_of_answer(answer, dialog_text) for answer in ("Yes", "Close")))
        return any(
            meaning.kind != self.concern.kind or (meaning.is_permanent and not self._was_told_as_permanent)
            for meaning in meanings
        )

    def _names_same_things(self, dialog_text: str) -> bool:
        """The dialog must repeat what the person was shown, and add no name, number or reach of its own."""
        control = self.concern.control.name.casefold() if self.concern.control else ""
        names = [name.casefold() for name in self.selected.names]
        text = dialog_text.casefold()
        if any(quoted.strip() not in names and quoted not in control for quoted in _QUOTED.findall(text)):
            return False
        rest = text
        for name in sorted(names, key=len, reverse=True):
            rest = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " ", rest)
        numbers = set(re.findall(r"\d+", rest)) - set(re.findall(r"\d+", control))
        if not numbers <= {str(self.selected.count)}:
            return False
        if not widening_words(rest) <= widening_words(control):
            return False
        names_selection = bool(numbers) or rest != text
        words = re.findall(r"\w+", control)
        return names_selection or (bool(words) and all(word in text for word in words))
