"""Lets a yes to an act cover the program's own "Are you sure?" about that act."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from safety.approval.refusals import app_of
from safety.desktop.elements import Selection
from safety.desktop.program_kinds import is_kind
from safety.policy.concerns import Concern, deletion
from safety.policy.meaning import is_affirmative, is_filler, meaning_of_answer, widening_words
from safety.policy.target import Spot

_CONFIRM_WITHIN_S = 60
# For a purchase, terms or an account, the second dialog is often the first to say what is at stake.
_CONFIRMABLE_KINDS = ("quit", "delete", "discard", "send", "install")
_QUOTED = re.compile(r'["“„«「]([^"“”»」]+)["“”»」]')
_ONE_QUESTION = re.compile(r"(?:(?![.!]\s)[^?？。！])*[?？]")
_MNEMONIC = re.compile(r"\(_?\w\)|_")


class Moment(NamedTuple):
    """A time, and the count of the person's clicks and keys in other programs up to then."""

    touches: int
    time: float


@dataclass(frozen=True)
class AllowedAct:
    """An act that had a yes, and was the agent's last input."""

    step: int
    allowed_by: str
    concern: Concern
    spot: Spot
    selected: Selection
    done: Moment

    def is_confirmed_by(self, concern: Concern, spot: Spot, now: Moment) -> bool:
        """Whether pressing this control only confirms the act. When in doubt, it does not."""
        if now.touches != self.done.touches or now.time - self.done.time > _CONFIRM_WITHIN_S:
            return False
        if concern.kind != self.concern.kind or concern.kind not in _CONFIRMABLE_KINDS or not concern.control:
            return False
        if concern.has_others or (concern.is_permanent and not self._was_told_as_permanent):
            return False
        if not self._has_opened(spot) or self._is_graver(spot.reading.question):
            return False
        if self._offers_more(concern.control.name, spot):
            return False
        if concern.kind == "quit":
            # On the desktop, the key that closes a window offers to shut the computer down.
            is_on_desktop = is_kind(self.spot.window, "desktop", "file_menus")
            return _is_one_question(spot.reading.question) and not is_on_desktop
        return self._names_same_things(spot.reading.question)

    @property
    def _control_name(self) -> str:
        """Empty for a key that presses no named control."""
        return self.concern.control.name.casefold() if self.concern.control else ""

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

    def _offers_more(self, button: str, dialog: Spot) -> bool:
        """Whether the button is a choice of its own, as "Delete series" is after "Delete"."""
        words = _words(button) - _words(" ".join((dialog.window.app, *dialog.window.names)))
        if len(words) == 1 and (is_affirmative(button) or not self._control_name):
            return False
        return not (words and words <= _words(self._control_name))

    def _names_same_things(self, dialog_text: str) -> bool:
        """The dialog must repeat what the person was shown, and add no name, number or reach of its own."""
        control = self._control_name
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
        if numbers or rest != text:  # it names the selection
            return True
        words = _words(control)
        # After a bare "Delete", the dialog may be the first to say what is deleted.
        if len(words) == 1 and not all(map(is_filler, _words(text) - words)):
            return False
        return bool(words) and all(word in text for word in words) and _is_one_question(text)


def _is_one_question(dialog_text: str) -> bool:
    """Any further sentence may be a warning that the person has not seen."""
    return bool(_ONE_QUESTION.fullmatch(dialog_text.strip()))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", _MNEMONIC.sub("", name.casefold())))
