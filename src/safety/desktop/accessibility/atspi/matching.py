"""Finds the accessible window that is a given window of the desktop."""

import hashlib
import time

from safety.desktop.accessibility.atspi.applications import Application, Applications
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import State
from safety.desktop.accessibility.atspi.toplevel import Toplevel, Units
from safety.desktop.accessibility.atspi.tree import CHILDREN, EXTENTS, NAME, STATES, Tree, as_ref
from safety.desktop.elements import NothingExposedError
from safety.desktop.protocols import Window
from safety.geometry import Rect

_BORDER = 16
_TITLE_BAR = 64  # the most that a window manager adds, which GTK counts as part of the window
_LEAST_SCALE = 0.3
_OTHER_PROGRAMS_SECONDS = 0.04


def _is_framed_by(inner: Rect, outer: Rect, scale: float) -> bool:
    sides = (inner.left - outer.left, outer.right - inner.right, outer.bottom - inner.bottom)
    rounding = -2 * scale
    return all(rounding <= side <= _BORDER * scale for side in sides) and (
        rounding <= inner.top - outer.top <= _TITLE_BAR * scale
    )


def units_of(extents: Rect, actual: Rect, *, may_be_shifted: bool = False) -> Units | None:
    """How a program counts if it gives these extents for that window. None if they are another window's."""
    if extents.width <= 0 or extents.height <= 0:
        return None
    ratio = actual.width / extents.width
    for scale in (1, 2, 3, round(ratio * 20) / 20):
        if scale >= 0.5 and _is_framed_by(actual, Units(scale).to_pixels(extents), scale):
            return Units(scale)
    # Qt scales around the corner of each monitor, not of the whole screen.
    if may_be_shifted and ratio > 1.05 and abs(extents.height * ratio - actual.height) <= 2 * ratio:
        return Units(ratio, (actual.left - extents.left * ratio, actual.top - extents.top * ratio))
    return None


def wayland_units_of(extents: Rect, window: Window) -> Units | None:
    """The same for a Wayland program. It knows no place on the screen, so only the size can tell its windows apart."""
    if extents.width <= 0 or extents.height <= 0:
        return None
    for actual in filter(None, (window.rect, window.without_shadow)):
        scale = actual.width / extents.width
        if abs(round(scale) * extents.width - actual.width) <= 2 * scale:  # the rest is rounding
            scale = round(scale)
        if scale >= _LEAST_SCALE and abs(extents.height * scale - actual.height) <= 2 * max(scale, 1):
            return Units(scale, (actual.left - extents.left * scale, actual.top - extents.top * scale))
    return None


def _units_for(extents: Rect, window: Window, *, may_be_shifted: bool = False) -> Units | None:
    if window.is_wayland:
        return wayland_units_of(extents, window)
    return window.rect and units_of(extents, window.rect, may_be_shifted=may_be_shifted)


def windows_of(tree: Tree, application: Application) -> list[ObjectRef]:
    tops = tree.children(application.root)
    tree.load(tops, STATES, EXTENTS)
    return tree.showing(tops)


def id_of(top: ObjectRef) -> int:
    """The id for a window that is known only from this bus. It is the same in every process, and not X's."""
    return 1 << 63 | int.from_bytes(hashlib.sha256(repr(top).encode()).digest()[:7])


def toplevel_of(tree: Tree, applications: list[Application], window: Window) -> Toplevel | None:
    if window.rect is None:
        return None
    if not window.is_placed:
        tops = [(application, top) for application in applications for top in tree.children(application.root)]
        return next((Toplevel(tree, one, window, top, Units()) for one, top in tops if id_of(top) == window.id), None)
    for application in applications:
        if window.is_wayland and application.toolkit == "gtk4":
            tree.count_from_window(application.root.owner)
    toplevels = [
        Toplevel(tree, application, window, top, units)
        for application in applications
        for top in windows_of(tree, application)
        if (units := _units_for(tree.extents(top), window, may_be_shifted=application.toolkit == "qt"))
    ]
    if len(toplevels) > 1:
        title = " ".join(window.title.split())
        toplevels = [toplevel for toplevel in toplevels if tree.name(toplevel.top) == title] or toplevels
    if len(toplevels) > 1:
        # Of windows with one place and title, the active one is in front.
        toplevels = [toplevel for toplevel in toplevels if tree.has(toplevel.top, State.ACTIVE)]
        if len(toplevels) != 1:
            raise NothingExposedError
    return next(iter(toplevels), None)


class ProgramFinder:
    """Finds the program behind a window, also where a sandbox gives it another process id."""

    def __init__(self, applications: Applications) -> None:
        self._applications = applications
        self._sandboxed: dict[int | None, ObjectRef] = {}

    def of(self, tree: Tree, window: Window) -> list[Application]:
        pids = self._applications.pids(tree)
        roots = [root for root, pid in pids.items() if pid == window.pid]
        if not roots and window.is_menu and (known := self._sandboxed.get(window.pid)) in pids:
            roots = [known]
        if not roots and (root := _only_match_by_title_and_place(tree, list(pids), window)):
            roots = [root]
            self._sandboxed[window.pid] = root
        return [self._applications.application_at(tree, root) for root in roots]


def _only_match_by_title_and_place(tree: Tree, roots: list[ObjectRef], window: Window) -> ObjectRef | None:
    """The one program that has a window of this title in this place. Others are waited for only briefly."""
    if not window.title or window.rect is None:
        return None
    silent = tree.bus.silent_owners()
    roots = [root for root in roots if root.owner not in silent]
    listed = tree.bus.gather([(root, CHILDREN) for root in roots], _soon(tree))
    tops = [(roots[index], top) for index, found in listed.items() for top in map(as_ref, found or ()) if top]
    facts = tree.bus.gather([(top, query) for _, top in tops for query in (NAME, EXTENTS)], _soon(tree))
    alike = {
        root
        for index, (root, _) in enumerate(tops)
        if facts.get(2 * index) == window.title
        and (extents := facts.get(2 * index + 1))
        and _units_for(Rect(*extents), window)
    }
    return alike.pop() if len(alike) == 1 else None


def _soon(tree: Tree) -> float:
    return min(tree.deadline, time.monotonic() + _OTHER_PROGRAMS_SECONDS)
