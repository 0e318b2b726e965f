"""Which control a node belongs to, and what a person would call it."""

import re

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import (
    BUTTONS,
    CHECKS,
    CHILD_HERE,
    DIALOGS,
    FIELDS,
    ITEMS,
    LISTS,
    MENU_ITEMS,
    MENUS,
    Kind,
    Relation,
    State,
)
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import (
    ATTRIBUTES,
    DESCRIPTION,
    EXTENTS,
    INTERFACES,
    NAME,
    STATES,
    NothingExposedError,
    Tree,
)
from safety.desktop.accessibility.atspi.words import contents_of
from safety.desktop.elements import Element, Role

_LONGEST_NAME = 200
_LABEL_LENGTH = 100
_LABEL_NODES = 24
_LABEL_HEIGHT = 120
_SMALLEST_WIDGET = 12
_BOUNDARIES = DIALOGS | {Kind.DOCUMENT_WEB, Kind.FRAME, Kind.WINDOW, Kind.POPUP_MENU, Kind.PAGE_TAB_LIST}
_NEVER_TEXT = LISTS | {Kind.TABLE_CELL, Kind.DOCUMENT_SPREADSHEET}
_LINE_FIELDS = FIELDS | {Kind.COMBO_BOX}
_PAINTED = frozenset({Kind.CANVAS, Kind.DRAWING_AREA, Kind.EMBEDDED, Kind.INTERNAL_FRAME})
_CONTAINERS = frozenset(
    {Kind.PANEL, Kind.FILLER, Kind.UNKNOWN, Kind.FRAME, Kind.WINDOW, Kind.DIALOG, Kind.ROOT_PANE, Kind.LAYERED_PANE}
    | {Kind.SCROLL_PANE, Kind.VIEWPORT, Kind.DOCUMENT_WEB, Kind.DOCUMENT_FRAME, *MENUS}
)
_ROLES: dict[int, Role] = {
    **dict.fromkeys(BUTTONS | {Kind.COMBO_BOX}, "button"),
    **dict.fromkeys(CHECKS, "checkbox"),
    **dict.fromkeys(MENU_ITEMS, "menu_item"),
    Kind.LINK: "link",
    Kind.PAGE_TAB: "tab",
    Kind.ENTRY: "text_field",
    Kind.PASSWORD_TEXT: "password_field",
    Kind.TERMINAL: "terminal",
}
_TRAILING_SHORTCUT = re.compile(r" (?:(?:\w+\+)+\S+(?: \w+)?|F\d+)$")


def control_of(toplevel: Toplevel, line: list[ObjectRef]) -> tuple[ObjectRef, Element]:
    """`line` is the lineage of the node that was hit or has the focus."""
    tree = toplevel.tree
    is_web = toplevel.is_web(line)
    near = _up_to_boundary(tree, line)
    tree.load(near[:4], STATES, *([INTERFACES] if is_web else []))
    clickable = None
    for index, node in enumerate(near):
        kind = tree.kind(node)
        # GTK hangs a page below its tab, and a submenu's separators below the item that opens it.
        if index and not is_web and kind in (Kind.PAGE_TAB, Kind.MENU) and not _lies_in(toplevel, line[0], node):
            break
        if not is_web and toplevel.is_whole_menu(node):
            break
        if toplevel.is_control(node) and (clickable is None or not clickable[1].name):
            return node, describe(toplevel, node, is_web=is_web)
        if index < 4 and _is_editable(tree, node):
            field = _whole_field(tree, line[index:])
            return field, describe(toplevel, field, is_web=is_web)
        if kind == Kind.CANVAS and not _is_item(toplevel, node, is_web=is_web):
            break
        if is_web and kind == Kind.LABEL and (targets := tree.related(node, Relation.LABEL_FOR)):
            return targets[0], describe(toplevel, targets[0], is_web=True)
        if clickable is None and _is_item(toplevel, node, is_web=is_web):
            return node, describe(toplevel, node, is_web=is_web)
        if is_web and clickable is None and (button := _as_clickable(toplevel, node)):
            clickable = node, button
    return clickable or (line[0], _plain(toplevel, near, is_web=is_web))


def describe(toplevel: Toplevel, node: ObjectRef, *, is_web: bool) -> Element:
    tree = toplevel.tree
    tree.load([node], STATES, NAME, DESCRIPTION, ATTRIBUTES, EXTENTS, INTERFACES)
    kind = tree.kind(node)
    role = _role(toplevel, node)
    is_field = role in ("text_field", "password_field", "terminal") or kind in FIELDS
    name = _field_name(toplevel, node, role) if is_field else _name(toplevel, node)
    if role == "menu_item" and toplevel.toolkit in ("chromium", "qt") and not is_web:
        name = _TRAILING_SHORTCUT.sub("", name)
    return Element(
        role,
        name[:_LONGEST_NAME],
        toplevel.rect(node),
        _identity(node),
        _hints(tree, node, name, is_web=is_web),
        is_multiline=role == "text_field" and (tree.has(node, State.MULTI_LINE) or kind not in _LINE_FIELDS),
        opens_menu=not is_field and _opens_menu(toplevel, node),
        is_item=role == "other" and _is_item(toplevel, node, is_web=is_web),
    )


