"""Gets answers from Chromium's page itself, where the browser would give them from a copy that trails it."""

import time

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import Kind
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import EXTENTS, UnsettledError, as_ref, hit_test
from safety.geometry import Point

_OUTSIDE_ANY_PAGE = Point(-30000, -30000)
_BLANK_PAGE_SECONDS = 0.06
_FIRST_PAUSE = 0.0005
_LONGEST_PAUSE = 0.01
_PARTS_TO_TRY = 8


def as_rendered(toplevel: Toplevel, document: ObjectRef, point: Point) -> ObjectRef:
    """Chromium answers at once, by guess or with its last result if that covers the point, and then asks the page.

    A point outside the page makes the document the last result. What replaces that is the page's own, fresh answer.
    """
    tree = toplevel.tree
    there = (document, hit_test(toplevel.point_for_browser(point)))
    outside = (document, hit_test(_OUTSIDE_ANY_PAGE))
    pause = _FIRST_PAUSE
    while as_ref(tree.bus.ask([there, outside], tree.deadline)[0]) != document:
        time.sleep(pause := min(pause * 1.5, _LONGEST_PAUSE))
    give_up_at = time.monotonic() + _BLANK_PAGE_SECONDS
    pause = _FIRST_PAUSE
    while (node := as_ref(tree.bus.ask([there], tree.deadline)[0])) == document and time.monotonic() < give_up_at:
        time.sleep(pause := min(pause * 1.5, _LONGEST_PAUSE))
    if node is None:
        raise UnsettledError
    return node


def await_page(toplevel: Toplevel, page: ObjectRef, focus: ObjectRef) -> None:
    """A page answers a hit test only when its scripts have done with the keys and clicks that came before."""
    tree = toplevel.tree
    view = toplevel.rect(page)
    # The options of a drop-down list lie in a window of their own, where no hit test of the page finds them.
    is_option = any(tree.kind(node) == Kind.COMBO_BOX for node in toplevel.lineage(focus)[1:])
    if focus != page and not is_option and (seen := toplevel.rect(focus).within(view)).area:
        if as_rendered(toplevel, page, seen.centre) == page:
            raise UnsettledError
        return
    tree.load(parts := tree.children(page)[:_PARTS_TO_TRY], EXTENTS)
    if shown := [rect for part in parts if (rect := toplevel.rect(part).within(view)).area]:
        as_rendered(toplevel, page, shown[0].centre)
