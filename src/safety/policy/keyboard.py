"""What a key or a part of a text may lead to."""

import re

from safety import actions
from safety.actions import KeyboardAction, chord_of
from safety.keys import ENTER_KEYS, MODIFIERS, Chord
from safety.policy import mac_keys, meaning
from safety.policy.cards import card_numbers
from safety.policy.concerns import SCREENSHOT, Concern, act, command
from safety.policy.pressing import is_run_dialog, is_upload_dialog, pressing
from safety.policy.programs import is_kind, listed
from safety.policy.sites import is_within
from safety.policy.target import MAYBE_A_TERMINAL, Spot, Target

_CLOSING = [
    *({modifier, key} for modifier in ("ctrl", "super") for key in ("w", "q")),
    *({modifier, "F4"} for modifier in ("alt", "ctrl")),
    *({"ctrl", "alt", key} for key in ("Delete", "Escape", "KP_Decimal")),
]
_DELETING_KEYS = ("Delete", "KP_Decimal")  # without Num Lock the second is Delete too
_PASTING = [{"ctrl", "v"}, {"super", "v"}, {"shift", "Insert"}, {"shift", "KP_0"}]
_EDITING_KEYS = (*_DELETING_KEYS, "BackSpace")
# Any other chord may be bound to accept the line, or to paste one with its newline.
_SAFE_IN_A_TERMINAL = [
    *({"ctrl", key} for key in ("a", "c", "k", "l", "r", "u", "w", "z", "Left", "Right")),
    *({"ctrl", "shift", key} for key in ("c", "n", "t")),
    {"alt", "Tab"},
    *mac_keys.SAFE_IN_A_TERMINAL,
]
_SCRIPT_ADDRESS = re.compile(r"\s*javascript\s*:", re.IGNORECASE)
_REPEATS_AFTER_S = 0.2
_PASSWORD = Concern("password", "This enters a password.")


def keyboard_concern(action: KeyboardAction, target: Target) -> Concern | None:
    """A text comes in parts: a tab, a newline, or what lies between them."""
    spot, chord = target.spot, chord_of(action)
    if isinstance(action, actions.Type) and action.text not in ("\t", "\n"):
        return (None if spot.takes_text else _pressing_keys(chord, target)) or _entering(action.text, target)
    keys = [key for key in chord if key not in MODIFIERS]
    for key in keys:
        if concern := _pressing_keys((*(held for held in chord if held in MODIFIERS), key), target):
            return concern
    if spot.takes_text and actions.is_character(chord) and (concern := _entering(chord[-1], target)):
        return concern
    if len(keys) > 1:
        return Concern("unforeseen", "The first of these keys can change what the next one presses.")
    is_repeating = isinstance(action, actions.HoldKey) and action.seconds > _REPEATS_AFTER_S
    if is_repeating and keys and keys[0] in (*ENTER_KEYS, " ") and not spot.element.is_multiline:
        return Concern("unforeseen", "A held key repeats, and presses whatever comes up next.")
    return None


def is_for_passwords(spot: Spot) -> bool:
    """A field whose content has been made visible no longer has the role."""
    element = spot.element
    is_line = element.role == "text_field" and not element.is_multiline
    return element.role == "password_field" or (is_line and meaning.is_password_box(element.name))


def _entering(text: str, target: Target) -> Concern | None:
    if is_for_passwords(target.spot):
        return _PASSWORD
    # Asked before Enter, since a click on the browser's suggestion runs it too.
    whole = text + target.upcoming
    line = re.split("[\t\n]", whole)[0]
    if concern := _script(target.spot, target.typed + line) or _script(target.spot, line):
        return concern
    completes_one = len(card_numbers(target.recent + whole)) > len(card_numbers(target.recent))
    if re.search(r"\d", text) and (completes_one or card_numbers(whole)):
        return Concern("card", "This enters what looks like a payment card's number.")
    return None


