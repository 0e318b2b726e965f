"""Which parts of the screen are blacked out."""

from safety.desktop.protocols import Inspector, Layer
from safety.geometry import Rect
from safety.policy.scope import Scope

# Where a hidden window has just been, its pixels stay until the program underneath has painted over them.
LINGER_S = 0.7


def private_areas(layers: tuple[Layer, ...], scope: Scope) -> list[Rect]:
    """Where hidden windows can be seen."""
    areas: list[Rect] = []
    for layer in layers:
        if layer.window.is_own:
            continue
        if scope.hides(layer.window):
            areas.append(layer.rect)
        else:
            for cover in layer.opaque:
                areas = [part for area in areas for part in area.minus(cover)]
    return areas


class Masks:
    """Tracks the areas to black out: private windows, where they have just been, and Handrail's own."""

    def __init__(self, inspector: Inspector, scope: Scope) -> None:
        self._inspector = inspector
        self._scope = scope
        self._layers: tuple[Layer, ...] = ()
        self._current: list[Rect] = []
        self._lingering: dict[Rect, float] = {}

    @property
    def is_lingering(self) -> bool:
        return bool(self._lingering)

    def watch(self, now: float) -> None:
        """To be called often, so that it is known where hidden windows have been."""
        layers = self._inspector.layers()
        moves = self._inspector.take_moves()
        if layers is not self._layers or moves:
            hidden = {layer.frame for layer in (*self._layers, *layers) if self._scope.hides(layer.window)}
            past = [*self._current, *(rect for frame, rect in moves if frame in hidden)]
            self._layers = layers
            self._current = private_areas(layers, self._scope)
            for rect in self._current:
                past = [part for area in past for part in area.minus(rect)]
            self._lingering |= dict.fromkeys(past, now + LINGER_S)
        self._lingering = {rect: until for rect, until in self._lingering.items() if until > now}

    def areas(self, now: float) -> list[Rect]:
        self.watch(now)
        return [*self._current, *self._lingering, *self._inspector.own_areas()]

    def other_windows(self, now: float | None = None) -> list[Layer]:
        """All but Handrail's. Without `now`, as last seen."""
        if now is not None:
            self.watch(now)
        return [layer for layer in self._layers if not layer.window.is_own]
