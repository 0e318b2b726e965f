"""One window of a program, and how its units relate to the screen's pixels."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from safety.desktop.accessibility.atspi import wayland_menus
from safety.desktop.accessibility.atspi.applications import Application, Toolkit
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import CONTROLS, MENUS, Kind, Relation
from safety.desktop.accessibility.atspi.tree import EXTENTS, Tree, as_ref, hit_test
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect

_INSIDE_CORNER = 10


@dataclass(frozen=True)
class Units:
    """Converts a program's units to pixels: pixels = units * scale + offset."""

    scale: float = 1
    offset: tuple[float, float] = (0, 0)

    def to_pixels(self, rect: Rect) -> Rect:
        left, top, width, height = (value * self.scale for value in rect)
        return Rect(round(left + self.offset[0]), round(top + self.offset[1]), round(width), round(height))

    def from_pixels(self, point: Point) -> Point:
        return Point(*(math.floor((at - offset) / self.scale) for at, offset in zip(point, self.offset, strict=True)))


@dataclass
class Toplevel:
    """A program's accessible window, matched to the desktop's window. `top` is its object on the bus."""

    tree: Tree
    application: Application
    window: Window
    top: ObjectRef
    units: Units

    @cached_property
    def toolkit(self) -> Toolkit:
        """Firefox leaves its file chooser to GTK."""
        is_gtk_dialog = self.application.toolkit == "gecko" and self.tree.attributes(self.top).get("toolkit") == "gtk"
        return "gtk" if is_gtk_dialog else self.application.toolkit

    @property
    def is_browser(self) -> bool:
        return self.toolkit in ("chromium", "gecko")

    @cached_property
    def page(self) -> ObjectRef | None:
        """The document in a browser window's current tab."""
        if not self.is_browser:
            return None
        return next(iter(self.tree.related(self.top, Relation.EMBEDS)), None)

    def lineage(self, node: ObjectRef) -> list[ObjectRef]:
        return self.tree.lineage(node, until=self.page)

    def is_web(self, lineage: list[ObjectRef]) -> bool:
        return any(self.tree.kind(node) == Kind.DOCUMENT_WEB for node in lineage)

    def is_whole_menu(self, node: ObjectRef) -> bool:
        """GTK and Firefox also give the role to an item that opens a submenu, which is harmless to press."""
        if self.tree.kind(node) != Kind.MENU:
            return False
        parent = None if self.toolkit == "chromium" else self.tree.parent(node)
        return parent is None or self.tree.kind(parent) not in MENUS | {Kind.MENU_BAR}

    def is_control(self, node: ObjectRef) -> bool:
        return self.tree.kind(node) in CONTROLS and not self.is_whole_menu(node)

    def rect(self, node: ObjectRef) -> Rect:
        if self.toolkit == "chromium" and self.units != self._drawn_pixels and self.is_web(self.lineage(node)):
            # It scales only its own controls, and gives a page's in pixels.
            return self._drawn_pixels.to_pixels(self.tree.extents(node))
        extents = self.tree.extents(node)
        error = self._position_error(node)
        rect = self.units.to_pixels(extents._replace(left=extents.left - error.x, top=extents.top - error.y))
        shift = self._menu_shift(node)
        return rect._replace(left=rect.left + shift.x, top=rect.top + shift.y) if shift else rect

    def _menu_shift(self, node: ObjectRef) -> Point | None:
        if not self.window.popups or self.is_web(lineage := self.lineage(node)):
            return None
        return wayland_menus.shift_for(self.tree, lineage, self.window.popups, self.units.to_pixels)

    def point_for(self, node: ObjectRef, point: Point) -> Point:
        """The screen's point as this node would give it."""
        converted = self.units.from_pixels(point)
        error = self._position_error(node)
        return Point(converted.x + error.x, converted.y + error.y)

    def point_for_browser(self, point: Point) -> Point:
        """Browsers take a point in the pixels that they draw, whatever units they answer in."""
        return self._drawn_pixels.from_pixels(point)

    @cached_property
    def _drawn_pixels(self) -> Units:
        if not self.window.is_wayland:
            return Units()
        for_each_unit = self.window.device_scale * self.units.scale
        whole = math.ceil(round(for_each_unit, 2))
        if self.toolkit == "gecko" and whole != for_each_unit and self._reaches_far_corner(whole):
            for_each_unit = whole  # this version draws at a whole scale, and the compositor shrinks it
        return Units(self.units.scale / for_each_unit, self.units.offset)

    def _reaches_far_corner(self, scale: int) -> bool:
        extents = self.tree.extents(self.top)
        corner = Point((extents.right - _INSIDE_CORNER) * scale, (extents.bottom - _INSIDE_CORNER) * scale)
        return as_ref(self.tree.get(self.top, hit_test(corner))) is not None

    def _position_error(self, node: ObjectRef) -> Point:
        """LibreOffice places its own widgets as if GTK's menu bar were not there.

        Where one toolkit's widget is wrapped in the other's, the two have the same size, and must have the same place.
        """
        if self.application.toolkit != "office":
            return Point(0, 0)
        lineage = [node]
        while lineage[-1] != self.top and (parent := self.tree.parent(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        self.tree.load(lineage, EXTENTS)
        rects = [self.tree.extents(part) for part in lineage]
        wrapped = [(inner, outer) for inner, outer in pairwise(rects) if inner[2:] == outer[2:]]
        return Point(*(sum(inner[axis] - outer[axis] for inner, outer in wrapped) for axis in (0, 1)))
