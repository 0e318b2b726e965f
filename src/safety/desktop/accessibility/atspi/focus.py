"""The node that has the keyboard's focus."""

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query
from safety.desktop.accessibility.atspi.constants import (
    DIALOGS,
    FIELDS,
    ITEMS,
    LISTS,
    MENU_ITEMS,
    PRESSABLE,
    Kind,
    State,
)
from safety.desktop.accessibility.atspi.renderer import await_page
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import KIND, PREFIX, Tree, UnsettledError, as_ref
from safety.desktop.elements import NothingExposedError

_NEVER_HOLD_THE_FOCUS = MENU_ITEMS | {Kind.MENU_BAR, Kind.STATUS_BAR, Kind.LABEL, Kind.PUSH_BUTTON}


def selected_child(index: int) -> Query:
    return Query(PREFIX + "Selection", "GetSelectedChild", "i", (index,))


def focused_node(toplevel: Toplevel) -> ObjectRef:
    return _in_browser(toplevel) if toplevel.is_browser else _in_widgets(toplevel)


def current_item(toplevel: Toplevel, node: ObjectRef) -> ObjectRef:
    """Lists and tab bars keep the focus for themselves."""
    tree = toplevel.tree
    if tree.kind(node) not in LISTS | {Kind.PAGE_TAB_LIST} or not tree.offers(node, "Selection"):
        return node
    if toplevel.toolkit == "office" and tree.kind(node) == Kind.TABLE:
        return node  # a sheet has more cells than AT-SPI can number
    return as_ref(tree.get(node, selected_child(0))) or node


def _in_widgets(toplevel: Toplevel) -> ObjectRef:
    tree = toplevel.tree
    last = toplevel.application.last_focus
    if toplevel.top in last:
        tree.load(last, KIND)
        if all(tree.get(node, KIND) is not None for node in last) and _has_focus(tree, last[0]):
            tree.restore_lineage(last)
            return last[0]
    found = None
    for level in tree.levels(toplevel.top, lambda node: tree.kind(node) not in _NEVER_HOLD_THE_FOCUS):
        for node in level:
            if _has_focus(tree, node):
                # Containers claim the focus along with what is in them.
                if tree.kind(node) in (PRESSABLE | FIELDS | LISTS | {Kind.PARAGRAPH}) - {Kind.COMBO_BOX}:
                    toplevel.application.last_focus = tree.lineage(node)
                    return node
                found = node
    if found is None and not tree.has(toplevel.top, State.ACTIVE):
        raise UnsettledError
    if found is None:
        raise NothingExposedError
    if not tree.has_virtual_children(found) and not tree.children(found):
        toplevel.application.last_focus = tree.lineage(found)
    return found


def _has_focus(tree: Tree, node: ObjectRef) -> bool:
    if not (tree.has(node, State.FOCUSED) and tree.has(node, State.SHOWING)):
        return False
    # Qt says so of the current tab wherever the focus is.
    return tree.kind(node) != Kind.PAGE_TAB


def _in_browser(toplevel: Toplevel) -> ObjectRef:
    tree = toplevel.tree
    if not tree.children(toplevel.top):
        raise UnsettledError
    claimants = tree.search(toplevel.top, [State.FOCUSED])
    node = _innermost_of(toplevel, claimants)
    if toplevel.toolkit == "chromium" and toplevel.page and toplevel.page in toplevel.lineage(node):
        await_page(toplevel, toplevel.page, node)
        if Tree(tree.bus, tree.deadline).search(toplevel.top, [State.FOCUSED]) != claimants:
            raise UnsettledError
    return node


def _innermost_of(toplevel: Toplevel, focused: list[ObjectRef]) -> ObjectRef:
    tree = toplevel.tree
    tree.load(focused, KIND)
    if len(focused) > 1:
        lineages = {node: toplevel.lineage(node) for node in focused}
        focused = [node for node in focused if not any(node in lineage[1:] for lineage in lineages.values())]
        # The page keeps its own focus while the browser has taken the keys.
        own = [node for node in focused if not toplevel.is_web(lineages[node])]
        focused = own or focused
        for kinds in (MENU_ITEMS | ITEMS, DIALOGS):
            if len(focused) > 1:
                focused = [
                    node for node in focused if any(tree.kind(part) in kinds for part in lineages[node])
                ] or focused
        if len(focused) > 1:
            focused = [node for node in focused if tree.kind(node) != Kind.DOCUMENT_WEB]
    if len(focused) != 1:
        raise UnsettledError
    return focused[0]
