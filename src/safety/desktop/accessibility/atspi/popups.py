"""The node at a point of a popup that its program does not list among its windows."""

from safety.desktop.atspi.applications import Application
from safety.desktop.atspi.bus import Node
from safety.desktop.atspi.matching import windows_of
from safety.desktop.atspi.menus import items_of, open_menus
from safety.desktop.atspi.pointing import by_extents
from safety.desktop.atspi.scene import Scene, Units
from safety.desktop.atspi.tree import EXTENTS, NothingExposedError, Tree
from safety.desktop.atspi.vocabulary import MENU_ITEMS, Kind, State
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect

_SHADOW = 40


def node_in_popup(
    tree: Tree, application: Application, window: Window, point: Point, units: Units
) -> tuple[Scene, Node]:
    """Never a control of the window below: what is found must lie in the popup and fill its width."""
    tops = sorted(windows_of(tree, application), key=lambda top: not tree.has(top, State.ACTIVE))
    for top in tops:
        scene = Scene(tree, application, window, top, units)
        if node := _in_menus(scene, point) or (application.is_browser and _in_browser(scene, point)):
            return scene, node
    raise NothingExposedError


def _fits(scene: Scene, rect: Rect) -> bool:
    popup = scene.window.rect
    slack = 2 * _SHADOW * scene.units.scale
    return popup is not None and rect.shared_area(popup) >= 0.8 * rect.area > 0 and rect.width + slack >= popup.width


def _in_menus(scene: Scene, point: Point) -> Node | None:
    tree = scene.tree
    for menu in reversed(open_menus(scene)):
        items = items_of(tree, menu)
        tree.load([menu, *items], EXTENTS)
        rects = {item: scene.rect(item) for item in items}
        if any(_fits(scene, rect) for rect in rects.values()):
            if item := next((item for item, rect in rects.items() if rect.contains(point)), None):
                return item
            # A separator or a heading, unless these are the items of another menu that the popup overlaps.
            if gap := next((child for child in tree.children(menu) if scene.rect(child).contains(point)), None):
                return gap if _fits(scene, scene.rect(gap)) else None
    for node in reversed(tree.showing(list(scene.application.lately_shown))):
        if tree.kind(node) == Kind.LIST and _fits(scene, scene.rect(node)) and scene.rect(node).contains(point):
            return by_extents(scene, node, point)
    return None


def _in_browser(scene: Scene, point: Point) -> Node | None:
    tree = scene.tree
    for layer in reversed(tree.showing(tree.children(scene.top))):
        rect = scene.rect(layer)
        if _fits(scene, rect) and rect.contains(point) and tree.kind(layer) != Kind.MENU:
            return by_extents(scene, layer, point)
    items = tree.search(scene.top, [State.SHOWING], MENU_ITEMS - {Kind.MENU})
    tree.load(items, EXTENTS)
    there = [item for item in items if scene.rect(item).contains(point) and _fits(scene, scene.rect(item))]
    return there[0] if len(there) == 1 else None