def _script(spot: Spot, line: str) -> Concern | None:
    if is_kind(spot.window, "browser") and not spot.reading.in_page and _SCRIPT_ADDRESS.match(line):
        return Concern("script", "This runs a script in the page, with your login there.", command=line)
    return None


def _pressing_keys(chord: Chord, target: Target) -> Concern | None:
    spot, keys, key = target.spot, set(chord), chord[-1]
    is_plain = keys <= {"shift", key}
    is_pasting = any(keys >= pasting for pasting in _PASTING)
    if key == "Print" or keys >= {"super", "shift", "s"}:
        return SCREENSHOT
    if spot.is_terminal or not spot.window.is_identified:
        if key in ENTER_KEYS or is_pasting or not (is_plain or keys in _SAFE_IN_A_TERMINAL):
            place = "a terminal" if spot.is_terminal else MAYBE_A_TERMINAL
            return command(target.command + ("(whatever is copied)" if is_pasting else ""), place)
        return None
    if any(keys >= closing for closing in _CLOSING):
        return act("quit")
    if concern := mac_keys.mac_concern(keys, spot):
        return concern
    if is_for_passwords(spot) and (is_pasting or actions.is_character(chord)):
        return _PASSWORD
    if keys == {"ctrl", "d"} and (is_kind(spot.window, "ctrl_d_deletes") or spot.reading.in_file_chooser):
        return act("delete")
    if key in _EDITING_KEYS:
        return _deleting(keys, spot)
    if key in ENTER_KEYS and (concern := _confirming(keys, target)):
        return concern
    if is_upload_dialog(spot) and _chooses_a_file(chord, spot):
        return act("upload")
    controls = [spot.element] if key in (*ENTER_KEYS, " ") else []
    controls += [spot.reading.triggered] if spot.reading.triggered else []
    return next(filter(None, (pressing(control, spot, target.typed) for control in controls)), None)


def _chooses_a_file(chord: Chord, spot: Spot) -> bool:
    if spot.unreadable and "alt" in chord and len(chord[-1]) == 1:
        return True
    is_pressing = chord[-1] in ENTER_KEYS or (chord[-1] == " " and not spot.takes_text)
    return is_pressing and spot.element.role != "button"


def _deleting(keys: set[str], spot: Spot) -> Concern | None:
    if keys >= {"ctrl", "shift", "Delete"}:
        return act("delete", is_permanent=True)
    is_in_document = is_kind(spot.window, "office") and not (spot.element.is_item or spot.reading.question)
    if spot.takes_text or (is_in_document and not spot.unreadable) or ("BackSpace" in keys and "super" not in keys):
        return None
    return act("delete", is_permanent="shift" in keys)


def _confirming(keys: set[str], target: Target) -> Concern | None:
    spot, line = target.spot, target.command
    words = (spot.element.name, spot.element.hints) if spot.takes_text else ()
    if is_run_dialog(spot) or any(map(meaning.is_run_box, words)):
        return command(line, "a run dialog")
    if any(map(meaning.is_console, (spot.window.title, *words))):
        return command(line, "a developer console")
    if concern := _script(spot, line) or _script(spot, target.typed):
        return concern
    if spot.unreadable == "no_answer" and is_kind(spot.window, "browser"):
        return command(line, "the console of a browser that is not answering")
    field = spot.element if spot.takes_text else None
    if keys & {"ctrl", "super"}:
        return None if is_kind(spot.window, "editor", "file_manager") else act("send", field)
    if "shift" not in keys and (any(map(meaning.is_message_box, words)) or _is_chat_box(spot)):
        return act("send", field)
    return None


def _is_chat_box(spot: Spot) -> bool:
    is_chat = is_kind(spot.window, "chat") or is_within(spot.site or "", listed("chat_site"))
    is_search = any(word in spot.element.name.casefold() for word in listed("search_word"))
    return is_chat and not is_search and (spot.element.role == "text_field" or spot.unreadable is not None)
