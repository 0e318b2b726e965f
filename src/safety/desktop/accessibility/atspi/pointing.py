"""The innermost node at a point."""

from safety.desktop.atspi.bus import Node
from safety.desktop.atspi.renderer import as_rendered
from safety.desktop.atspi.scene import Scene
from safety.desktop.atspi.tree import (
    CHILDREN,
    EXTENTS,
    KIND,
    STATES,
    NothingExposedError,
    UnsettledError,
    as_node,
    hit_test,
)
from safety.desktop.atspi.vocabulary import BUTTONS, CHECKS, CONTROLS, MENU_ITEMS, PRESSABLE, Kind, Relation
from safety.geometry import Point

_SETTLED_WITH_S_LEFT = 0.25
_GTK_CELL_GAP = 3  # around each cell, where a click still reaches it
_WITHOUT_PARTS = BUTTONS | MENU_ITEMS | {Kind.TABLE_CELL}


def node_at(scene: Scene, point: Point) -> Node:
    if scene.toolkit == "gtk4":
        raise NothingExposedError  # it gives no places on the screen
    return _in_browser(scene, point) if scene.is_browser else by_extents(scene, scene.top, point)


def by_extents(scene: Scene, node: Node, point: Point) -> Node:
    """GTK's and Qt's own hit tests stop at containers, and of two widgets that overlap they take the lower."""
    tree = scene.tree
    if tree.is_endless(node):
        cell = as_node(tree.get(node, hit_test(scene.point_for(node, point))))
        if cell is None or cell == node:
            return node
        gap = round(_GTK_CELL_GAP * scene.units.scale) if scene.toolkit == "gtk" else 0
        if not scene.rect(cell).grown(gap).contains(point):
            raise NothingExposedError
        return by_extents(scene, cell, point) if _has_parts(scene, cell) else cell
    children = tree.children(node)
    tree.load(children, EXTENTS)
    if tree.kind(node) == Kind.PAGE_TAB_LIST:
        # GTK hangs each page below its tab.
        tree.load(children, CHILDREN)
        children = children + [page for tab in children for page in tree.children(tab)]
        tree.load(children, EXTENTS)
    there = [child for child in children if scene.rect(child).contains(point)]
    tree.load(there, STATES, KIND)
    there = tree.showing(there)
    if len(there) > 1:
        there = [child for child in there if tree.related(child, Relation.POPUP_FOR)] or there
    found = [by_extents(scene, child, point) if _has_parts(scene, child) else child for child in there]
    return _uppermost(scene, node, list(dict.fromkeys(found))) if found else node


def _has_parts(scene: Scene, node: Node) -> bool:
    return scene.tree.kind(node) not in _WITHOUT_PARTS or scene.is_whole_menu(node)


def _uppermost(scene: Scene, parent: Node, found: list[Node]) -> Node:
    """Later siblings are drawn later as a rule, but that is not relied on to rule out a button."""
    if len(found) == 1:
        return found[0]
    tree = scene.tree
    kinds = {node: {tree.kind(part) for part in tree.lineage(node, until=parent)[:-1]} for node in found}
    controls = [node for node in found if kinds[node] & CONTROLS]
    if any(kinds[node] & PRESSABLE for node in controls[:-1]):
        raise NothingExposedError
    return (controls or [max(found, key=lambda node: len(tree.lineage(node, until=parent)))])[-1]


def _in_browser(scene: Scene, point: Point) -> Node:
    tree = scene.tree
    if not (layers := tree.children(scene.top)):
        raise UnsettledError
    start = scene.top
    if scene.toolkit == "chromium":
        # Dialogs and bubbles follow the window's content, and its hit test looks through them.
        start = next((layer for layer in tree.showing(layers[:0:-1]) if scene.rect(layer).contains(point)), start)
    node = _innermost(scene, start, point)
    line = scene.lineage(node)
    if scene.toolkit == "gecko" and scene.units.scale != 1 and not scene.rect(node).grown(4).contains(point):
        raise NothingExposedError  # this version counts in other units
    documents = [part for part in line if tree.kind(part) == Kind.DOCUMENT_WEB]
    if documents and scene.toolkit == "chromium":
        node = as_rendered(scene, documents[-1], point)
        if node == documents[-1] and (found := by_extents(scene, node, point)) != node:
            # Its hit test never finds the button of a file field.
            if tree.seconds_left() > _SETTLED_WITH_S_LEFT or not any(map(scene.is_control, scene.lineage(found))):
                raise UnsettledError
            node = found
        if tree.kind(node) == Kind.DATE_EDITOR:
            # Its hit test stops at a date or time field, and never names the day or the hour inside.
            return by_extents(scene, node, point)
        if not scene.is_control(node):
            node = _with_hidden_label(scene, node, point) or node
        line = scene.lineage(node)
    if any(map(scene.is_control, line)) and (documents or not scene.is_whole_menu(node)):
        return node
    if not documents and scene.toolkit == "chromium":
        # Its hit test misses the buttons of its title bar, and the rows of a menu that hold buttons.
        found = by_extents(scene, start, point)
        if any(map(scene.is_control, found_line := scene.lineage(found))) and not scene.is_web(found_line):
            return found
    # A browser that has not yet worked out what is where answers with a container.
    if any(map(scene.is_control, tree.lineage(by_extents(scene, node, point), until=node))):
        raise UnsettledError
    return node


def _innermost(scene: Scene, start: Node, point: Point) -> Node:
    """Browsers take the point in pixels, whatever units they answer in."""
    if (node := as_node(scene.tree.get(start, hit_test(point)))) is None:
        raise UnsettledError
    return node


def _with_hidden_label(scene: Scene, holder: Node, point: Point) -> Node | None:
    """Chromium leaves out the label of a tick box, so a point on it is in a gap between the holder's children."""
    tree = scene.tree
    tree.load(children := tree.children(holder), KIND)
    if not any(tree.kind(child) in CHECKS for child in children):
        return None
    tree.load(children, EXTENTS)
    rects = {child: scene.rect(child) for child in children}
    row = [child for child, rect in rects.items() if abs(rect.centre.y - point.y) <= rect.height]
    before = [child for child in row if rects[child].left <= point.x]
    after = [child for child in row if child not in before]
    above = [child for child, rect in rects.items() if rect.top <= point.y]  # a long label goes on in the next lines
    neighbours = (*before[-1:], *after[:1], *above[-1:])
    return next((child for child in neighbours if tree.kind(child) in CHECKS), None)
