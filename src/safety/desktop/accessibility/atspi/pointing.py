"""The innermost node at a point."""

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import (
    BUTTONS,
    CHECKS,
    CONTROLS,
    MENU_ITEMS,
    PRESSABLE,
    Kind,
    Relation,
    State,
)
from safety.desktop.accessibility.atspi.renderer import as_rendered
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import (
    CHILDREN,
    EXTENTS,
    KIND,
    STATES,
    Tree,
    UnsettledError,
    as_ref,
    hit_test,
)
from safety.desktop.elements import NothingExposedError
from safety.geometry import Point

_SETTLED_WITH_S_LEFT = 0.25
_GTK_CELL_GAP = 3  # around each cell, where a click still reaches it
_WITHOUT_PARTS = BUTTONS | MENU_ITEMS | {Kind.TABLE_CELL}


def node_at(toplevel: Toplevel, point: Point) -> ObjectRef:
    return _in_browser(toplevel, point) if toplevel.is_browser else by_extents(toplevel, toplevel.top, point)


def by_extents(toplevel: Toplevel, node: ObjectRef, point: Point) -> ObjectRef:
    """GTK's and Qt's own hit tests stop at containers, and of two widgets that overlap they take the lower."""
    tree = toplevel.tree
    if tree.has_virtual_children(node):
        cell = as_ref(tree.get(node, hit_test(toplevel.point_for(node, point))))
        if cell is None or cell == node:
            return node
        gap = round(_GTK_CELL_GAP * toplevel.units.scale) if toplevel.toolkit == "gtk" else 0
        if not toplevel.rect(cell).grown(gap).contains(point):
            raise NothingExposedError
        return by_extents(toplevel, cell, point) if _has_parts(toplevel, cell) else cell
    children = tree.children(node)
    tree.load(children, EXTENTS)
    if tree.kind(node) == Kind.PAGE_TAB_LIST:
        # GTK hangs each page below its tab.
        tree.load(children, CHILDREN)
        children = children + [page for tab in children for page in tree.children(tab)]
        tree.load(children, EXTENTS)
    there = [child for child in children if toplevel.rect(child).contains(point)]
    tree.load(there, STATES, KIND)
    there = tree.showing(there)
    if len(there) > 1:
        there = [child for child in there if tree.related(child, Relation.POPUP_FOR)] or there
    found = [by_extents(toplevel, child, point) if _has_parts(toplevel, child) else child for child in there]
    return _uppermost(toplevel, node, list(dict.fromkeys(found))) if found else node


def _has_parts(toplevel: Toplevel, node: ObjectRef) -> bool:
    return toplevel.tree.kind(node) not in _WITHOUT_PARTS or toplevel.is_whole_menu(node)


def _uppermost(toplevel: Toplevel, parent: ObjectRef, found: list[ObjectRef]) -> ObjectRef:
    """Later siblings are drawn later as a rule, but that is not relied on to rule out a button."""
    if len(found) == 1:
        return found[0]
    tree = toplevel.tree
    kinds = {node: {tree.kind(part) for part in tree.lineage(node, until=parent)[:-1]} for node in found}
    controls = [node for node in found if kinds[node] & CONTROLS]
    if any(kinds[node] & PRESSABLE for node in controls[:-1]):
        raise NothingExposedError
    return (controls or [max(found, key=lambda node: len(tree.lineage(node, until=parent)))])[-1]