def blank(toplevel: Toplevel, node: ObjectRef, *, is_item: bool = False) -> Element:
    return Element("other", "", toplevel.rect(node), _identity(node), is_item=is_item)


def _identity(node: ObjectRef) -> str:
    return node.owner + node.path


def _up_to_boundary(tree: Tree, line: list[ObjectRef]) -> list[ObjectRef]:
    end = next((index for index, node in enumerate(line) if tree.kind(node) in _BOUNDARIES), len(line))
    return line[: max(end, 1)]


def _lies_in(toplevel: Toplevel, inner: ObjectRef, outer: ObjectRef) -> bool:
    return toplevel.rect(outer).contains(toplevel.rect(inner).centre)


def _is_editable(tree: Tree, node: ObjectRef) -> bool:
    return tree.has(node, State.EDITABLE) and tree.kind(node) not in _NEVER_TEXT | ITEMS


def _whole_field(tree: Tree, line: list[ObjectRef]) -> ObjectRef:
    field = line[0]
    for node in line[1:]:
        if tree.kind(field) in FIELDS | {Kind.DOCUMENT_WEB} or not tree.has(node, State.EDITABLE):
            break
        field = node if _is_editable(tree, node) else field
    return field


def _is_item(toplevel: Toplevel, node: ObjectRef, *, is_web: bool) -> bool:
    tree = toplevel.tree
    if tree.kind(node) not in ITEMS | {Kind.CANVAS}:
        return False
    # A page's lists and tables are mostly layout, and icons mostly decoration. Nautilus calls its files canvases.
    is_in_doubt = is_web or tree.kind(node) in (Kind.ICON, Kind.CANVAS)
    return not is_in_doubt or tree.has(node, State.SELECTABLE)


def _role(toplevel: Toplevel, node: ObjectRef) -> Role:
    tree = toplevel.tree
    kind = toplevel.tree.kind(node)
    if kind == Kind.PASSWORD_TEXT or tree.attributes(node).get("text-input-type") == "password":
        return "password_field"
    if kind == Kind.TOGGLE_BUTTON and _is_switch(toplevel, node):
        return "checkbox"
    if kind in _ROLES and kind != Kind.COMBO_BOX:
        return _ROLES[kind]
    return "text_field" if _is_editable(tree, node) else _ROLES.get(kind, "other")


def _is_switch(toplevel: Toplevel, node: ObjectRef) -> bool:
    if toplevel.is_browser:
        return toplevel.tree.attributes(node).get("xml-roles") == "switch"
    return toplevel.tree.first_action(node) == "toggle"


def _opens_menu(toplevel: Toplevel, node: ObjectRef) -> bool:
    tree = toplevel.tree
    kind = toplevel.tree.kind(node)
    if kind in (Kind.COMBO_BOX, Kind.MENU, Kind.PUSH_BUTTON_MENU):
        return True
    if toplevel.toolkit == "qt":
        # A tool button with an arrow beside it has a menu too, but acts when it is clicked.
        if kind in BUTTONS:
            return tree.first_action(node).replace(" ", "") == "ShowMenu"
        return kind == Kind.MENU_ITEM and any(tree.kind(child) in MENUS for child in tree.children(node))
    popup = tree.attributes(node).get("haspopup")
    return popup in ("true", "menu", "listbox") or (kind in MENU_ITEMS and tree.has(node, State.HAS_POPUP))


def _label(toplevel: Toplevel, node: ObjectRef) -> str:
    labels = toplevel.tree.related(node, Relation.LABELLED_BY)
    return " ".join(contents_of(toplevel, label, _LABEL_NODES).text for label in labels if label != node).strip()


def _name(toplevel: Toplevel, node: ObjectRef) -> str:
    tree = toplevel.tree
    if name := tree.name(node) or _label(toplevel, node):
        return name
    if tree.kind(node) == Kind.TABLE_CELL and not toplevel.is_browser:
        # GTK draws a cell with several parts, some of which repeat the others or take up no room.
        tree.load(parts := tree.children(node), NAME)
        return " ".join(dict.fromkeys(filter(None, map(tree.name, parts))))
    if name := contents_of(toplevel, node, _LABEL_NODES).text or tree.description(node):
        return name
    # GTK's tool bars put the tooltip on a wrapper.
    parent = tree.parent(node)
    return tree.description(parent) if parent and tree.extents(parent) == tree.extents(node) else ""


