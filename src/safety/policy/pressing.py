"""What it means to press a control, by the pointer or by a key."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from safety.actions.keys import Chord
from safety.desktop.elements import Element
from safety.desktop.program_kinds import is_kind
from safety.policy import launching, meaning
from safety.policy.concerns import Concern, act, command, deletion
from safety.policy.page import choice_concern, is_on_the_way, page_concern, ticked_concerns
from safety.policy.target import Spot

_INERT_ROLES = ("tab", "text_field", "password_field", "terminal")
_BESIDE_A_PAYMENT = ("delete", "discard", "upload", "quit")  # such as a cart's "Remove"
_LONGEST_COMMAND_ROW = 3  # words


def pressing(control: Element, spot: Spot, typed: str = "", held: Chord = ()) -> Iterator[Concern]:
    """`held` are the keys that are down meanwhile."""
    if control.role in _INERT_ROLES or (control.role == "menu_item" and control.opens_menu):
        return
    if control.closes_window:
        yield act("quit")
        return
    found = list(_by_place(control, spot, typed))
    yield from found
    is_choice = spot.reading.in_page and (control.role == "menu_item" or (control.is_item and spot.in_menu))
    if is_choice and (chosen := choice_concern(control)):
        yield chosen
    if control.is_item and not _is_command_row(control, spot):
        return
    page = spot.reading.page if control == (spot.reading.triggered or spot.element) else None
    yield from ticked_concerns(control, page)
    named = by_name(control, spot, held)
    shown = page_concern(control, spot) if page else None
    if named and is_on_the_way(named, control, page):
        return
    if named:
        yield named
        # "Accept" or "Send" says too little of a button that pays.
        if shown and shown.kind in ("buy", "money") and named.kind not in ("buy", "money", *_BESIDE_A_PAYMENT):
            yield shown
    elif shown:
        yield shown
    elif control.role in ("button", "menu_item") and _is_wordless(control.name) and not (control.opens_menu or found):
        yield Concern("unnamed", "This control has no name, so Handrail cannot tell what it does.", control)


def by_name(control: Element, spot: Spot, held: Chord = ()) -> Concern | None:
    """What a control's own words say, with those of the dialog that it answers."""
    # An icon's class or tooltip often says what its name does not.
    name = control.name if re.search(r"\w", control.name) else re.sub(r"[-_]+", " ", control.hints)
    question = spot.reading.question if control.role != "menu_item" else ""
    found = meaning.meaning_of_answer(name, question) if question else meaning.meaning_of(name)
    is_of_files = is_kind(spot.window, "file_manager")
    if found is None:
        # As a link or an item it is a place to go to, and so it is in a file manager's path bar.
        is_trash_button = control.role == "button" and meaning.is_trash(name) and not is_of_files
        return deletion("trash", control) if is_trash_button else None
    if found.kind != "delete":
        return replace(act(found.kind, control), is_permanent=found.is_permanent)
    if found.is_permanent or (is_of_files and meaning.says_for_ever(control.hints)):
        return deletion("gone", control)
    # "Move to Trash" goes there, but "Delete" under a question about the trash may well empty it.
    goes_to_trash = meaning.mentions_trash(name)
    if not is_of_files:
        return deletion("trash" if goes_to_trash else None, control, may_be_permanent=goes_to_trash and "shift" in held)
    if goes_to_trash and "shift" not in held:  # with Shift, most file managers skip the trash
        return deletion("trash", control)
    return deletion("unknown", control, may_be_permanent="shift" in held or not meaning.mentions_trash(question))


def _by_place(control: Element, spot: Spot, typed: str) -> Iterator[Concern]:
    """What a control does because of the window that it is in."""
    if control.role == "button" and is_run_dialog(spot):
        yield command(typed, "a run dialog")
    if control.role == "menu_item" and is_kind(spot.window, "terminal"):
        yield command("", "a terminal")  # as Paste does
    is_button = control.role == "button" or spot.reading.is_from_pixels
    if is_button and is_upload_dialog(spot) and _takes_the_file(control.name):
        yield act("upload", control)
    yield from launching.by_control(control, spot, typed)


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
