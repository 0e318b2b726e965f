"""What a key or a part of a text may lead to."""

import re
from collections.abc import Iterator
from dataclasses import replace

from safety import actions
from safety.actions import KeyboardAction
from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.elements import Element
from safety.desktop.page_evidence import FormField
from safety.desktop.program_kinds import is_kind, listed
from safety.policy import launching, mac_keys, meaning
from safety.policy.cards import card_numbers
from safety.policy.chords import DELETE_KEYS, is_paste_chord, keys_of
from safety.policy.concerns import CARD_CODE, CARD_NUMBER, PASSWORD, SCREENSHOT, Concern, act, command, deletion
from safety.policy.page import page_concern
from safety.policy.page_words import is_field_for
from safety.policy.pressing import by_name, is_run_dialog, is_upload_dialog, pressing
from safety.policy.sites import is_within
from safety.policy.target import MAYBE_A_TERMINAL, Spot, Target
from safety.text import one_line

_CLOSING = [
    *({modifier, key} for modifier in ("ctrl", "super") for key in ("w", "q")),
    *({modifier, "F4"} for modifier in ("alt", "ctrl")),
    *({"ctrl", "alt", key} for key in ("Delete", "Escape", "KP_Decimal")),
]
_EDITING_KEYS = (*DELETE_KEYS, "BackSpace")
# Any other chord may be bound to accept the line, or to paste one with its newline.
_SAFE_IN_A_TERMINAL = [
    *({"ctrl", key} for key in ("a", "c", "k", "l", "r", "u", "w", "z", "Left", "Right")),
    *({"ctrl", "shift", key} for key in ("c", "n", "t")),
    {"alt", "Tab"},
    *mac_keys.SAFE_IN_A_TERMINAL,
]
_ENTER_IN_UNREADABLE_BROWSER = Concern(
    "unforeseen", "Handrail cannot read this browser, and Enter may send a form, so it asks each time."
)
_SCRIPT_ADDRESS = re.compile(r"\s*javascript\s*:", re.IGNORECASE)
_REPEATS_AFTER_S = 0.2
_LONGEST_BUTTON_NAME = 60
_CELL_ADDRESS = re.compile(r'(Cell )?"?[A-Z]{1,3}"? ?\d+\b')


def keyboard_concerns(action: KeyboardAction, target: Target) -> Iterator[Concern]:
    """A text comes in parts: a tab, a newline, or what lies between them. In a sheet, a word may keep its tab."""
    spot = target.spot
    keys = keys_of(action)
    is_text = isinstance(action, actions.Type) and action.text not in ("\t", "\n")
    found = []
    if not (is_text and spot.takes_text):
        found = [concern for chord in keys for concern in _pressing_key(chord, target)]
    is_repeating = _repeats_onto_something_else(action, spot, is_consequential=bool(found))
    yield from found
    yield from launching.by_keys(action, target, is_repeating=is_repeating)
    if isinstance(action, actions.Type):
        if is_text:
            yield from _entering(action.text, target)
        return
    if spot.takes_text and (characters := characters_of(action, keys)):
        yield from _entering(characters, target)
    if len(keys) > 1:
        yield Concern("unforeseen", "The first of these keys can change what the next one presses.")
    if is_repeating:
        yield Concern("unforeseen", "A held key repeats, and presses whatever comes up next.")
    has_enter = any(chord[-1] in ENTER_KEYS for chord in keys)
    if has_enter and (len(keys) > 1 or is_repeating) and is_kind(spot.window, "terminal"):
        yield command(target.command, "a terminal")  # the first press may close a menu or a dialog


def is_for_passwords(spot: Spot) -> bool:
    """A field whose content has been made visible no longer has the role."""
    element = spot.element
    is_line = element.role == "text_field" and not element.is_multiline
    return element.role == "password_field" or (is_line and meaning.is_password_box(element.name))


def _secret(spot: Spot) -> Concern:
    return CARD_CODE if is_field_for("card", FormField(spot.element.name)) else PASSWORD


def _repeats_onto_something_else(action: KeyboardAction, spot: Spot, *, is_consequential: bool) -> bool:
    if not isinstance(action, actions.HoldKey) or action.seconds <= _REPEATS_AFTER_S:
        return False
    keys = keys_of(action)
    is_pressing = any(chord[-1] in (*ENTER_KEYS, " ") for chord in keys) and not spot.element.is_multiline
    is_opening = launching.is_on_files(spot) and any(map(launching.is_opening_chord, keys))
    return is_pressing or is_opening or is_consequential or spot.reading.triggered is not None


def characters_of(action: actions.Key | actions.HoldKey, keys: list[Chord]) -> str:
    once = "".join(chord[-1].removeprefix("KP_") for chord in keys if actions.is_character(chord))
    return once * action.times if isinstance(action, actions.Key) else once


def _entering(text: str, target: Target) -> Iterator[Concern]:
    if is_for_passwords(target.spot):
        yield _secret(target.spot)
    # Asked before Enter, since a click on the browser's suggestion runs it too.
    whole = text + target.upcoming
    line = re.split("[\t\n]", whole)[0]
    yield from _script(target.spot, target.typed + line, line)
    completes_one = len(card_numbers(target.recent + whole)) > len(card_numbers(target.recent))
    if re.search(r"\d", text) and (completes_one or card_numbers(whole)):
        yield CARD_NUMBER


def _script(spot: Spot, *lines: str) -> Iterator[Concern]:
    if is_kind(spot.window, "browser") and not spot.reading.in_page:
        for line in filter(_SCRIPT_ADDRESS.match, lines):
            yield Concern("script", "This runs a script in the page, with your login there.", command=line)