def _field_name(toplevel: Toplevel, node: ObjectRef, role: Role) -> str:
    tree = toplevel.tree
    name = "" if tree.kind(node) in (Kind.PARAGRAPH, Kind.STATIC) else tree.name(node)
    if name and role != "password_field" and not toplevel.is_browser:
        # Some toolkits name a field after what it holds.
        content = " ".join(tree.text(node, _LONGEST_NAME).split())
        is_content = tree.kind(node) == Kind.COMBO_BOX or (content and name[: len(content)] == content == name[:200])
        name = "" if is_content else name
    return name or _label(toplevel, node) or _placeholder(tree, node) or tree.description(node)


def _placeholder(tree: Tree, node: ObjectRef) -> str:
    attributes = tree.attributes(node)
    return attributes.get("placeholder") or attributes.get("placeholder-text", "")


def _hints(tree: Tree, node: ObjectRef, name: str, *, is_web: bool) -> str:
    attributes = tree.attributes(node)
    markup = [attributes.get(key, "") for key in ("id", "class") if is_web]
    hints = (_placeholder(tree, node), tree.description(node), *markup)
    return " ".join(hint[:_LONGEST_NAME] for hint in dict.fromkeys(hints) if hint and hint != name)


def _short_text(toplevel: Toplevel, node: ObjectRef) -> str | None:
    """None if the node is more than one thing: large, or with controls of its own."""
    if (
        toplevel.rect(node).height > _LABEL_HEIGHT * max(toplevel.units.scale, 2)
        or toplevel.tree.kind(node) in _BOUNDARIES
    ):
        return None
    contents = contents_of(toplevel, node, _LABEL_NODES)
    has_links = any(toplevel.tree.kind(part) == Kind.LINK for part in contents.nodes)
    if contents.controls or has_links or not contents.is_whole or len(contents.text) > _LABEL_LENGTH:
        return None
    return contents.text


def _as_clickable(toplevel: Toplevel, node: ObjectRef) -> Element | None:
    """Frameworks listen for clicks on a whole page, which does not make that a button."""
    tree = toplevel.tree
    if tree.first_action(node) != "click" or (text := _short_text(toplevel, node)) is None:
        return None
    name = tree.name(node) or text or tree.description(node)
    return Element("button", name, toplevel.rect(node), _identity(node), _hints(tree, node, name, is_web=True))


def _plain(toplevel: Toplevel, near: list[ObjectRef], *, is_web: bool) -> Element:
    """What is no control by its own account."""
    tree = toplevel.tree
    node = near[0]
    kind = tree.kind(node)
    if any(tree.kind(part) == Kind.DIRECTORY_PANE for part in near[:2]) and kind not in LISTS:
        return blank(toplevel, node, is_item=True)  # Thunar's icons are not exposed, but files are all there is
    if kind in _PAINTED or any(tree.kind(part) == Kind.CANVAS for part in near):
        raise NothingExposedError
    if kind in _CONTAINERS and (kind == Kind.DOCUMENT_WEB or not is_web):
        rect = toplevel.rect(node)
        if not tree.is_endless(node) and not tree.children(node) and min(rect[2:]) >= _SMALLEST_WIDGET:
            raise NothingExposedError  # it paints whatever it holds by itself
        return blank(toplevel, node)
    if is_web:
        return _page_text(toplevel, near)
    is_named = kind in (Kind.LABEL, Kind.STATIC, Kind.IMAGE, Kind.ICON, Kind.SLIDER, Kind.TABLE_COLUMN_HEADER)
    return describe(toplevel, node, is_web=False) if is_named else blank(toplevel, node)


def _page_text(toplevel: Toplevel, near: list[ObjectRef]) -> Element:
    """A script may make any text or picture act, so its words count."""
    tree = toplevel.tree
    node = near[0]
    if tree.kind(node) in (Kind.STATIC, Kind.IMAGE) and len(near) > 1 and (text := _short_text(toplevel, near[1])):
        node = near[1]
    elif tree.kind(node) in (Kind.STATIC, Kind.IMAGE):
        text = tree.name(node) or tree.text(node, _LONGEST_NAME) or tree.description(node)
        if not text and tree.kind(node) == Kind.IMAGE:
            raise NothingExposedError
    elif (text := _short_text(toplevel, node)) is not None:
        text = text or tree.name(node) or tree.description(node)
    else:
        text = tree.text(node, _LONGEST_NAME).replace(CHILD_HERE, " ")
    name = " ".join(text.split())[:_LONGEST_NAME]
    return Element("other", name, toplevel.rect(node), _identity(node), _hints(tree, node, name, is_web=True))
