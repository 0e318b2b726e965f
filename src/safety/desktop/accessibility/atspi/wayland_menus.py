"""Where a Wayland program's menu is. The program can only say where it wished it, or counts from the menu's corner."""

from collections.abc import Callable, Sequence

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import MENUS
from safety.desktop.accessibility.atspi.tree import EXTENTS, Tree
from safety.geometry import Point, Rect

NOWHERE = Point(-100_000, -100_000)
_MOST_PADDING = 32  # on both sides together, in the program's units


def shift_for(
    tree: Tree, lineage: list[ObjectRef], popups: Sequence[Rect], to_pixels: Callable[[Rect], Rect]
) -> Point | None:
    """How far the first node of a lineage is from where it says, in pixels. None if it is in no menu.

    A menu lies in the middle of the one popup that has its size. Without such a popup it is `NOWHERE`.
    """
    menu = next((node for node in lineage[1:] if tree.kind(node) in MENUS), None)
    if menu is None:
        return None
    items = tree.showing(tree.children(menu))
    tree.load([menu, *items], EXTENTS)
    shown = [rect for item in items if (rect := tree.extents(item)).area > 0]
    most_padding = to_pixels(Rect(0, 0, _MOST_PADDING, 0)).width
    # GTK's menu is the item that opens it, so there the items have to stand for it.
    for extents in (tree.extents(menu), *([Rect.around(shown)] if shown else [])):
        area = to_pixels(extents)
        fitting = [popup for popup in popups if _is_padded(area, popup, most_padding)]
        if len(fitting) == 1:
            return Point(fitting[0].centre.x - area.centre.x, fitting[0].centre.y - area.centre.y)
    return NOWHERE


def _is_padded(area: Rect, popup: Rect, most_padding: int) -> bool:
    return all(-2 <= padding <= most_padding for padding in (popup.width - area.width, popup.height - area.height))
