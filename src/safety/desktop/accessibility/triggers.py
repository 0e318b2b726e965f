"""The control other than the focused one that a chord would press."""

from collections.abc import Iterator

from safety.actions.keys import MODIFIERS, Chord
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.choices import chosen_by
from safety.desktop.accessibility.atspi.constants import BUTTONS, CHECKS, MENU_ITEMS, PRESSABLE, Kind, State
from safety.desktop.accessibility.atspi.menus import items_of
from safety.desktop.accessibility.atspi.shortcuts import Accelerators, bindings
from safety.desktop.accessibility.atspi.surroundings import dialog_around
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import ATTRIBUTES, EXTENTS, NAME, NothingExposedError
from safety.desktop.accessibility.layout import buttons_after, buttons_beside
from safety.desktop.elements import Element

_BESIDE_LEVELS = 5
_OUTERMOST_HOLDERS = (Kind.DOCUMENT_WEB, Kind.TOOL_BAR)


def triggered_in_menu(toplevel: Toplevel, menu: ObjectRef, chord: Chord) -> ObjectRef | None:
    tree = toplevel.tree
    if not _is_letter(chord, "alt", "shift"):
        return None
    letter = chord[-1].lower()
    items = items_of(tree, menu)
    tree.load(items, NAME, ATTRIBUTES)
    keys = bindings(tree, items)
    mnemonics = {
        item: tree.attributes(item).get("keyshortcuts", "").lower()
        if toplevel.toolkit == "chromium"
        else next((found[-1] for found in keys.get(item, ()) if _is_letter(found, "alt")), "")
        for item in items
    }
    if item := next((item for item in items if mnemonics[item] == letter), None):
        return item
    unknown = [item for item in items if not mnemonics[item]]
    if item := next((item for item in unknown if tree.name(item).lower().startswith(letter)), None):
        return item
    # Qt tells an item's accelerator in place of its mnemonic, which may be any letter of its name.
    is_qt = toplevel.toolkit == "qt"
    possible = [item for item in unknown if is_qt and keys.get(item) and letter in tree.name(item).lower()]
    if len(possible) > 1:
        raise NothingExposedError
    return next(iter(possible), None)


def triggered_by(
    toplevel: Toplevel, line: list[ObjectRef], focus: Element, chord: Chord, keys: Accelerators
) -> ObjectRef | None:
    if not chord:
        return None
    is_typing = focus.role in ("text_field", "password_field", "terminal")
    if chord[-1] in ("Return", "KP_Enter") and (found := _by_enter(toplevel, line, focus, chord)):
        return found
    if len(chord) == 1 and not is_typing and (found := chosen_by(toplevel, line, chord[0])):
        return found
    if "alt" in chord and _is_letter(chord, "alt", "shift"):
        return _by_mnemonic(toplevel, toplevel.top, chord[-1])
    if _is_letter(chord, "shift"):
        dialog = None if is_typing or toplevel.is_web(line) else dialog_around(toplevel, line)
        return dialog and _by_mnemonic(toplevel, dialog, chord[-1])
    is_function_key = chord[-1][0] == "F" and chord[-1][1:].isdigit()
    is_editing = is_typing or any(toplevel.tree.kind(node) == Kind.DOCUMENT_SPREADSHEET for node in line)
    if "ctrl" in chord or is_function_key or (chord[-1] == "Delete" and not is_editing):
        return None if toplevel.is_browser else keys.item_for(toplevel, chord)
    return None


def _is_letter(chord: Chord, *allowed_modifiers: str) -> bool:
    if not chord or chord[-1] in MODIFIERS:
        return False
    return len(chord[-1]) == 1 and chord[-1].isalnum() and set(chord[:-1]) <= set(allowed_modifiers)


def _showing_controls(toplevel: Toplevel, root: ObjectRef) -> list[ObjectRef]:
    tree = toplevel.tree
    levels = tree.levels(root, lambda node: tree.kind(node) not in BUTTONS | MENU_ITEMS)
    return [node for level in levels for node in level if tree.kind(node) in PRESSABLE]


