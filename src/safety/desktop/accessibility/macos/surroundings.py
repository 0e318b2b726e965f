"""What around a control gives it its meaning: a dialog, a page, and the control that a key would press."""

from safety.actions.keys import ENTER_KEYS, MODIFIERS, Chord
from safety.desktop.accessibility.layout import buttons_beside
from safety.desktop.accessibility.macos.controls import words_in
from safety.desktop.macos.attributes import Tree
from safety.desktop.macos.system import Node

_DIALOG_SUBROLES = ("AXDialog", "AXSystemDialog", "AXApplicationDialog", "AXApplicationAlertDialog")
_BULKY = frozenset({"AXTable", "AXOutline", "AXBrowser", "AXList", "AXButton", "AXPopUpButton", "AXMenu"})
_QUESTION_NODES = 60
_LONGEST_QUESTION = 600
_PAGE_NODES = 150
_LONGEST_MENU = 80
_DEEPEST_MENU = 3  # beyond these lie bookmarks and history
_BESIDE_LEVELS = 4
_BESIDE_NODES = 60
_MENU_MODIFIERS = {"shift": 1, "alt": 2, "ctrl": 4}
_WITHOUT_COMMAND = 8
# As menus spell them.
_MENU_KEYS = {"BackSpace": "\b\x7f⌫", "Delete": "\uf728⌦", "Return": "\r↩", "KP_Enter": "\r\x03⌤"}


def dialog_of(tree: Tree, line: list[Node]) -> Node | None:
    return next((node for node in line if tree.role(node) == "AXSheet" or tree.subrole(node) in _DIALOG_SUBROLES), None)


def question_of(tree: Tree, dialog: Node) -> str:
    words = f"{tree.text(dialog, 'AXTitle')} {words_in(tree, dialog, _QUESTION_NODES, _BULKY)}"
    return words.strip()[:_LONGEST_QUESTION]


def file_panel_of(tree: Tree, line: list[Node]) -> str:
    """AppKit's id for the panel that holds the node, if one does."""
    names = (tree.text(node, "AXIdentifier") for node in line if tree.role(node) in ("AXSheet", "AXWindow"))
    return next((name for name in names if name in ("open-panel", "save-panel")), "")


def pages_of(tree: Tree, line: list[Node]) -> list[Node]:
    """The outermost last."""
    return [node for node in line if tree.role(node) == "AXWebArea"]


def page_in(tree: Tree, window: Node) -> Node | None:
    """None where there are several, as with a side panel, since either could be the site."""
    closed = _BULKY | {"AXWebArea", "AXToolbar", "AXRadioButton"}
    pages = [node for node in tree.within(window, _PAGE_NODES, closed) if tree.role(node) == "AXWebArea"]
    return pages[0] if len(pages) == 1 else None


def triggered_by(tree: Tree, root: Node, line: list[Node], chord: Chord) -> Node | None:
    held = {key for key in chord if key in MODIFIERS}
    key = chord[-1]
    if key in (*ENTER_KEYS, "Escape") and held <= {"shift"}:
        name = "AXCancelButton" if key == "Escape" else "AXDefaultButton"
        top = next((node for node in line if tree.role(node) in ("AXSheet", "AXWindow")), None)
        button: Node | None = None if top is None else tree.get(top, name)
        return button
    spellings = _MENU_KEYS.get(key) or (key if len(key) == 1 else "")
    if not spellings or not held & {"super", "ctrl"} or (bar := tree.get(root, "AXMenuBar")) is None:
        return None
    modifiers = sum(_MENU_MODIFIERS.get(name, 0) for name in held) + _WITHOUT_COMMAND * ("super" not in held)
    return _item_with(tree, bar, set(spellings.casefold()), modifiers, _DEEPEST_MENU)


def buttons_by_field(tree: Tree, line: list[Node]) -> list[Node]:
    """The buttons in a field's row. A program may tie Enter to any of them without saying so."""
    row: list[Node] = []
    if not (field := tree.rect(line[0])):
        return row
    for holder in line[1 : _BESIDE_LEVELS + 1]:
        buttons = [node for node in tree.within(holder, _BESIDE_NODES, _BULKY) if tree.role(node) == "AXButton"]
        row = buttons_beside(field, buttons, tree.rect)
        # One inside the field, such as for clearing it, does not end the search.
        is_found = any(rect and rect.centre.x > field.right for rect in map(tree.rect, row))
        if is_found or tree.role(holder) in ("AXWebArea", "AXToolbar", "AXSheet", "AXWindow"):
            break
    return row


def _item_with(tree: Tree, menu: Node, symbols: set[str], modifiers: int, depth: int) -> Node | None:
    for item in tree.nodes(menu)[:_LONGEST_MENU]:
        symbol, its_modifiers, submenus = tree.load(item, "AXMenuItemCmdChar", "AXMenuItemCmdModifiers", "AXChildren")
        if isinstance(symbol, str) and symbol.casefold() in symbols and its_modifiers == modifiers:
            return item
        for submenu in (submenus or ()) if depth > 1 else ():
            if (found := _item_with(tree, submenu, symbols, modifiers, depth - 1)) is not None:
                return found
    return None
