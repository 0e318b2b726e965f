"""Has a program bring one of its controls into sight."""

from collections.abc import Callable

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.constants import Kind, State
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import KIND, PREFIX, STATES, Tree
from safety.geometry import Rect

_ON_SCREEN = 0
_VALUE = PREFIX + "Value"
_LEAST = property_of(_VALUE, "MinimumValue")
_MOST = property_of(_VALUE, "MaximumValue")
_CURRENT = property_of(_VALUE, "CurrentValue")
_MOST_PAGES = 200


def scroll_into_view(toplevel: Toplevel, node: ObjectRef, may_go_on: Callable[[], bool]) -> bool:
    """False where the program offers no way. `may_go_on` is asked before each move."""
    tree = toplevel.tree
    if toplevel.is_browser and toplevel.window.rect:
        # To the middle, where no fixed header or footer lies over it.
        point = (tree.extents(node).left, toplevel.point_for_browser(toplevel.window.rect.centre).y)
        scroll = Query(PREFIX + "Component", "ScrollToPoint", "uii", (_ON_SCREEN, *point))
        return may_go_on() and bool(tree.get(node, scroll))
    if toplevel.toolkit == "office" and tree.kind(node) == Kind.TABLE_CELL:
        return False
    for holder in tree.lineage(node)[1:]:
        if bar := _vertical_bar_in(tree, holder):
            return _page_through(tree, bar, tree.extents(holder), node, may_go_on)
    return False


def _vertical_bar_in(tree: Tree, holder: ObjectRef) -> ObjectRef | None:
    if tree.kind(holder) not in (Kind.SCROLL_PANE, Kind.DIRECTORY_PANE):
        return None
    tree.load(children := tree.children(holder), KIND, STATES)
    return next((one for one in children if tree.kind(one) == Kind.SCROLL_BAR and tree.has(one, State.VERTICAL)), None)


def _page_through(tree: Tree, bar: ObjectRef, area: Rect, node: ObjectRef, may_go_on: Callable[[], bool]) -> bool:
    """GTK gives no place for what is out of sight, so the bar is moved from its start until the node has one."""

    def move_to(value: float) -> bool:
        if not may_go_on():
            return False
        _set(tree, bar, value)
        return True

    step = area.height / 2
    tree.load([bar], _LEAST, _MOST, _CURRENT)
    least, most, current = (tree.get(bar, query) or 0 for query in (_LEAST, _MOST, _CURRENT))
    for page in range(min(int((most - least) / max(step, 1)) + 2, _MOST_PAGES)):
        if not move_to(least + page * step):
            return False
        if area.contains(Tree(tree.bus, tree.deadline).extents(node).centre):
            return move_to(least + (page + bool(page) / 2) * step)  # or it would lie at the very edge
    move_to(current)
    return False


def _set(tree: Tree, bar: ObjectRef, value: float) -> None:
    query = Query("org.freedesktop.DBus.Properties", "Set", "ssv", (_VALUE, "CurrentValue", ("d", float(value))))
    tree.bus.ask([(bar, query)], tree.deadline)
