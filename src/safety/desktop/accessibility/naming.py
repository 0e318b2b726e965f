"""What a person would call a node, and the `Element` that describes it to the policy."""

import re

from safety.desktop import elements
from safety.desktop.accessibility.contents import contents_of
from safety.desktop.accessibility.node import FIELDS, LONGEST_NAME, LONGEST_TEXT, Node, Role, State
from safety.desktop.elements import Element
from safety.desktop.program_kinds import is_kind

LABEL_NODES = 24
TYPING_ROLES = ("text_field", "password_field", "terminal")
_ELEMENT_ROLES: dict[Role, elements.Role] = {
    Role.BUTTON: "button",
    Role.CHECKBOX: "checkbox",
    Role.RADIO: "checkbox",
    Role.MENU_ITEM: "menu_item",
    Role.LINK: "link",
    Role.TAB: "tab",
    Role.TERMINAL: "terminal",
}


def describe(node: Node) -> Element:
    node.tree.prefetch([node], "states", "name", "rect", "description")
    role = _element_role(node)
    is_field = role in TYPING_ROLES or node.role in FIELDS
    name = field_name(node) if is_field else name_of(node)
    is_listed = role == "other" and is_item(node)
    return Element(
        role,
        name[:LONGEST_NAME],
        node.rect,
        node.id,
        "run dialog" if role == "text_field" and node.has(State.RUNS_COMMANDS) else hints_of(node, name),
        is_multiline=role == "text_field" and node.has(State.MULTILINE),
        opens_menu=not is_field and (node.role is Role.COMBO_BOX or node.has(State.HAS_MENU)),
        is_item=is_listed,
        closes_window=node.has(State.CLOSES_WINDOW),
        is_place=is_listed and is_kind(node.tree.window, "file_manager") and node.has(State.IN_SIDE_BAR),
        path=node.path if is_listed else None,
    )


def blank(node: Node, *, is_item: bool = False) -> Element:
    """An element without a name, for what is no control."""
    return Element("other", "", node.rect, node.id, is_item=is_item, is_sheet=node.has(State.EDITABLE_SHEET))


def is_item(node: Node) -> bool:
    """A page's lists and tables are mostly layout, so only what can be selected counts there."""
    return node.role is Role.ITEM and (not node.in_web or node.has(State.SELECTABLE))


def takes_text(node: Node) -> bool:
    return node.has(State.EDITABLE) and node.role not in (Role.LIST, Role.ITEM, Role.SPREADSHEET)


def name_of(node: Node) -> str:
    """The name of anything but a field.

    It leaves out the text of a frame or a field inside it or its label: that may be a blocked site's, or a password.
    """
    if node.name:
        return _without_field_values(node) if node.in_web else node.name
    if node.in_web and _holds_frame(node):
        return node.description
    if name := _label(node) or contents_of(node, LABEL_NODES).text or node.description:
        return name
    # GTK's tool bars put the tooltip on a wrapper.
    parent = node.parent
    return parent.description if parent and parent.rect == node.rect else ""


def _holds_frame(node: Node) -> bool:
    inside = (part for holder in (node, *node.labels) for part in contents_of(holder, LABEL_NODES).nodes)
    return any(part.role is Role.PAGE for part in inside)


def _without_field_values(node: Node) -> str:
    """A browser names a row or a choice after all that it shows, the text in its fields too."""
    name = node.name
    holders = (node,) if is_item(node) else node.labels if node.role in (Role.CHECKBOX, Role.RADIO) else ()
    for field in (one for holder in holders for one in holder.find({Role.FIELD}, None).nodes):
        if not field.has(State.PASSWORD) and (value := " ".join(field.text(LONGEST_TEXT).split())):
            name = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "", name)
    return " ".join(name.split())


def hints_of(node: Node, name: str) -> str:
    hints = dict.fromkeys((node.placeholder, node.description, *node.identifiers))
    return " ".join(hint[:LONGEST_NAME] for hint in hints if hint and hint != name)


def _element_role(node: Node) -> elements.Role:
    if node.has(State.PASSWORD):
        return "password_field"
    if node.role is Role.BUTTON and node.has(State.SWITCH):
        return "checkbox"
    if node.role in _ELEMENT_ROLES:
        return _ELEMENT_ROLES[node.role]
    if takes_text(node):
        return "text_field"
    return "button" if node.role is Role.COMBO_BOX else "other"


def field_name(node: Node) -> str:
    """Never what the field holds."""
    name = node.name
    if name and not node.has(State.PASSWORD) and node.is_named_after_content:
        name = ""
    return name or _label(node) or node.placeholder or node.description


def _label(node: Node) -> str:
    return " ".join(contents_of(label, LABEL_NODES).text for label in node.labels if label is not node).strip()
