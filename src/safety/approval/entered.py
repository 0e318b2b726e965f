"""What the agent has entered since the last consequential action: it is what the next one puts at stake."""

from dataclasses import dataclass
from typing import Any

from safety import actions
from safety.actions import InputAction
from safety.elements import Selection
from safety.keys import spell
from safety.policy.concerns import Concern
from safety.policy.keyboard import is_for_passwords
from safety.policy.target import Spot, Target
from safety.secrets import PASSWORD, Secrets

_MOST_FIELDS = 40
_KEPT_CHARACTERS = 20_000
_FIELDS_OF_A_CARD = 4


@dataclass
class _Field:
    label: str
    text: str = ""
    is_selected: bool = False
    is_terminal: bool = False


class Entered:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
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

    def values(self, but_for: Spot | None = None) -> tuple[tuple[str, str], ...]:
        skipped = but_for and _key(but_for)
        return tuple((field.label, field.text) for key, field in self._fields.items() if field.text and key != skipped)

    def at_stake(self, part: InputAction, target: Target, concern: Concern, selected: Selection) -> dict[str, Any]:
        """For the log. Of a command, only what the agent typed: the line as read may hold the person's keys."""
        scrub = self._secrets.scrub_suspects
        typing = (part.text + target.upcoming).partition("\n")[0] if isinstance(part, actions.Type) else ""
        values = self.values(target.spot if concern.command else None)
        return {
            "command": scrub(target.typed + typing) if concern.command else "",
            "entered": [[label, scrub(text)] for label, text in values],
            "selected": selected.names,
        }

    def clear(self) -> None:
        """A terminal keeps its line until Enter or Ctrl+C."""
        self._fields = {key: field for key, field in self._fields.items() if field.is_terminal and field.text}

    def note(self, action: InputAction, spot: Spot) -> None:
        is_checkbox = spot.element.role == "checkbox" and _toggles(action)
        if not (is_checkbox or spot.takes_text or spot.unreadable):
            return
        label = spot.element.name or f"In {spot.window.app}"
        field = self._fields.setdefault(_key(spot), _Field(label, is_terminal=spot.is_terminal))
        if is_checkbox:
            field.text = "" if field.text else "clicked"
        elif is_for_passwords(spot):
            field.text = PASSWORD if isinstance(action, actions.KeyboardAction) else field.text
        else:
            _edit(field, action, spot)
        field.text = field.text[-_KEPT_CHARACTERS:]
        if len(self._fields) > _MOST_FIELDS:
            del self._fields[min(self._fields, key=lambda key: self._fields[key].is_terminal)]


def _key(spot: Spot) -> tuple[int, str]:
    return spot.window.id, spot.element.id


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
