"""Which control a node belongs to, and what a person would call it."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from safety.desktop.accessibility.layout import in_reading_order
from safety.desktop.elements import Element, Role
from safety.desktop.macos.attributes import Tree
from safety.desktop.macos.system import Node

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("AXButton", "AXPopUpButton", "AXMenuButton", "AXDisclosureTriangle"), "button"),
    **dict.fromkeys(("AXMenuItem", "AXMenuBarItem"), "menu_item"),
    **dict.fromkeys(("AXCheckBox", "AXRadioButton"), "checkbox"),
    **dict.fromkeys(("AXTextField", "AXTextArea", "AXComboBox"), "text_field"),
    "AXLink": "link",
}
_SUBROLES: dict[str, Role] = {"AXSecureTextField": "password_field", "AXTabButton": "tab"}
_MENU_OPENERS = ("AXPopUpButton", "AXMenuButton", "AXMenuBarItem")
_ITEMS = ("AXRow", "AXDockItem")
_BOUNDARIES = ("AXWindow", "AXSheet", "AXWebArea", "AXMenu", "AXApplication")
_CONTAINERS = (
    *_BOUNDARIES,
    *(
        "AXGroup",
        "AXScrollArea",
        "AXSplitGroup",
        "AXTabGroup",
        "AXToolbar",
        "AXMenuBar",
        "AXLayoutArea",
        "AXUnknown",
        "",
    ),
    *("AXTable", "AXOutline", "AXList", "AXBrowser"),
)
_LONGEST_NAME = 200
_LABEL_NODES = 16
_LABEL_HEIGHT = 120


class NothingExposedError(Exception):
    """The program paints this part by itself."""


def control_of(tree: Tree, line: list[Node]) -> Element:
    """`line` is the lineage of the node that was hit or has the focus."""
    is_web = any(tree.role(node) == "AXWebArea" for node in line)
    for node in line:
        if tree.role(node) in _BOUNDARIES:
            break
        if role_of(tree, node) != "other" or (tree.role(node) in _ITEMS and not is_web):
            return describe(tree, node)
    node = line[0]
    is_container = tree.role(node) in _CONTAINERS
    # A script may make any text or picture act, so the words of a small part of a page count.
    rect = tree.rect(node)
    if not is_container or (is_web and rect and rect.height <= _LABEL_HEIGHT):
        element = describe(tree, node)
        if element.name or not (is_container or tree.role(node) == "AXImage"):
            return element
    if not any(tree.role(child) and not _is_window_button(tree, child) for child in tree.nodes(node)[:8]):
        raise NothingExposedError
    return Element("other", "", rect, identity(node))


def role_of(tree: Tree, node: Node) -> Role:
    if tree.role(node) == "AXTextField":
        filename, is_focused = tree.load(node, "AXFilename", "AXFocused")
        if filename is not None and not is_focused:
            return "other"  # Finder shows each name in a field, which takes text only while the file is renamed
    return _SUBROLES.get(tree.subrole(node)) or _ROLES.get(tree.role(node), "other")


def identity(node: Node) -> str:
    return str(hash(node))


def describe(tree: Tree, node: Node) -> Element:
    kind = tree.role(node)
    role = role_of(tree, node)
    is_field = role in ("text_field", "password_field")
    hint_names = ("AXPlaceholderValue", "AXHelp", "AXDOMIdentifier")
    *_, classes, has_popup = tree.load(node, *hint_names, "AXTitleUIElement", "AXDOMClassList", "AXHasPopup")
    name = (_field_name if is_field else _name)(tree, node)[:_LONGEST_NAME]
    hints = [*(tree.text(node, hint) for hint in (*hint_names, "AXDescription")), *map(str, classes or ())]
    has_submenu = kind == "AXMenuItem" and any(tree.role(child) == "AXMenu" for child in tree.nodes(node))
    file = _file_node(tree, node) if kind in _ITEMS or role == "other" else None
    return Element(
        role,
        name,
        tree.rect(node),
        identity(node),
        " ".join(hint[:_LONGEST_NAME] for hint in dict.fromkeys(hints) if hint and hint != name),
        is_multiline=kind == "AXTextArea",
        opens_menu=not is_field and (kind in _MENU_OPENERS or has_submenu or bool(has_popup)),
        is_item=kind in _ITEMS or file is not None,
        closes_window=tree.subrole(node) == "AXCloseButton",
        is_place=kind == "AXRow" and file is None,
        path=None if file is None else _path_of(tree, file),
    )


def _file_node(tree: Tree, node: Node) -> Node | None:
    """The node that names an item's file: the item itself, or a part of it, such as the field in a row."""
    parts = tree.within(node, _LABEL_NODES) if tree.role(node) == "AXRow" else ()
    return next((part for part in (node, *parts) if tree.get(part, "AXFilename") is not None), None)


def _path_of(tree: Tree, file: Node) -> Path | None:
    address = urlsplit(tree.text(file, "AXURL"))
    is_path = address.scheme == "file" and not address.path.startswith("/.file/")  # which is a number, not a path
    return Path(unquote(address.path)) if is_path else None


def words_in(tree: Tree, node: Node, most: int, closed: frozenset[str] = frozenset()) -> str:
    """Its labels. What fields hold is left out."""
    labels = [
        part for part in tree.within(node, most, closed | {"AXTextField", "AXTextArea"}) if _own_words(tree, part)
    ]
    return " ".join(dict.fromkeys(_own_words(tree, label) for label in in_reading_order(labels, tree.rect)))


def _own_words(tree: Tree, node: Node) -> str:
    if tree.role(node) == "AXStaticText":
        return tree.text(node, "AXValue") or tree.text(node, "AXTitle")
    return tree.text(node, "AXDescription") if tree.role(node) == "AXImage" else ""


def _label(tree: Tree, node: Node) -> str:
    label = tree.get(node, "AXTitleUIElement")
    return "" if label is None else _own_words(tree, label) or words_in(tree, label, _LABEL_NODES)


def _field_name(tree: Tree, node: Node) -> str:
    return (
        tree.text(node, "AXTitle")
        or _label(tree, node)
        or tree.text(node, "AXDescription")
        or tree.text(node, "AXPlaceholderValue")
    )


def _name(tree: Tree, node: Node) -> str:
    if name := tree.text(node, "AXTitle") or _own_words(tree, node) or tree.text(node, "AXDescription"):
        return name
    if _is_window_button(tree, node):
        return tree.text(node, "AXRoleDescription").removesuffix(" button")
    if (file := _file_node(tree, node)) is not None and (name := tree.text(file, "AXFilename")):
        return name
    return _label(tree, node) or words_in(tree, node, _LABEL_NODES) or tree.text(node, "AXHelp")


def _is_window_button(tree: Tree, node: Node) -> bool:
    return tree.subrole(node) in ("AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton")
