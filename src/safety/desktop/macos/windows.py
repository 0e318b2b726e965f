"""Which window is under a point or in focus, and which are Handrail's."""

import contextlib

from safety.desktop.elements import NoAnswerError
from safety.desktop.macos.attributes import Attributes
from safety.desktop.macos.system import (
    Accessibility,
    AxElement,
    NotTrustedError,
    Program,
    ServerWindow,
    WindowServer,
)
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Layer, Window
from safety.errors import DesktopError
from safety.geometry import Monitor, Point, Rect

_DOCK_LEVEL = 20
_MENU_BAR_LEVEL = 24
_STATUS_LEVEL = 25
MENU_LEVEL = 101
_SYSTEM = "Window Server"
_DOCK = "com.apple.dock"
_SPOTLIGHT = {"com.apple.Spotlight", "com.apple.campo"}  # the second from macOS 27
_SCREENSHOT_TOOL = "com.apple.screencaptureui"
_BAR_HEIGHT = 40  # at most, beside a camera housing
_CORNER = 26  # the roundest that a window has
_DEEPEST_STACK = 64
_ANSWER_S = 0.1  # the interlock asks too, and watches nothing meanwhile
_DESKTOP = Window(0, "the desktop", "", None, None, is_own=False)
_NOT_TRUSTED = "macOS no longer lets Handrail use Accessibility. To fix that, run: handrail doctor"


