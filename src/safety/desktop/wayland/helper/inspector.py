"""The windows, the focus and the pointer, as the helper tells them."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from safety.desktop.protocols import Layer, Window
from safety.desktop.wayland.helper import descriptions
from safety.desktop.wayland.helper.connection import HelperConnection
from safety.desktop.wayland.helper.descriptions import Description
from safety.desktop.wayland.helper.opacity import OpaqueAreas
from safety.desktop.wayland.helper.stage import Stage, is_near
from safety.desktop.wayland.portal import Portal
from safety.desktop.x11.connection import GONE, Connection
from safety.desktop.x11.windows import X11Inspector
from safety.geometry import Monitor, Point, Rect


class HelperInspector:
    """The `Inspector` for GNOME with the helper. Until the screen is shared, only `monitors` may be called.

    `sent_pointer` gives the place that the pointer was last sent to. `is_hidden` says which windows are masked.
    """

    other_grabs = None

    def __init__(
        self,
        own_window: int | None,
        sent_pointer: Callable[[], Point],
        is_hidden: Callable[[Window], bool] = lambda _: False,
    ) -> None:
        self._x = Connection(is_xwayland=True)
        self._xwayland = X11Inspector(self._x, own_window)
        self._own_pid = _pid_of(self._x, own_window)
        self._sent_pointer = sent_pointer
        self._is_hidden = is_hidden
        self._portal = Portal()
        self._helper = HelperConnection(self._portal)
        self._opaque_areas = OpaqueAreas(self._helper)
        self._pid_on_bus = functools.cache(self._portal.pid_of)
        self._layers: tuple[Layer, ...] = ()
        self._moves: list[tuple[int, Rect]] = []
        self.known_focus: Callable[[], int | None] = lambda: None  # from the watcher, where there is one

    @functools.cached_property
    def stage(self) -> Stage:
        return Stage.matching(self._helper.ask("monitors"), [monitor.rect for monitor in self.monitors()])

    def monitors(self) -> tuple[Monitor, ...]:
        return self._xwayland.monitors()

    def pointer(self) -> Point:
        """The shell rounds it, so the place that was asked for stands if it is near."""
        place = self.stage.to_pixel(self._helper.ask("pointer"))
        sent = self._sent_pointer()
        return sent if is_near(place, sent, within=self.stage.scale) else place

    def window_at(self, point: Point) -> Window:
        x, y = self.stage.from_pixel(point)
        return self._window(self._helper.ask("window_at", x=x, y=y))

    def focused_window(self) -> Window:
        return self._window(self._helper.ask("focus"))

    def focused_id(self) -> int:
        return self.known_focus() or self.focused_window().id

    def layers(self) -> tuple[Layer, ...]:
        scene = self._helper.ask("scene")
        described = scene["windows"]
        for description in described:
            descriptions.fill_in_pids(description, self._pid_on_bus)
        shell = descriptions.shell_window(self._everywhere)
        layers = [_layer_without_app(shell, self._everywhere)]
        previews = []
        for description in described:
            window = self._described(description, described)
            if description["drawn"]:
                layers.append(self._layer(description, window, layers))
            # The shell can also draw a window anywhere from a snapshot, as its screenshot tool does.
            if description["is_previewed"] or scene["is_shell_in_front"]:
                previews.append(_layer_without_app(replace(window, is_placed=False), self._everywhere))
        in_front = [self._everywhere] if scene["is_shell_in_front"] else map(self.stage.around, scene["notifications"])
        layers += [*(_layer_without_app(shell, rect) for rect in in_front), *previews]
        ids = {description["id"]: descriptions.id_of(description) for description in described}
        places = [(ids[window], self.stage.around(box)) for window, box in scene["past_places"] if window in ids]
        present = {(layer.frame, layer.rect) for layer in layers}
        self._moves += [place for place in places if place not in present]
        if tuple(layers) != self._layers:
            self._layers = tuple(layers)
        return self._layers

    def refresh(self) -> None:
        """No title is kept."""

    def take_moves(self) -> list[tuple[int, Rect]]:
        moves = self._moves
        self._moves = []
        return moves

    def grabbing_menu(self) -> Window | None:
        return None  # only the program in focus can open one that takes the keys

    def activate(self, window_id: int) -> None:
        """The helper only reports, so only an X window can be given the focus."""
        if 0 < window_id < 1 << 32:
            self._xwayland.activate(window_id)

    def own_areas(self) -> list[Rect]:
        return self._xwayland.own_areas()

    def close(self) -> None:
        self._portal.close()
        self._xwayland.close()

    @functools.cached_property
    def _everywhere(self) -> Rect:
        return Rect.around([monitor.rect for monitor in self.monitors()])

    def _window(self, answer: Description | str) -> Window:
        if answer == "desktop":
            return descriptions.desktop_window()
        if isinstance(answer, str):
            return descriptions.shell_window(self._everywhere, is_in_front=answer == "shell_in_front")
        if answer["is_menu"]:
            window_id = descriptions.id_of(answer)
            if listed := next((layer for layer in self.layers() if layer.frame == window_id), None):
                return listed.window
        descriptions.fill_in_pids(answer, self._pid_on_bus)
        return self._described(answer, ())

    def _described(self, description: Description, relatives: Sequence[Description]) -> Window:
        """Either sign is enough for a window to count as Handrail's."""
        has_own_id = description["x11_id"] and self._xwayland.is_own(self._x.window(description["x11_id"]))
        has_own_pid = self._own_pid and description["program"]["pid"] == self._own_pid
        return descriptions.window_of(description, self.stage, relatives, is_own=bool(has_own_id or has_own_pid))

    def _layer(self, description: Description, window: Window, below: list[Layer]) -> Layer:
        rect = self.stage.around(description["drawn"])
        covers_hidden = any(layer.rect.shared_area(rect) and self._is_hidden(layer.window) for layer in below)
        is_worth_measuring = covers_hidden and not (window.is_own or self._is_hidden(window))
        opaque = self._opaque_areas.of(description, self.stage) if is_worth_measuring else ()
        return Layer(window.id, window, rect, opaque, is_app_window=description["is_app_window"])


def _layer_without_app(window: Window, rect: Rect) -> Layer:
    return Layer(window.id, window, rect, (), is_app_window=False)


def _pid_of(x: Connection, window: int | None) -> int | None:
    with contextlib.suppress(*GONE):
        if window is not None and (pid := x.property(x.window(window), "_NET_WM_PID")):
            return int(pid[0])
    return None
