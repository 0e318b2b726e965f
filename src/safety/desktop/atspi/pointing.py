"""The innermost node at a point."""

import time

from safety.desktop.atspi.bus import Node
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
from safety.desktop.atspi.vocabulary import BUTTONS, CONTROLS, MENU_ITEMS, PRESSABLE, Kind, Relation
from safety.geometry import Point

_OUTSIDE_ANY_PAGE = Point(-30000, -30000)
_BLANK_PAGE_SECONDS = 0.06
_WITHOUT_PARTS = BUTTONS | MENU_ITEMS | {Kind.TABLE_CELL}


def node_at(scene: Scene, point: Point) -> Node:
    if scene.application.toolkit == "gtk4":
        raise NothingExposedError  # it gives no places on the screen
    return _in_browser(scene, point) if scene.application.is_browser else by_extents(scene, scene.top, point)


def by_extents(scene: Scene, node: Node, point: Point) -> Node:
    """GTK's and Qt's own hit tests stop at containers, and of two widgets that overlap they take the lower."""
    tree = scene.tree
    if tree.is_endless(node):
        cell = as_node(tree.get(node, hit_test(scene.point_for(node, point))))
        if cell is None or cell == node:
            return node
        if not scene.rect(cell).contains(point):
            raise NothingExposedError
        return cell if tree.kind(cell) in _WITHOUT_PARTS else by_extents(scene, cell, point)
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
    found = [child if tree.kind(child) in _WITHOUT_PARTS else by_extents(scene, child, point) for child in there]
    return _uppermost(scene, node, list(dict.fromkeys(found))) if found else node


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
    if scene.application.toolkit == "chromium":
        # Dialogs and bubbles follow the window's content, and its hit test looks through them.
        start = next((layer for layer in tree.showing(layers[:0:-1]) if scene.rect(layer).contains(point)), start)
    node = _innermost(scene, start, point)
    line = scene.lineage(node)
    documents = [part for part in line if tree.kind(part) == Kind.DOCUMENT_WEB]
    if documents and scene.application.toolkit == "chromium":
        node = _as_rendered(scene, documents[-1], point)
        line = scene.lineage(node)
    if not any(tree.kind(part) in CONTROLS for part in line):
        # A browser that has not yet worked out what is where answers with a container.
        below = tree.lineage(by_extents(scene, node, point), until=node)
        if any(tree.kind(part) in CONTROLS for part in below):
            raise UnsettledError
    return node


def _innermost(scene: Scene, start: Node, point: Point) -> Node:
    query = hit_test(scene.units.from_pixels(point))
    if (node := as_node(scene.tree.get(start, query))) is None:
        raise UnsettledError
    return node


def _as_rendered(scene: Scene, document: Node, point: Point) -> Node:
    """Chromium answers at once, by guess or with its last result if that covers the point, and only then asks the page.

    A point outside the page makes the document the last result. What replaces that is the page's own, fresh answer.
    """
    tree = scene.tree
    there, outside = (document, hit_test(scene.units.from_pixels(point))), (document, hit_test(_OUTSIDE_ANY_PAGE))
    pause = 0.0005
    while as_node(tree.bus.ask([there, outside], tree.deadline)[0]) != document:
        time.sleep(pause := min(pause * 1.5, 0.01))
    patience, pause = time.monotonic() + _BLANK_PAGE_SECONDS, 0.0005
    while (node := as_node(tree.bus.ask([there], tree.deadline)[0])) == document and time.monotonic() < patience:
        time.sleep(pause := min(pause * 1.5, 0.01))
    if node is None:
        raise UnsettledError
    if node == document and by_extents(scene, document, point) != document:
        raise UnsettledError
    return node