def _in_browser(toplevel: Toplevel, point: Point) -> ObjectRef:
    tree = toplevel.tree
    if not (layers := tree.children(toplevel.top)):
        raise UnsettledError
    start = toplevel.top
    if toplevel.toolkit == "chromium":
        # Dialogs and bubbles follow the window's content, and its hit test looks through them.
        start = next((layer for layer in tree.showing(layers[:0:-1]) if toplevel.rect(layer).contains(point)), start)
    node = _innermost(toplevel, start, point)
    lineage = toplevel.lineage(node)
    may_misplace = toplevel.window.is_wayland or toplevel.units.scale != 1
    if toplevel.toolkit == "gecko" and may_misplace and not toplevel.rect(node).grown(4).contains(point):
        raise NothingExposedError  # this version counts in other units
    documents = [part for part in lineage if tree.kind(part) == Kind.DOCUMENT_WEB]
    if documents and toplevel.toolkit == "chromium":
        _require_page_in_window(toplevel, documents[-1])
        node = as_rendered(toplevel, documents[-1], point)
        if node == documents[-1] and (found := _missed_by_hit_test(toplevel, node, point)) != node:
            if tree.seconds_left() > _SETTLED_WITH_S_LEFT or not any(map(toplevel.is_control, toplevel.lineage(found))):
                raise UnsettledError
            node = found
        if tree.kind(node) == Kind.DATE_EDITOR:
            # Its hit test stops at a date or time field, and never names the day or the hour inside.
            return by_extents(toplevel, node, point)
        if not toplevel.is_control(node):
            node = _with_hidden_label(toplevel, node, point) or node
        lineage = toplevel.lineage(node)
    if any(map(toplevel.is_control, lineage)) and (documents or not toplevel.is_whole_menu(node)):
        return node
    if any(_is_being_built(tree, document) for document in documents):
        raise UnsettledError  # a button may be painted there already
    if not documents and toplevel.toolkit == "chromium":
        # Its hit test misses the buttons of its title bar, and the rows of a menu that hold buttons.
        found = by_extents(toplevel, start, point)
        if any(map(toplevel.is_control, found_lineage := toplevel.lineage(found))) and not toplevel.is_web(
            found_lineage
        ):
            return found
    # A browser that has not yet worked out what is where answers with a container.
    if any(map(toplevel.is_control, tree.lineage(by_extents(toplevel, node, point), until=node))):
        raise UnsettledError
    return node


def _require_page_in_window(toplevel: Toplevel, page: ObjectRef) -> None:
    """On Wayland a page that seems to stick out is drawn at another scale than its monitor's."""
    window = toplevel.window
    rect = toplevel.rect(page)
    if window.is_wayland and window.rect and rect.within(window.rect.grown(4)) != rect:
        raise NothingExposedError


def _missed_by_hit_test(toplevel: Toplevel, document: ObjectRef, point: Point) -> ObjectRef:
    """Chromium's hit test finds neither a switch nor a file field's button, and nothing while the page is busy."""
    tree = toplevel.tree
    # Searched for, since a control that is placed freely may lie outside its parents.
    tree.load(controls := tree.search(document, [State.SHOWING], BUTTONS | CHECKS), EXTENTS)
    there = [control for control in controls if toplevel.rect(control).contains(point)]
    return there[-1] if there else by_extents(toplevel, document, point)


def _is_being_built(tree: Tree, document: ObjectRef) -> bool:
    """Firefox calls such a page stale. Chromium gives it neither an address nor children."""
    return tree.has(document, State.STALE) or not (tree.address(document) or tree.children(document))


def _innermost(toplevel: Toplevel, start: ObjectRef, point: Point) -> ObjectRef:
    if (node := as_ref(toplevel.tree.get(start, hit_test(toplevel.point_for_browser(point))))) is None:
        raise UnsettledError
    return node


def _with_hidden_label(toplevel: Toplevel, holder: ObjectRef, point: Point) -> ObjectRef | None:
    """Chromium leaves out the label of a tick box, so a point on it is in a gap between the holder's children."""
    tree = toplevel.tree
    tree.load(children := tree.children(holder), KIND)
    if not any(tree.kind(child) in CHECKS for child in children):
        return None
    tree.load(children, EXTENTS)
    rects = {child: toplevel.rect(child) for child in children}
    row = [child for child, rect in rects.items() if abs(rect.centre.y - point.y) <= rect.height]
    before = [child for child in row if rects[child].left <= point.x]
    after = [child for child in row if child not in before]
    above = [child for child, rect in rects.items() if rect.top <= point.y]  # a long label goes on in the next lines
    neighbours = (*before[-1:], *after[:1], *above[-1:])
    return next((child for child in neighbours if tree.kind(child) in CHECKS), None)
