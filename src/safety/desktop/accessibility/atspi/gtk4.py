"""The control at a point in a GTK 4 window, which gives places only from its own corner."""

from dataclasses import replace

from safety.desktop.accessibility.atspi.applications import Application
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import CONTROLS, FIELDS, MENU_ITEMS, Kind
from safety.desktop.accessibility.atspi.matching import wayland_units_of, windows_of
from safety.desktop.accessibility.atspi.toplevel import Toplevel, Units
from safety.desktop.accessibility.atspi.tree import CHILDREN, EXTENTS, KIND, Tree, as_ref, hit_test
from safety.desktop.accessibility.node import DEEPEST
from safety.desktop.elements import NothingExposedError
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect

_WIDEST_BORDER = 8  # which GTK draws in place of a shadow
_WIDEST_PADDING = 32  # a widget's extents leave it out
_INTO_THE_PADDING = 3
_LEVELS_IN_A_CONTROL = 4


def units_of(extents: Rect, body: Rect) -> Units | None:
    """How a window counts that gives these extents. None unless they fill `body` but for an even border."""
    for scale in (1, 2, 3):
        across = (body.width - extents.width * scale) / 2
        down = (body.height - extents.height * scale) / 2
        if across == down and 0 <= across <= _WIDEST_BORDER * scale:
            return Units(scale, (body.left + across, body.top + down))
    return None


def toplevel_of(tree: Tree, application: Application, window: Window) -> Toplevel:
    """Size and title are all there is to tell windows by, so of two that are alike neither is read."""
    body = window.without_shadow or window.rect
    if body is None or window.is_menu or not window.is_placed:
        raise NothingExposedError
    tree.treat_as_gtk4(application.root.owner)
    title = " ".join(window.title.split())
    alike = [
        Toplevel(tree, application, window, top, units)
        for top in windows_of(tree, application)
        if (units := units_of(tree.extents(top), body)) and (not title or tree.name(top) == title)
    ]
    if len(alike) != 1:
        raise NothingExposedError
    return alike[0]


def control_at(toplevel: Toplevel, point: Point) -> ObjectRef:
    """Any widget can act on a click, and many have no role, so only a control or a file counts as read."""
    node = _hit(toplevel, point)
    if node is None:
        # The hit test names a widget only once somebody has listed it as a child.
        near = _widgets_near(toplevel, point)
        node = _hit(toplevel, point) or _field_around(toplevel, near, point) or _cell_at(toplevel, near, point)
    lineage = toplevel.lineage(node) if node else []
    if any(map(toplevel.is_control, lineage[:_LEVELS_IN_A_CONTROL])):
        return lineage[0]
    # No part of a file's cell acts by itself.
    cells = [part for part in lineage if toplevel.tree.kind(part) == Kind.TABLE_CELL]
    if cells and is_kind(toplevel.window, "file_manager"):
        return cells[0]
    raise NothingExposedError


def item_in_menu(tree: Tree, application: Application, popup: Window, point: Point) -> tuple[Toplevel, ObjectRef]:
    """The item at a point of a menu on Wayland. No hit test reaches it, but the menu has just the popup's size."""
    tree.treat_as_gtk4(application.root.owner)
    menus = [(top, menu) for top in windows_of(tree, application) for menu in _menus_in(tree, top)]
    tree.load([menu for _, menu in menus], EXTENTS)
    alike = [(top, menu, units) for top, menu in menus if (units := wayland_units_of(tree.extents(menu), popup))]
    if len(alike) != 1:
        raise NothingExposedError
    top, menu, units = alike[0]
    toplevel = Toplevel(tree, application, replace(popup, popups=()), top, units)
    parts = (node for level in tree.levels(menu, lambda node: tree.kind(node) not in CONTROLS) for node in level)
    tree.load(items := [node for node in parts if tree.kind(node) in MENU_ITEMS], EXTENTS)
    there = [item for item in items if toplevel.rect(item).contains(point)]
    if len(there) != 1:  # a submenu's page may lie in the same place
        raise NothingExposedError
    return toplevel, there[0]


def _menus_in(tree: Tree, top: ObjectRef) -> list[ObjectRef]:
    """The open ones. A menu can belong to a button, or to any other widget."""
    nodes = (node for level in tree.levels(top, lambda node: tree.kind(node) != Kind.LABEL) for node in level)
    return [node for node in nodes if tree.kind(node) == Kind.MENU]


def _hit(toplevel: Toplevel, point: Point) -> ObjectRef | None:
    """Not from the cache, since the answer changes when widgets are listed."""
    tree = toplevel.tree
    query = hit_test(toplevel.units.from_pixels(point), in_window=True)
    node = as_ref(tree.bus.ask([(toplevel.top, query)], tree.deadline)[0])
    tree.load(lineage := tree.lineage(node) if node else [], EXTENTS)
    # It also finds the parts of a popover that has closed, whose holder has no size.
    is_gone = any(tree.get(part, EXTENTS) and not tree.extents(part).area for part in lineage)
    return None if is_gone else node


def _cell_at(toplevel: Toplevel, near: list[ObjectRef], point: Point) -> ObjectRef | None:
    """Without a hit test nothing tells what is on top, so there must be no control in that place."""
    tree = toplevel.tree
    tree.load(there := [node for node in near if toplevel.rect(node).contains(point)], KIND)
    cells = [node for node in there if tree.kind(node) == Kind.TABLE_CELL]
    is_one_cell = cells and set(cells) <= set(tree.lineage(cells[-1]))  # Files has a cell within each cell
    return cells[-1] if is_one_cell and not any(map(toplevel.is_control, there)) else None


def _field_around(toplevel: Toplevel, near: list[ObjectRef], point: Point) -> ObjectRef | None:
    """The text in a one-line field is never named. A hit on the padding beside it proves that the field is on top."""
    tree = toplevel.tree
    there = [node for node in near if toplevel.rect(node).contains(point)]
    tree.load(there, KIND)
    for field in (node for node in there if tree.kind(node) in FIELDS):
        if _hit(toplevel, Point(toplevel.rect(field).left - _INTO_THE_PADDING, point.y)) == field:
            return field
    return None


def _widgets_near(toplevel: Toplevel, point: Point) -> list[ObjectRef]:
    tree = toplevel.tree
    padding = round(_WIDEST_PADDING * toplevel.units.scale)

    def is_near(node: ObjectRef) -> bool:
        if tree.get(node, EXTENTS) is None:
            return True  # a page of a stack
        return tree.extents(node).area > 0 and toplevel.rect(node).grown(padding).contains(point)

    found: list[ObjectRef] = []
    level = [toplevel.top]
    for _ in range(DEEPEST):
        tree.load(level, CHILDREN)
        children = [child for node in level for child in tree.children(node)]
        tree.load(children, EXTENTS)
        level = list(filter(is_near, children))
        if not level:
            break
        found += level
    return found
