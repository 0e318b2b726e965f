"""The control at a point in a GTK 4 window, which gives places only from its own corner."""

from safety.desktop.accessibility.atspi.applications import Application
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.matching import windows_of
from safety.desktop.accessibility.atspi.toplevel import Toplevel, Units
from safety.desktop.accessibility.atspi.tree import CHILDREN, EXTENTS, Tree, as_ref, hit_test
from safety.desktop.accessibility.node import DEEPEST
from safety.desktop.elements import NothingExposedError
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect

_WIDEST_BORDER = 8  # which GTK draws in place of a shadow
_WIDEST_PADDING = 32  # a widget's extents leave it out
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
    """Any widget can act on a click, and many have no role, so only a control counts as read."""
    _list_widgets_near(toplevel, point)
    query = hit_test(toplevel.units.from_pixels(point), in_window=True)
    node = as_ref(toplevel.tree.get(toplevel.top, query))
    if node is None or not any(map(toplevel.is_control, toplevel.lineage(node)[:_LEVELS_IN_A_CONTROL])):
        raise NothingExposedError
    return node


def _list_widgets_near(toplevel: Toplevel, point: Point) -> None:
    """The hit test names a widget only once somebody has listed it as a child."""
    tree = toplevel.tree
    padding = round(_WIDEST_PADDING * toplevel.units.scale)
    level = [toplevel.top]
    for _ in range(DEEPEST):
        tree.load(level, CHILDREN)
        children = [child for node in level for child in tree.children(node)]
        tree.load(children, EXTENTS)
        # The pages of a stack have no extents.
        level = [
            child
            for child in children
            if tree.get(child, EXTENTS) is None or toplevel.rect(child).grown(padding).contains(point)
        ]
        if not level:
            return
