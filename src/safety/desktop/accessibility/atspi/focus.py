"""The node that has the keyboard's focus."""

from safety.desktop.atspi.bus import Node, Query, property_of
from safety.desktop.atspi.renderer import await_page
from safety.desktop.atspi.scene import Scene
from safety.desktop.atspi.tree import KIND, PREFIX, NothingExposedError, Tree, UnsettledError, as_node
from safety.desktop.atspi.vocabulary import DIALOGS, FIELDS, ITEMS, LISTS, MENU_ITEMS, PRESSABLE, Kind, State

SELECTED_COUNT = property_of(PREFIX + "Selection", "NSelectedChildren")
_NEVER_HOLD_THE_FOCUS = MENU_ITEMS | {Kind.MENU_BAR, Kind.STATUS_BAR, Kind.LABEL, Kind.PUSH_BUTTON}


def selected_child(index: int) -> Query:
    return Query(PREFIX + "Selection", "GetSelectedChild", "i", (index,))


def focused_node(scene: Scene) -> Node:
    return _in_browser(scene) if scene.is_browser else _in_widgets(scene)


def current_item(scene: Scene, node: Node) -> Node:
    """Lists and tab bars keep the focus for themselves."""
    tree = scene.tree
    if tree.kind(node) not in LISTS | {Kind.PAGE_TAB_LIST} or not tree.offers(node, "Selection"):
        return node
    if scene.toolkit == "office" and tree.kind(node) == Kind.TABLE:
        return node  # a sheet has more cells than AT-SPI can number
    return as_node(tree.get(node, selected_child(0))) or node


def _in_widgets(scene: Scene) -> Node:
    tree = scene.tree
    last = scene.application.last_focus
    if scene.top in last:
        tree.load(last, KIND)
        if all(tree.get(node, KIND) is not None for node in last) and _has_focus(tree, last[0]):
            tree.retrace(last)
            return last[0]
    found = None
    for level in tree.levels(scene.top, lambda node: tree.kind(node) not in _NEVER_HOLD_THE_FOCUS):
        for node in level:
            if _has_focus(tree, node):
                # Containers claim the focus along with what is in them.
                if tree.kind(node) in (PRESSABLE | FIELDS | LISTS | {Kind.PARAGRAPH}) - {Kind.COMBO_BOX}:
                    scene.application.last_focus = tree.lineage(node)
                    return node
                found = node
    if found is None and not tree.has(scene.top, State.ACTIVE):
        raise UnsettledError
    if found is None:
        raise NothingExposedError
    if not tree.is_endless(found) and not tree.children(found):
        scene.application.last_focus = tree.lineage(found)
    return found


def _has_focus(tree: Tree, node: Node) -> bool:
    if not (tree.has(node, State.FOCUSED) and tree.has(node, State.SHOWING)):
        return False
    # Qt says so of the current tab wherever the focus is.
    return tree.kind(node) != Kind.PAGE_TAB


def _in_browser(scene: Scene) -> Node:
    tree = scene.tree
    if not tree.children(scene.top):
        raise UnsettledError
    claimants = tree.search(scene.top, [State.FOCUSED])
    node = _innermost_of(scene, claimants)
    if scene.toolkit == "chromium" and scene.page and scene.page in scene.lineage(node):
        await_page(scene, scene.page, node)
        if Tree(tree.bus, tree.deadline).search(scene.top, [State.FOCUSED]) != claimants:
            raise UnsettledError
    return node


def _innermost_of(scene: Scene, focused: list[Node]) -> Node:
    tree = scene.tree
    tree.load(focused, KIND)
    if len(focused) > 1:
        lines = {node: scene.lineage(node) for node in focused}
        focused = [node for node in focused if not any(node in line[1:] for line in lines.values())]
        # The page keeps its own focus while the browser has taken the keys.
        own = [node for node in focused if not scene.is_web(lines[node])]
        focused = own or focused
        for kinds in (MENU_ITEMS | ITEMS, DIALOGS):
            if len(focused) > 1:
                focused = [node for node in focused if any(tree.kind(part) in kinds for part in lines[node])] or focused
        if len(focused) > 1:
            focused = [node for node in focused if tree.kind(node) != Kind.DOCUMENT_WEB]
    if len(focused) != 1:
        raise UnsettledError
    return focused[0]
