"""The control other than the focused one that a chord would press.

These rules raise NothingExposedError where a key may press something that they could not find.
"""

from collections.abc import Iterator

from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.accessibility.choices import chosen_by
from safety.desktop.accessibility.forms import form_of
from safety.desktop.accessibility.layout import buttons_after, buttons_beside
from safety.desktop.accessibility.naming import TYPING_ROLES
from safety.desktop.accessibility.node import PRESSABLE, Matches, Node, Role, State, is_letter
from safety.desktop.accessibility.surroundings import dialog_around
from safety.desktop.elements import Element, NothingExposedError

_CONTAINER_LEVELS = 5
_BUTTONS = frozenset({Role.BUTTON})
_OUTERMOST_CONTAINERS = (Role.PAGE, Role.TOOL_BAR)


def triggered_by(chord: Chord, focus: Node, element: Element) -> Node | None:
    """`element` describes `focus`."""
    if not chord or (element.is_multiline and chord == ("Return",)):
        return None
    tree = focus.tree
    key = chord[-1]
    is_typing = element.role in TYPING_ROLES
    if key in ENTER_KEYS and (found := (_by_enter_in_page if focus.in_web else _by_enter)(chord, focus, element)):
        return found
    if found := tree.window_button(focus, chord):
        return found
    if len(chord) == 1 and not is_typing and (found := chosen_by(focus, key)):
        return found
    if is_letter(chord, "alt", "shift"):
        return _by_letter(chord, focus, is_typing=is_typing)
    is_function_key = key[0] == "F" and key[1:].isdigit()
    is_editing = is_typing or any(node.role is Role.SPREADSHEET for node in focus.lineage)
    if tree.command_keys.intersection(chord) or is_function_key or (key == "Delete" and not is_editing):
        return tree.accelerator_target(focus, chord)
    return None


def triggered_in_menu(chord: Chord, menu: Node) -> Node | None:
    """An open menu takes the keys. A letter goes to the item with that mnemonic, or else to one that starts with it."""
    tree = menu.tree
    if tree.command_keys.intersection(chord[:-1]):
        return tree.accelerator_target(menu, chord)
    if not is_letter(chord, "alt", "shift"):
        return None
    letter = chord[-1].lower()
    items = menu.menu_items
    tree.prefetch(items, "name", "shortcuts")
    if item := next((item for item in items if item.mnemonic == letter), None):
        return item
    unknown = [item for item in items if not item.mnemonic]
    if item := next((item for item in unknown if item.name.lower().startswith(letter)), None):
        return item
    if not tree.accelerators_hide_mnemonics:
        return None
    # The mnemonic may be any letter of the name.
    possible = [item for item in unknown if item.shortcuts and letter in item.name.lower()]
    if len(possible) > 1:
        raise NothingExposedError
    return next(iter(possible), None)


def buttons_by_field(field: Node) -> list[Node]:
    """The buttons in a field's row. A program may tie Enter to any of them without saying so."""
    row: list[Node] = []
    if not (place := field.rect):
        return row
    for buttons in _buttons_around(field):
        row = buttons_beside(place, buttons, lambda button: button.rect)
        # One inside the field, such as for clearing it, does not end the search.
        if any(button.rect and button.rect.centre.x > place.right for button in row):
            break
    return row


def _by_letter(chord: Chord, focus: Node, *, is_typing: bool) -> Node | None:
    if is_typing and "alt" not in chord:
        return None
    menu = next((node for node in focus.lineage if node.role in (Role.MENU, Role.MENU_BAR)), None)
    if menu and (item := triggered_in_menu(chord, menu)):
        return item
    if not focus.tree.has_mnemonics:
        return None
    if "alt" in chord:
        return _by_mnemonic(focus.tree.top, chord[-1].lower())
    dialog = None if focus.in_web else dialog_around(focus)
    return dialog and _by_mnemonic(dialog, chord[-1].lower())


def _by_mnemonic(root: Node, letter: str) -> Node | None:
    tree = root.tree
    controls, is_complete = root.find(PRESSABLE)
    if tree.page and root is tree.top:
        # An access key also works on a control that is scrolled out of sight, but not in another tab.
        controls = tree.page.find(PRESSABLE, None).nodes + controls
    tree.prefetch(controls, "shortcuts")
    bound = [
        control
        for control in controls
        if any(chord[-1] == letter and is_letter(chord, "alt", "shift") for chord in control.shortcuts)
    ]
    return Matches(bound, is_complete).first()


def _by_enter(chord: Chord, focus: Node, element: Element) -> Node | None:
    """The default button of the dialog."""
    is_pressed_itself = element.role in ("button", "link", "menu_item") and focus.role is not Role.COMBO_BOX
    if (is_pressed_itself and focus.tree.enter_presses_focus) or (element.is_multiline and len(chord) == 1):
        return None
    if (dialog := dialog_around(focus)) is None:
        return None
    buttons, is_complete = dialog.find(_BUTTONS)
    dialog.tree.prefetch(buttons, "states")
    default = next((button for button in buttons if button.has(State.DEFAULT)), None)
    if not default and not dialog.marks_default_button and (buttons or not is_complete):
        raise NothingExposedError
    return None if default is focus else default


def _by_enter_in_page(chord: Chord, focus: Node, element: Element) -> Node | None:
    """The button that submits the form, or else the one beside the field, as in a chat."""
    is_input = element.role in ("text_field", "password_field") or focus.role in (Role.CHECKBOX, Role.RADIO)
    is_command = bool(focus.tree.command_keys.intersection(chord))
    if not ((is_input and not element.is_multiline) or focus.role is Role.COMBO_BOX or is_command):
        return None
    form = form_of(focus)
    if form and (button := _submit_button(form)):
        return button
    beside = _button_after(focus) if is_input else None
    if form or focus.tree.exposes_every_form:
        return beside
    # The form may have gone unreported, so each of the nearest containers may be one.
    for container in _containers_of(focus):
        if beside and container in beside.lineage:
            return next(iter(container.find(_BUTTONS, State.DEFAULT).nodes), beside)
        if (container.marks_default_button or not beside) and (button := _submit_button(container)):
            return button
    return None


def _submit_button(form: Node) -> Node | None:
    """Where a browser does not mark it, it is known only if the form has just one button."""
    if form.marks_default_button:
        return form.find(_BUTTONS, State.DEFAULT).first()
    buttons, is_complete = form.find(_BUTTONS, None)
    if len(buttons) > 1 or not is_complete:
        raise NothingExposedError
    return next(iter(buttons), None)


def _button_after(field: Node) -> Node | None:
    """The last of the buttons that follow the field in its row: chat boxes put Send after Attach and Emoji."""
    for buttons in _buttons_around(field):
        if field.rect and (row := buttons_after(field.rect, buttons, lambda button: button.rect)):
            return row[-1]
    return None


def _buttons_around(field: Node) -> Iterator[list[Node]]:
    for container in _containers_of(field):
        buttons = container.find(_BUTTONS).nodes
        field.tree.prefetch(buttons, "rect")
        yield buttons


def _containers_of(field: Node) -> Iterator[Node]:
    """Its nearest containers, from the inside out."""
    for container in field.lineage[1 : _CONTAINER_LEVELS + 1]:
        yield container
        if container.role in _OUTERMOST_CONTAINERS or (container.role is Role.DIALOG and not field.in_web):
            return
