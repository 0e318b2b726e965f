"""The control other than the focused one that a chord would press."""

from safety.actions.keys import ENTER_KEYS, Chord, parse_chord
from safety.desktop.accessibility.layout import buttons_after, buttons_beside
from safety.desktop.accessibility.windows.nodes import (
    BUTTONS,
    PRESSABLE,
    Kind,
    Node,
    NothingExposedError,
    State,
    Walker,
)
from safety.desktop.elements import Element

_NODES = 150
_BESIDE_LEVELS = 4
_BULKY = (Kind.LIST, Kind.TREE, Kind.TABLE, Kind.DOCUMENT, Kind.TITLE_BAR)


def triggered_by(
    chord: Chord, line: list[Node], focus: Element, dialog: Node | None, page: Node | None, walker: Walker
) -> Node | None:
    """Raises NothingExposedError where a key may press something that was not found."""
    if not chord:
        return None
    key = chord[-1]
    modifiers = set(chord[:-1])
    is_typing = focus.role in ("text_field", "password_field", "terminal")
    if key in ENTER_KEYS:
        if focus.role in ("button", "link", "menu_item") or (focus.is_multiline and not modifiers):
            return None
        return _submit_button(line, walker) if page and is_typing else dialog and _default_button(dialog, walker)
    if len(key) == 1 and key.isalnum() and modifiers <= {"alt", "shift"}:
        if menu := next((node for node in line if node.kind in (Kind.MENU, Kind.MENU_BAR)), None):
            return _in_menu(menu, key.lower(), walker)
        if "alt" in modifiers or (dialog and not is_typing and not page):
            return _bound_to(("alt", key.lower()), dialog or line[-1], walker, must_know=True)
    elif not page and ("ctrl" in modifiers or (key[0] == "F" and key[1:].isdigit())):
        return _bound_to(chord, dialog or line[-1], walker, must_know=False)
    return None


def _chords(node: Node) -> list[Chord]:
    chords = []
    for text in filter(None, node.shortcuts.lower().split(", ")):
        try:
            chords.append(parse_chord(text))
        except ValueError:  # in another language, where the letter is still the last part
            chords.append(("alt", text[-1]) if text.startswith("alt") else ())
    return chords


def _controls(root: Node, walker: Walker) -> list[Node]:
    return [node for node in walker.below(root, _NODES, lambda node: node.kind not in _BULKY) if node.kind in PRESSABLE]


def _bound_to(chord: Chord, root: Node, walker: Walker, *, must_know: bool) -> Node | None:
    found = next((node for node in _controls(root, walker) if chord in _chords(node)), None)
    if not found and must_know and walker.was_cut:
        raise NothingExposedError
    return found


def _in_menu(menu: Node, letter: str, walker: Walker) -> Node | None:
    items = _controls(menu, walker)
    by_key = (item for item in items if {(letter,), ("alt", letter)} & set(_chords(item)))
    by_name = (item for item in items if item.name.lower().startswith(letter))
    return next(by_key, None) or next(by_name, None)


def _default_button(dialog: Node, walker: Walker) -> Node | None:
    buttons = [node for node in _controls(dialog, walker) if node.kind in BUTTONS]
    found = next((button for button in buttons if State.DEFAULT in button.state), None)
    if not found and (buttons or walker.was_cut):
        raise NothingExposedError  # not every toolkit says which it is
    return found


def _submit_button(line: list[Node], walker: Walker) -> Node | None:
    """The form's own, or the last of the buttons that follow the field in its row, as in a chat."""
    for holder in line[1 : _BESIDE_LEVELS + 1]:
        buttons = [node for node in _controls(holder, walker) if node.kind in BUTTONS]
        if found := next((node for node in buttons if State.DEFAULT in node.state), None) or _beside(line[0], buttons):
            return found
        if walker.was_cut:
            raise NothingExposedError
        if holder.kind == Kind.DOCUMENT:
            break
    return None


def buttons_by_field(line: list[Node], walker: Walker) -> list[Node]:
    """The buttons in a field's row. A program may tie Enter to any of them without saying so."""
    row: list[Node] = []
    if not (field := line[0].rect):
        return row
    for holder in line[1 : _BESIDE_LEVELS + 1]:
        buttons = [node for node in _controls(holder, walker) if node.kind in BUTTONS]
        row = buttons_beside(field, buttons, lambda button: button.rect)
        # One inside the field, such as for clearing it, does not end the search.
        if holder.kind == Kind.DOCUMENT or any(one.rect and one.rect.centre.x > field.right for one in row):
            break
    return row


def _beside(field: Node, buttons: list[Node]) -> Node | None:
    row = buttons_after(field.rect, buttons, lambda button: button.rect) if field.rect else []
    return row[-1] if row else None