def _by_mnemonic(toplevel: Toplevel, root: ObjectRef, letter: str) -> ObjectRef | None:
    tree = toplevel.tree
    letter = letter.lower()
    if toplevel.is_browser:
        # An access key also works on a control that is scrolled out of sight, but not in another tab.
        controls = tree.search(root, [State.SHOWING], PRESSABLE)
        if toplevel.page and root == toplevel.top:
            controls = list(dict.fromkeys(tree.search(toplevel.page, kinds=PRESSABLE) + controls))
    else:
        controls = _showing_controls(toplevel, root)
    for node, chords in bindings(tree, controls).items():
        if any(chord[-1] == letter and _is_letter(chord, "alt", "shift") for chord in chords):
            return node
    return None


def _by_enter(toplevel: Toplevel, line: list[ObjectRef], focus: Element, chord: Chord) -> ObjectRef | None:
    tree = toplevel.tree
    is_pressed_itself = focus.role in ("button", "link", "menu_item") and tree.kind(line[0]) != Kind.COMBO_BOX
    if toplevel.is_web(line):
        is_submitting = focus.role in ("text_field", "password_field") or tree.kind(line[0]) in CHECKS
        if (is_submitting and not focus.is_multiline) or tree.kind(line[0]) == Kind.COMBO_BOX or "ctrl" in chord:
            return _submit_button(toplevel, line) or (_button_beside(toplevel, line) if is_submitting else None)
        return None
    # In Qt, a button that has the focus need not be the one that Enter presses.
    if (is_pressed_itself and toplevel.toolkit != "qt") or (focus.is_multiline and len(chord) == 1):
        return None
    if (dialog := dialog_around(toplevel, line)) is None:
        return None
    default = next((node for node in _showing_controls(toplevel, dialog) if tree.has(node, State.IS_DEFAULT)), None)
    return None if default == line[0] else default


def _submit_button(toplevel: Toplevel, line: list[ObjectRef]) -> ObjectRef | None:
    tree = toplevel.tree
    for node in line[1:]:
        kind = tree.kind(node)
        if kind == Kind.FORM or (kind == Kind.LANDMARK and tree.attributes(node).get("tag") == "form"):
            return next(iter(tree.search(node, [State.IS_DEFAULT])), None)
        if kind == Kind.DOCUMENT_WEB:
            break
    return None


def _button_beside(toplevel: Toplevel, line: list[ObjectRef]) -> ObjectRef | None:
    """The last of the buttons that follow the field in its row: chat boxes put Send after Attach and Emoji."""
    for buttons in _buttons_around(toplevel, line):
        if row := buttons_after(toplevel.rect(line[0]), buttons, toplevel.rect):
            return row[-1]
    return None


def buttons_by_field(toplevel: Toplevel, line: list[ObjectRef]) -> list[ObjectRef]:
    """The buttons in a field's row. A program may tie Enter to any of them without saying so."""
    field = toplevel.rect(line[0])
    row: list[ObjectRef] = []
    for buttons in _buttons_around(toplevel, line):
        row = buttons_beside(field, buttons, toplevel.rect)
        # One inside the field, such as for clearing it, does not end the search.
        if any(toplevel.rect(button).centre.x > field.right for button in row):
            break
    return row


def _buttons_around(toplevel: Toplevel, line: list[ObjectRef]) -> Iterator[list[ObjectRef]]:
    """Those in each of a field's nearest containers, from the inside out."""
    tree = toplevel.tree
    for holder in line[1 : _BESIDE_LEVELS + 1]:
        if toplevel.is_browser:
            buttons = tree.search(holder, [State.SHOWING], BUTTONS)
        else:
            buttons = [node for node in _showing_controls(toplevel, holder) if tree.kind(node) in BUTTONS]
        tree.load(buttons, EXTENTS)
        yield buttons
        if tree.kind(holder) in _OUTERMOST_HOLDERS:
            return