def _pressing_key(chord: Chord, target: Target) -> Iterator[Concern]:
    """For one key with its modifiers."""
    spot = target.spot
    key = chord[-1]
    keys = set(chord)
    is_pasting = is_paste_chord(chord)
    is_in_terminal = spot.is_terminal or not spot.window.is_identified
    if key == "Print" or keys >= {"super", "shift", "s"}:
        yield SCREENSHOT
    if is_in_terminal and keys in _SAFE_IN_A_TERMINAL:
        return
    if any(keys >= closing for closing in _CLOSING):
        yield act("quit")
    if is_in_terminal:
        if key in ENTER_KEYS or is_pasting or not keys <= {"shift", key}:
            place = "a terminal" if spot.is_terminal else MAYBE_A_TERMINAL
            yield command(target.command + ("(whatever is copied)" if is_pasting else ""), place)
        return
    yield from mac_keys.mac_concerns(keys, spot)
    if is_for_passwords(spot) and (is_pasting or actions.is_character(chord)):
        yield _secret(spot)
    if keys - {"shift"} == {"ctrl", "d"} and (is_kind(spot.window, "ctrl_d_deletes") or spot.reading.in_file_chooser):
        yield _deleting(keys, spot)
    if key in _EDITING_KEYS:
        if key in DELETE_KEYS and keys >= {"ctrl", "shift"}:
            yield deletion("gone")  # a browser's data
        elif _is_editing(keys, spot):
            return  # a menu item that has this key, such as Clear Contents, does only the same
        else:
            yield _deleting(keys, spot)
    if key in ENTER_KEYS:
        yield from _confirming(keys, target)
    if is_upload_dialog(spot) and _chooses_a_file(chord, spot):
        yield act("upload")
    focused = spot.element if key in (*ENTER_KEYS, " ") else None
    for control in filter(None, (focused, spot.reading.triggered, *target.also_triggered)):
        yield from pressing(control, spot, target.typed, chord)
    if key in ENTER_KEYS:
        yield from _beside(spot)
    # A form without a button is submitted by Enter all the same.
    is_lone_enter = key in ENTER_KEYS and spot.element.is_one_line_field and not spot.reading.triggered
    if is_lone_enter and (concern := page_concern(Element("button", ""), spot)):
        yield replace(concern, control=spot.element)


def _beside(spot: Spot) -> Iterator[Concern]:
    """Enter in a field may press a button in its row. Among several, one that clears or removes is hardly that one."""
    is_sole = len(spot.reading.beside) == 1 and not _is_search_box(spot)
    for button in spot.reading.beside:
        concern = None if button == spot.reading.triggered else by_name(button, spot)
        if concern and (concern.kind in ("buy", "send") or (is_sole and concern.kind not in ("upload", "quit"))):
            name = one_line(button.name, _LONGEST_BUTTON_NAME)
            yield replace(concern, reason=f'{concern.reason} Enter may press the button "{name}" beside the field.')


def _chooses_a_file(chord: Chord, spot: Spot) -> bool:
    if spot.unreadable and "alt" in chord and len(chord[-1]) == 1:
        return True
    is_pressing = chord[-1] in ENTER_KEYS or (chord[-1] == " " and not spot.takes_text)
    return is_pressing and spot.element.role != "button"


def _is_editing(keys: set[str], spot: Spot) -> bool:
    """Whether Delete or Backspace only changes a text or a document."""
    element = spot.element
    is_listed = element.is_item and not _CELL_ADDRESS.match(element.name)  # such as a sheet or a style
    is_in_document = is_kind(spot.window, "office") and not (is_listed or spot.reading.question or spot.unreadable)
    return spot.takes_text or is_in_document or ("BackSpace" in keys and "super" not in keys)


def _deleting(keys: set[str], spot: Spot) -> Concern:
    is_shifted = "shift" in keys
    if not is_kind(spot.window, "file_manager"):
        return deletion(None, may_be_permanent=is_shifted)
    has_trash = spot.file and spot.file.has_trash
    if is_shifted or has_trash is False:
        return deletion("gone")
    if has_trash:
        return deletion("trash")
    # The menu item that has this key may say where the files go.
    said = spot.reading.triggered and by_name(spot.reading.triggered, spot)
    return replace(said, control=None) if said and said.kind == "delete" else deletion("unknown")


def _confirming(keys: set[str], target: Target) -> Iterator[Concern]:
    spot = target.spot
    line = target.command
    words = (spot.element.name, spot.element.hints) if spot.takes_text else ()
    if is_run_dialog(spot) or any(map(meaning.is_run_box, words)):
        yield command(line, "a run dialog")
    if any(map(meaning.is_console, (spot.window.title, *words))):
        yield command(line, "a developer console")
    yield from _script(spot, line, target.typed)
    if spot.unreadable == "no_answer" and is_kind(spot.window, "browser"):
        yield command(line, "the console of a browser that is not answering")
    if spot.unreadable == "nothing_exposed" and is_kind(spot.window, "browser"):
        yield _ENTER_IN_UNREADABLE_BROWSER
    if keys & {"ctrl", "super"}:
        is_sending = not is_kind(spot.window, "editor", "file_manager")
    else:
        is_sending = "shift" not in keys and (any(map(meaning.is_message_box, words)) or _is_chat_box(spot))
    if is_sending:
        yield act("send", spot.element if spot.takes_text else None)


def _is_chat_box(spot: Spot) -> bool:
    is_chat = is_kind(spot.window, "chat") or is_within(spot.site or "", listed("chat_site"))
    return is_chat and not _is_search_box(spot) and (spot.element.role == "text_field" or spot.unreadable is not None)


def _is_search_box(spot: Spot) -> bool:
    return any(word in spot.element.name.casefold() for word in listed("search_word"))
