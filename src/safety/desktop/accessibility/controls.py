"""Which control is meant by the node that was hit or has the focus. A click on a button's icon is one on the button."""

from collections.abc import Sequence

from safety.desktop.accessibility.contents import contents_of
from safety.desktop.accessibility.naming import LABEL_NODES, blank, describe, hints_of, is_item, takes_text
from safety.desktop.accessibility.node import CHILD_MARK, CONTROLS, FIELDS, LONGEST_NAME, Detail, Node, Role, State
from safety.desktop.elements import Element, NothingExposedError

_LABEL_LENGTH = 100
_LABEL_HEIGHT = 120
_FIELD_LEVELS = 4
_BOUNDARIES = frozenset({Role.WINDOW, Role.DIALOG, Role.ALERT, Role.PAGE, Role.TAB_LIST})
_NAMED = frozenset({Role.LABEL, Role.TEXT, Role.IMAGE, Role.WIDGET})


def control_of(start: Node) -> tuple[Node, Element]:
    """Raises NothingExposedError where the program draws what is there by itself."""
    lineage = start.lineage
    details: tuple[Detail, ...] = ("states", "actions") if start.in_web else ("states",)
    start.tree.prefetch(lineage[:_FIELD_LEVELS], *details)
    near = _up_to_boundary(lineage)
    clickable: tuple[Node, Element] | None = None
    for index, node in enumerate(near):
        if index and not start.in_web and _is_only_attached(start, node):
            break
        if node.role in CONTROLS and (clickable is None or not clickable[1].name):
            return node, describe(node)
        if index < _FIELD_LEVELS and takes_text(node):
            field = _whole_field(lineage[index:])
            return field, describe(field)
        if node.role is Role.CANVAS:
            break
        if start.in_web and node.role is Role.LABEL and (target := node.label_target):
            return target, describe(target)
        if clickable is None and is_item(node):
            return node, describe(node)
        if start.in_web and clickable is None and (button := _as_clickable(node)):
            clickable = node, button
    return clickable or (start, _without_control(near))


def _up_to_boundary(lineage: Sequence[Node]) -> Sequence[Node]:
    end = next((index for index, node in enumerate(lineage) if _is_boundary(node)), len(lineage))
    return lineage[: max(end, 1)]


def _is_boundary(node: Node) -> bool:
    return node.role in _BOUNDARIES or (node.role is Role.MENU and not node.in_web)


def _is_only_attached(inner: Node, outer: Node) -> bool:
    """GTK and WPF hang a page below its tab, and GTK a submenu's separators below the item that opens it."""
    if outer.role is not Role.TAB and not (outer.role is Role.MENU_ITEM and outer.has(State.HAS_MENU)):
        return False
    return bool(inner.rect and outer.rect and not outer.rect.contains(inner.rect.centre))


def _whole_field(lineage: Sequence[Node]) -> Node:
    """The editor that an editable paragraph is part of."""
    field = lineage[0]
    for node in lineage[1:]:
        if field.role in FIELDS or field.role is Role.PAGE or not node.has(State.EDITABLE):
            break
        if takes_text(node):
            field = node
    return field


def _short_text(node: Node) -> str | None:
    """None if the node is more than one thing: large, or with controls of its own."""
    if (node.rect and node.rect.height > _LABEL_HEIGHT * max(node.tree.scale, 2)) or _is_boundary(node):
        return None
    contents = contents_of(node, LABEL_NODES)
    has_links = any(part.role is Role.LINK for part in contents.nodes)
    if contents.controls or has_links or not contents.is_complete or len(contents.text) > _LABEL_LENGTH:
        return None
    return contents.text


def _as_clickable(node: Node) -> Element | None:
    """Frameworks listen for clicks on a whole page, which does not make that a button."""
    if not node.has(State.CLICKABLE) or (text := _short_text(node)) is None:
        return None
    name = node.name or text or node.description
    return Element("button", name, node.rect, node.id, hints_of(node, name))


def _without_control(near: Sequence[Node]) -> Element:
    """Describes a node that is neither a control nor a part of one."""
    node = near[0]
    if any(part.role is Role.FILE_PANE for part in near[:2]) and node.role is not Role.LIST:
        return blank(node, is_item=True)  # Thunar's icons are not exposed, but files are all there is
    if any(part.role is Role.CANVAS for part in near) or node.paints_itself:
        raise NothingExposedError
    if node.in_web and node.role is not Role.PAGE:
        return _page_text(near)
    return describe(node) if node.role in _NAMED else blank(node)


def _page_text(near: Sequence[Node]) -> Element:
    """A script may make any text or picture act, so its words count."""
    node = near[0]
    is_inline = node.role in (Role.TEXT, Role.IMAGE)
    if is_inline and len(near) > 1 and (text := _short_text(near[1])):
        node = near[1]
    elif is_inline:
        text = node.name or node.text(LONGEST_NAME) or node.description
        if not text and node.role is Role.IMAGE:
            raise NothingExposedError
    elif (text := _short_text(node)) is not None:
        text = text or node.name or node.description
    else:
        text = node.text(LONGEST_NAME).replace(CHILD_MARK, " ")
    name = " ".join(text.split())[:LONGEST_NAME]
    return Element("other", name, node.rect, node.id, hints_of(node, name))