class MacInspector:
    """The `Inspector` for macOS."""

    other_grabs = None

    def __init__(self, server: WindowServer, accessibility: Accessibility, own_pid: int) -> None:
        self._server = server
        self._accessibility = accessibility
        self._own_pid = own_pid
        self._programs: dict[tuple[int, str], Program] = {}
        self._pids: dict[int, int] = {}
        self._last_focus: tuple[tuple[int, AxElement | None], int] | None = None
        self._last_layers: tuple[object, tuple[Layer, ...]] = (None, ())

    def monitors(self) -> tuple[Monitor, ...]:
        # Displays that mirror each other are one.
        displays = {display.rect: display for display in self._server.displays()}.values()
        return tuple(
            Monitor(number, "built-in" if display.is_built_in else f"display {display.id}", display.rect)
            for number, display in enumerate(displays, 1)
        )

    def pointer(self) -> Point:
        return self._server.pointer()

    def window_at(self, point: Point) -> Window:
        """The window server is asked, since its list does not say which windows let clicks through."""
        for _ in range(3):
            hit = self._server.hit(point, 0)
            surfaces = {one.id: one for one in self._server.surfaces()}
            if hit in surfaces and self._is_border(surfaces[hit]):
                hit = self._server.hit(point, hit)
            if hit in surfaces:
                return self._describe(surfaces[hit])
            if not hit and not any(one.level == 0 and one.rect.contains(point) for one in surfaces.values()):
                return _DESKTOP
        raise DesktopError("macOS does not say which window is under the pointer, so Handrail cannot go on.")

    def focused_window(self) -> Window:
        focus = pid, node = self._focus()
        own = [one for one in self._server.surfaces() if one.pid == pid and one.alpha and one.level >= 0]
        own = [one for one in own if one.level < MENU_LEVEL and not _is_in_menu_bar(one)]
        place = None
        with contextlib.suppress(NoAnswerError, NotTrustedError):
            place = None if node is None else Attributes(self._accessibility, _ANSWER_S).rect(node)
        # A browser's suggestions and tooltips are windows too, and lie above the one with the focus.
        exact = next((one for one in own if one.rect == place), None)
        surface = exact or next(iter(own), None)
        window = self._describe(surface) if surface else self._without_windows(pid)
        self._last_focus = (focus, window.id) if exact else None
        return window

    def focused_id(self) -> int:
        if self._last_focus and self._last_focus[0] == self._focus():
            return self._last_focus[1]
        return self.focused_window().id

    def layers(self) -> tuple[Layer, ...]:
        seen = (self._server.front_pid(), self._server.surfaces())
        if seen != self._last_layers[0]:
            shown = [
                one for one in reversed(seen[1]) if one.alpha and one.rect.area and not self._is_system_decoration(one)
            ]
            self._last_layers = (seen, tuple(map(self._layer, shown)))
        return self._last_layers[1]

    def refresh(self) -> None:
        """No title is kept."""

    def take_moves(self) -> list[tuple[int, Rect]]:
        """None matter: the screen is composed anew for each frame, so a window leaves no pixels behind."""
        return []

    def grabbing_menu(self) -> Window | None:
        menus = [layer.window for layer in self.layers() if layer.window.is_menu and not layer.window.is_own]
        return menus[-1] if menus else None

    def activate(self, window_id: int) -> None:
        surface = next((one for one in self._server.surfaces() if one.id == window_id), None)
        pid = surface.pid if surface else -window_id
        if pid <= 0 or pid == self._own_pid:
            return
        root = self._accessibility.root(pid)
        attributes = Attributes(self._accessibility, 5 * _ANSWER_S)
        # Since macOS 14 an app cannot simply activate another, but an assistive one can.
        with contextlib.suppress(NoAnswerError, NotTrustedError):
            for node in attributes.elements(root, "AXWindows"):
                if surface and attributes.rect(node) == surface.rect:
                    self._accessibility.perform(node, "AXRaise", attributes.seconds_left())
                    break
            self._accessibility.set(root, "AXFrontmost", True, attributes.seconds_left())

    def pass_focus_on(self) -> None:
        """Activates another app's topmost window. macOS leaves an app in front when its last dialog closes."""
        others = (one for one in self._server.surfaces() if one.level == 0 and one.alpha and one.pid != self._own_pid)
        if self._server.front_pid() == self._own_pid and (surface := next(others, None)):
            self.activate(surface.id)

    def own_areas(self) -> list[Rect]:
        """Handrail's windows that take clicks. The border spans the monitor, and captures leave all of them out."""
        own = [one for one in self._server.surfaces() if one.pid == self._own_pid and not self._is_border(one)]
        return [one.rect for one in own if self._takes_clicks(one)]

    def answers(self, window_id: int) -> bool:
        """Whether its program's main thread responds. One without accessibility cannot say, and passes."""
        if window_id not in self._pids:
            self._pids |= {one.id: one.pid for one in self._server.surfaces()}
        pid = self._pids.get(window_id)
        if not pid or pid == self._own_pid:
            return True
        try:
            self._accessibility.values(self._accessibility.root(pid), ["AXFocusedWindow"], _ANSWER_S)
        except NoAnswerError:
            return not any(one.id == window_id for one in self._server.surfaces())  # the input may have closed it
        except NotTrustedError:
            raise DesktopError(_NOT_TRUSTED) from None
        return True

    def close(self) -> None:
        pass

    def _focus(self) -> tuple[int, AxElement | None]:
        """The process that gets the keys, and its window."""
        pid = self._server.front_pid()
        if pid == self._own_pid:  # asking oneself would run Qt's code on the wrong thread
            return pid, None
        try:
            pid = self._keyboard_owner() or pid
            if pid == self._own_pid:
                return pid, None
            return pid, Attributes(self._accessibility, _ANSWER_S).get(self._accessibility.root(pid), "AXFocusedWindow")
        except NoAnswerError:
            return pid, None
        except NotTrustedError:
            raise DesktopError(_NOT_TRUSTED) from None

    def _keyboard_owner(self) -> int | None:
        """A panel such as Spotlight's takes the keys while another app stays in front."""
        panels = [one for one in self._server.surfaces() if one.level > 0 and one.alpha and not _is_in_menu_bar(one)]
        # It closes when it loses the keys, and the system may go on naming the app behind it.
        if spotlight := next((one.pid for one in panels if _SPOTLIGHT & {*self._describe(one).names}), None):
            return spotlight
        with contextlib.suppress(NoAnswerError):
            system = self._accessibility.root(None)
            if (program := Attributes(self._accessibility, _ANSWER_S).get(system, "AXFocusedApplication")) is not None:
                return self._accessibility.pid_of(program)
        # The system often has no answer, as with Chromium in front. A launcher that shows must then be assumed.
        return next((one.pid for one in panels if is_kind(self._describe(one), "launcher")), None)

    def _without_windows(self, pid: int) -> Window:
        """Stands for an app that has no window, and still takes shortcuts for its menu bar."""
        bar = self._server.displays()[0].rect._replace(height=_BAR_HEIGHT)
        return self._describe(ServerWindow(-pid, pid, "", "", bar))

    def _describe(self, surface: ServerWindow) -> Window:
        pid = surface.pid
        owner = surface.owner
        if owner == _SYSTEM and surface.level == _MENU_BAR_LEVEL:  # drawn by the system, for the app in front
            pid = self._server.front_pid()
            owner = ""
        # By its name too, since a pid can come round again.
        if not owner or (pid, owner) not in self._programs:
            self._programs[pid, owner] = self._server.program(pid)
        program = self._programs[pid, owner]
        is_own = pid == self._own_pid
        self._pids[surface.id] = pid if owner != _SYSTEM else 0
        return Window(
            id=surface.id,
            app="Handrail" if is_own else (program.name or owner)[:60] or "an unnamed window",
            title=surface.title,
            pid=pid,
            rect=surface.rect,
            is_own=is_own,
            names=tuple(dict.fromkeys(filter(None, (*program, owner)))),
            is_menu=surface.level == MENU_LEVEL,
        )

    def _layer(self, surface: ServerWindow) -> Layer:
        window = self._describe(surface)
        rect = surface.rect
        # macOS does not say what shows through a window. Panels, overlays and terminals are often see-through.
        is_plain = surface.level == 0 and surface.alpha == 1 and min(rect.width, rect.height) > 2 * _CORNER
        if not is_plain or is_kind(window, "terminal") or not self._takes_clicks(surface):
            return Layer(surface.id, window, rect, (), is_app_window=0 <= surface.level < _DOCK_LEVEL)
        across = Rect(rect.left, rect.top + _CORNER, rect.width, rect.height - 2 * _CORNER)
        down = Rect(rect.left + _CORNER, rect.top, rect.width - 2 * _CORNER, rect.height)
        return Layer(surface.id, window, rect, (across, down))

    def _takes_clicks(self, surface: ServerWindow) -> bool:
        hit = 0
        for _ in range(_DEEPEST_STACK):
            if (hit := self._server.hit(surface.rect.centre, hit)) in (surface.id, 0):
                break
        return hit == surface.id

    def _spans_a_display(self, surface: ServerWindow) -> bool:
        return any(surface.rect.shared_area(one.rect) >= 0.9 * one.rect.area for one in self._server.displays())

    def _is_border(self, surface: ServerWindow) -> bool:
        return surface.pid == self._own_pid and surface.level == _STATUS_LEVEL and self._spans_a_display(surface)

    def _is_system_decoration(self, surface: ServerWindow) -> bool:
        """The pointer, the recording light, and the clear sheets of the Dock and of the screenshot tool."""
        if surface.owner == _SYSTEM:
            return surface.level != _MENU_BAR_LEVEL
        if surface.level == _MENU_BAR_LEVEL and _SCREENSHOT_TOOL in self._describe(surface).names:
            return self._spans_a_display(surface) and not self._takes_clicks(surface)
        return surface.level == _DOCK_LEVEL and _DOCK in self._describe(surface).names


def _is_in_menu_bar(surface: ServerWindow) -> bool:
    return surface.level in (_MENU_BAR_LEVEL, _STATUS_LEVEL) and surface.rect.height <= _BAR_HEIGHT
