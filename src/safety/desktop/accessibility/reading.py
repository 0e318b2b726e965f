"""Applies the shared rules to the node that a reader found."""

import logging
from dataclasses import replace

from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.accessibility import surroundings
from safety.desktop.accessibility.contents import contents_of
from safety.desktop.accessibility.controls import control_of
from safety.desktop.accessibility.forms import evidence_about
from safety.desktop.accessibility.naming import blank, describe, name_of
from safety.desktop.accessibility.node import LONGEST_NAME, Node, Role, State
from safety.desktop.accessibility.triggers import buttons_by_field, triggered_by, triggered_in_menu
from safety.desktop.elements import (
    MOST_SELECTED_NAMES,
    Element,
    NoAnswerError,
    NothingExposedError,
    PageAddress,
    Reading,
    Selection,
    Unreadable,
)

READING_SECONDS = 0.45  # the longest that a program is waited for
_MOST_PAGE_NODES = 600
_LONGEST_BUTTON_TEXT = 30


def reading_of(node: Node, chord: Chord | None = None) -> Reading:
    """For the node at a point, or with a `chord`, which may be empty, for the one in focus."""
    is_at_point = chord is None
    chord = chord or ()
    control, element = control_of(node)
    triggered = triggered_by(chord, control, element)
    reading = _with_surroundings(control, element, triggered)
    if reading.in_page and (triggered or _may_be_pressed(element, chord, is_at_point=is_at_point)):
        reading = replace(reading, page=evidence_about(triggered or control))
    if chord and chord[-1] in ENTER_KEYS and element.is_one_line_field:
        return replace(reading, beside=tuple(map(describe, buttons_by_field(control))))
    return reading


def reading_in_menu(menu: Node, highlighted: Node | None, chord: Chord) -> Reading:
    """For an open menu, which takes the keys wherever the focus is."""
    element = describe(highlighted) if highlighted else blank(menu)
    return replace(_with_surroundings(highlighted or menu, element, triggered_in_menu(chord, menu)), in_menu=True)


def text_of(focus: Node) -> str | None:
    """What a text field holds, or a terminal's current line. None for anything else, such as a password field."""
    _, element = control_of(focus)
    if element.role == "text_field":
        return focus.whole_text
    if element.role == "terminal" and (around := focus.text_around_caret()):
        before, after = around
        return before.rpartition("\n")[2] + after.partition("\n")[0]
    return None


def page_address_around(node: Node) -> PageAddress:
    page = node.tree.page
    return PageAddress(surroundings.address_of(node), page is not None and page.has(State.BUSY))


def page_text_around(focus: Node) -> str:
    """The text of the page that the node's window shows."""
    tree = focus.tree
    pages = [tree.page] if tree.page else tree.possible_pages()
    return contents_of(pages[0], _MOST_PAGE_NODES).text if len(pages) == 1 else ""


def selection_around(focus: Node) -> Selection:
    return selection_in(next((node for node in focus.lineage if node.role is Role.LIST), focus))


def selection_in(container: Node) -> Selection:
    items, count = container.selected(MOST_SELECTED_NAMES)
    container.tree.prefetch(items, "name")
    names = (item.path.name if item.path else name_of(item)[:LONGEST_NAME] for item in items)
    folders = dict.fromkeys(item.path.parent for item in items if item.path)
    # A page may hold only the rows that are in sight.
    return Selection(tuple(filter(None, names)), None if container.in_web else count, tuple(folders))


def why_unreadable(error: Exception) -> Unreadable:
    """What to report for an error during a reading. Any program may answer anything, so none is let through."""
    if isinstance(error, NothingExposedError):
        return "nothing_exposed"
    if not isinstance(error, NoAnswerError):
        # The error's own words are left out, since they may be private.
        logging.getLogger(__name__).warning("A program's accessibility tree was unusable: %s", type(error).__name__)
    return "no_answer"


def _may_be_pressed(element: Element, chord: Chord, *, is_at_point: bool) -> bool:
    """Evidence takes time to gather, so none is for a click into a field or for a character that is typed there."""
    is_enter = bool(chord) and chord[-1] in ENTER_KEYS
    if element.role in ("button", "link", "checkbox"):
        return is_at_point or is_enter or chord[-1:] == (" ",)
    # A script that listens on the whole page makes a button of any short text, and no browser tells of it.
    if is_at_point and element.role == "other" and not element.is_item:
        return 0 < len(element.name) <= _LONGEST_BUTTON_TEXT
    return is_enter and element.is_one_line_field


def _with_surroundings(control: Node, element: Element, triggered: Node | None) -> Reading:
    return Reading(
        element,
        in_menu=surroundings.is_in_menu(control),
        question=surroundings.question_of(control),
        in_file_chooser=surroundings.is_within(control, State.FILE_CHOOSER),
        address=surroundings.address_of(control),
        frames=surroundings.frames_of(control),
        in_page=surroundings.is_in_page(control),
        triggered=describe(triggered) if triggered else None,
        opens_file=surroundings.is_within(control, State.OPEN_PANEL),
    )
