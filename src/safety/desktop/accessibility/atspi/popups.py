"""The node at a point of a popup that its program does not list among its windows."""

from safety.desktop.accessibility.atspi.applications import Application
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import MENU_ITEMS, Kind, State
from safety.desktop.accessibility.atspi.matching import windows_of
from safety.desktop.accessibility.atspi.menus import items_of, open_menus
from safety.desktop.accessibility.atspi.pointing import by_extents
from safety.desktop.accessibility.atspi.toplevel import Toplevel, Units
from safety.desktop.accessibility.atspi.tree import EXTENTS, Tree
from safety.desktop.elements import NothingExposedError
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect

_SHADOW = 40


def node_in_popup(
    tree: Tree, application: Application, window: Window, point: Point, units: Units
) -> tuple[Toplevel, ObjectRef]:
    """What is found must lie in the popup and fill its width, so it is never a control of the window below."""
    tops = sorted(windows_of(tree, application), key=lambda top: not tree.has(top, State.ACTIVE))
    for top in tops:
        toplevel = Toplevel(tree, application, window, top, units)
        node = _in_menus(toplevel, point)
        if not window.is_wayland:  # where only a menu's place can be worked out
            node = (
                node or _in_list(toplevel, point) or (_in_browser(toplevel, point) if application.is_browser else None)
            )
        if node:
            return toplevel, node
    raise NothingExposedError


def _fits(toplevel: Toplevel, rect: Rect) -> bool:
    popup = toplevel.window.rect
    slack = 2 * _SHADOW * toplevel.units.scale
    return popup is not None and rect.shared_area(popup) >= 0.8 * rect.area > 0 and rect.width + slack >= popup.width


def _in_menus(toplevel: Toplevel, point: Point) -> ObjectRef | None:
    tree = toplevel.tree
    for menu in reversed(open_menus(toplevel)):
        items = items_of(tree, menu)
        tree.load([menu, *items], EXTENTS)
        rects = {item: toplevel.rect(item) for item in items}
        if any(_fits(toplevel, rect) for rect in rects.values()):
            if item := next((item for item, rect in rects.items() if rect.contains(point)), None):
                return item
            # A separator or a heading, unless these are the items of another menu that the popup overlaps.
            if gap := next((child for child in tree.children(menu) if toplevel.rect(child).contains(point)), None):
                return gap if _fits(toplevel, toplevel.rect(gap)) else None
    return None


def _in_list(toplevel: Toplevel, point: Point) -> ObjectRef | None:
    tree = toplevel.tree
    for node in reversed(tree.showing(list(toplevel.application.recently_shown))):
        if (
            tree.kind(node) == Kind.LIST
            and _fits(toplevel, toplevel.rect(node))
            and toplevel.rect(node).contains(point)
        ):
            return by_extents(toplevel, node, point)
    return None


def _in_browser(toplevel: Toplevel, point: Point) -> ObjectRef | None:
    tree = toplevel.tree
    for layer in reversed(tree.showing(tree.children(toplevel.top))):
        rect = toplevel.rect(layer)
        if _fits(toplevel, rect) and rect.contains(point) and tree.kind(layer) != Kind.MENU:
            return by_extents(toplevel, layer, point)
    items = tree.search(toplevel.top, [State.SHOWING], MENU_ITEMS - {Kind.MENU})
    tree.load(items, EXTENTS)
    there = [item for item in items if toplevel.rect(item).contains(point) and _fits(toplevel, toplevel.rect(item))]
    return there[0] if len(there) == 1 else None
