"""What the agent has entered since an app's last consequential action, and which of it the next one puts at stake."""

from dataclasses import dataclass

from safety import actions
from safety.actions import InputAction
from safety.actions.keys import spell
from safety.approval.refusals import app_of
from safety.desktop.elements import Selection
from safety.journal import events
from safety.journal.secrets import CARD, PASSWORD
from safety.policy.cards import card_numbers
from safety.policy.concerns import Concern
from safety.policy.keyboard import is_for_passwords
from safety.policy.stakes import Stake, files_headline, headline, stakes_of
from safety.policy.target import Spot, Target
from safety.session.context import SessionContext

_MOST_FIELDS = 40
_KEPT_CHARACTERS = 20_000
_FIELDS_OF_A_CARD = 4
_SUBMITTING_NOTHING = ("delete", "discard", "quit", "command", "install", "upload")


@dataclass
class _Field:
    label: str
    spot: Spot
    text: str = ""
    is_selected: bool = False


class EnteredText:
    """Remembers the agent's text by field, for the policy and for the question before it is submitted."""

    def __init__(self, context: SessionContext) -> None:
        self._secrets = context.log.secrets
        self._inspector = context.inspector
        self._fields: dict[tuple[int, str], _Field] = {}

    def text_in(self, spot: Spot) -> str:
        """In the field, or for a button, in the last field of its window."""
        if not (field := self._fields.get(_key(spot))) and not spot.takes_text:
            field = next((self._fields[key] for key in reversed(self._fields) if key[0] == spot.window.id), None)
        return field.text if field and not field.is_selected else ""

    def recent(self, spot: Spot) -> str:
        """A card's number may be spread over several fields."""
        others = [field.text for key, field in self._fields.items() if key[0] == spot.window.id and key != _key(spot)]
        own = self.text_in(spot) if _key(spot) in self._fields else ""
        return "\t".join(text[-30:] for text in (*others[1 - _FIELDS_OF_A_CARD :], own))

    def values(self, spot: Spot, concern: Concern) -> tuple[tuple[str, str], ...]:
        """The labels and texts that belong to an act at this spot, with secrets masked."""
        window = self._inspector.focused_id() if spot.in_menu else (spot.in_front or spot.window).id
        shown_as_command = _key(spot) if concern.command else None
        return tuple(
            (field.label, self._masked(field))
            for key, field in self._fields.items()
            if field.text and key != shown_as_command and _belongs(field.spot, spot, window, concern)
        )

    def _masked(self, field: _Field) -> str:
        if field.spot.unreadable and not field.spot.is_terminal:  # any of it may have gone to a field for a secret
            return self._secrets.withhold_unknown(field.text)
        return self._secrets.scrub_suspects(field.text)

    def at_stake(self, part: InputAction, target: Target, concern: Concern, selected: Selection) -> events.Stakes:
        """For the log. Of a command, only what the agent typed: the line as read may hold the person's keys."""
        scrub = self._secrets.scrub_suspects
        typing = (part.text + target.upcoming).partition("\n")[0] if isinstance(part, actions.Type) else ""
        reading = target.spot.reading
        # OCR reads the fields' content along with the rest, and may misspell a secret past recognition.
        has_dialog = concern.is_consequential and not reading.is_from_pixels
        stakes = tuple(Stake(label, self.without_secrets(text)) for label, text in stakes_of(concern, target.spot))
        place = f"on {target.spot.site}" if target.spot.site else f"in {target.spot.window.display_name}"
        return events.Stakes(
            headline=headline(concern, stakes, place) or files_headline(concern, selected, target.spot),
            stakes=list(stakes),
            command=scrub(target.typed + typing) if concern.command else "",
            entered=list(self.values(target.spot, concern)),
            selected=list(selected.names),
            selected_count=selected.count,
            dialog=self.without_secrets(reading.question) if has_dialog else "",
        )

    def without_secrets(self, shown: str) -> str:
        """A dialog or a page may repeat a text whose field was never known, or a card number that the person typed."""
        for number in card_numbers(shown):
            shown = shown.replace(number, CARD)
        return self._secrets.scrub_suspects(shown)

    def clear(self, spot: Spot) -> None:
        """Forgets what was entered in this spot's app. A terminal keeps its line until Enter or Ctrl+C."""
        self._fields = {
            key: field
            for key, field in self._fields.items()
            if app_of(field.spot) != app_of(spot) or (field.spot.is_terminal and field.text)
        }

    def note(self, action: InputAction, spot: Spot) -> None:
        is_checkbox = spot.element.role == "checkbox" and _toggles(action)
        if not (is_checkbox or spot.takes_text or spot.unreadable):
            return
        label = spot.element.name or f"In {spot.window.display_name}"
        field = self._fields.setdefault(_key(spot), _Field(label, spot))
        if is_checkbox:
            field.text = "" if field.text else "clicked"
        elif is_for_passwords(spot):
            field.text = PASSWORD if isinstance(action, actions.KeyboardAction) else field.text
        else:
            _edit(field, action, spot)
        field.text = field.text[-_KEPT_CHARACTERS:]
        if len(self._fields) > _MOST_FIELDS:
            del self._fields[min(self._fields, key=lambda key: self._fields[key].spot.is_terminal)]


def _key(spot: Spot) -> tuple[int, str]:
    return spot.window.id, spot.element.id


def _belongs(field: Spot, act: Spot, acts_window: int, concern: Concern) -> bool:
    """Whether the act may submit the field. A file's name, a search or an address from earlier on is no part of it."""
    if app_of(field) != app_of(act) or (field.site and act.site and field.site != act.site):
        return False
    if act.reading.in_page and not (field.reading.in_page or field.unreadable):
        return False
    is_in_same_window = field.window.id == acts_window
    if field.reading.question and not field.reading.in_page:  # a dialog's field ends with the dialog
        return is_in_same_window and bool(act.reading.question)
    if concern.kind in _SUBMITTING_NOTHING:
        return is_in_same_window and bool(field.reading.question) and field.reading.question == act.reading.question
    return is_in_same_window or bool(act.reading.question)  # a form's confirmation has a window of its own


def _toggles(action: InputAction) -> bool:
    return isinstance(action, actions.Click) or action in (actions.Type(" "), actions.Key((" ",), 1))


def _edit(field: _Field, action: InputAction, spot: Spot) -> None:
    kept = "" if field.is_selected else field.text
    is_line = not (spot.element.is_multiline or spot.is_terminal or spot.unreadable)
    match action:
        case actions.Click(times=3) | actions.Key(("ctrl", "a")) if not spot.is_terminal:
            field.is_selected = True
            return
        case actions.Type("\t" | "\n") | actions.Key(("Tab",) | ("shift", "Tab") | ("Return",)) if is_line:
            pass
        case actions.Type("\n") | actions.Key(("Return" | "KP_Enter",) | ("ctrl", "c")) if spot.is_terminal:
            field.text = ""
        case actions.Key(("ctrl", "u")) if spot.is_terminal and "⟨" not in kept:
            field.text = ""
        case actions.Type(text):
            field.text = kept + text
        case actions.Key(("BackSpace",), times) if "⟨" not in kept:
            field.text = kept[:-times]
        case actions.Key((key,), times) if len(key) == 1:
            field.text = kept + key * times
        # The history, completion and the clipboard change a text in ways that only the picture shows.
        case actions.Key(chord) | actions.HoldKey(chord) if kept or spot.is_terminal or "v" in chord:
            field.text = f"{kept}⟨{spell(chord)}⟩"
    field.is_selected = False
