"""What it means to press a control, by the pointer or by a key."""

import re
import unicodedata

from safety.elements import Element
from safety.policy import meaning
from safety.policy.concerns import Concern, act, command
from safety.policy.programs import is_kind
from safety.policy.target import Spot

_INERT_ROLES = ("tab", "text_field", "password_field", "terminal")
_LONGEST_COMMAND_ROW = 3  # words


def pressing(control: Element, spot: Spot, typed: str = "") -> Concern | None:
    if control.role in _INERT_ROLES or (control.role == "menu_item" and control.opens_menu):
        return None
    if control.closes_window:
        return act("quit")
    if control.role == "button" and is_run_dialog(spot):
        return command(typed, "a run dialog")
    if control.role == "menu_item" and is_kind(spot.window, "terminal"):
        return command("", "a terminal")  # as Paste does
    is_button = control.role == "button" or spot.reading.is_from_pixels
    if is_button and is_upload_dialog(spot) and _takes_the_file(control.name):
        return act("upload", control)
    if control.is_item and not _is_command_row(control, spot):
        return None
    # An icon's class or tooltip often says what its name does not.
    name = control.name if re.search(r"\w", control.name) else re.sub(r"[-_]+", " ", control.hints)
    question = spot.reading.question if control.role != "menu_item" else ""
    if found := meaning.meaning_of_answer(name, question) if question else meaning.meaning_of(name):
        is_permanent = found.is_permanent or (found.kind == "delete" and _skips_the_trash(name, spot))
        return act(found.kind, control, is_permanent=is_permanent)
    if control.role in ("button", "menu_item") and _is_wordless(control.name) and not control.opens_menu:
        return Concern("unnamed", "This control has no name, so Handrail cannot tell what it does.", control)
    return None


def is_run_dialog(spot: Spot) -> bool:
    return is_kind(spot.window, "launcher") or meaning.is_run_box(spot.window.title)


def is_upload_dialog(spot: Spot) -> bool:
    is_opening = spot.reading.opens_file or meaning.is_open_dialog(spot.window.title)
    return is_opening and is_kind(spot.window, "browser", "mail", "chat")


def _is_wordless(name: str) -> bool:
    """A pictogram can mean anything; a sign such as + or = says what it does."""
    return all(unicodedata.category(sign) in ("So", "Co", "Mn", "Cf", "Zs") for sign in name.strip())


def _takes_the_file(name: str) -> bool:
    return meaning.is_affirmative(name) or meaning.is_open_dialog(name)


def _is_command_row(row: Element, spot: Spot) -> bool:
    """Some lists are menus in all but name. Others hold files and messages, which can be called anything."""
    holds_files = spot.reading.in_file_chooser or is_kind(spot.window, "file_manager")
    return spot.in_menu or not (holds_files or len(row.name.split()) > _LONGEST_COMMAND_ROW)


def _skips_the_trash(name: str, spot: Spot) -> bool:
    mentions_trash = any(map(meaning.is_trash, f"{name} {spot.reading.question}".split()))
    return is_kind(spot.window, "file_manager") and not mentions_trash
