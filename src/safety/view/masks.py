"""Which parts of the screen are blacked out."""

from collections.abc import Sequence

from safety.desktop.protocols import CoveredPart, Inspector, Layer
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


def covered_parts(layers: tuple[Layer, ...], scope: Scope) -> list[CoveredPart]:
    """The shared windows that would show in the status bar's place. Nothing is read through another window."""
    overlays = [layer for layer in layers if layer.window.is_own and layer.window.is_menu]
    # The border and the corner marks are cut to shape, and hide too little to be worth it.
    return parts_under(overlays, [layer.rect for layer in overlays if layer.shape == (layer.rect,)], layers, scope)


def parts_under(
    overlays: list[Layer], places: list[Rect], layers: tuple[Layer, ...], scope: Scope
) -> list[CoveredPart]:
    """The shared windows that would show in these places without the overlays."""
    remaining = places
    parts = []
    for layer in reversed(layers):
        if layer in overlays:
            continue
        if not layer.window.is_own and not scope.hides(layer.window):
            areas = _intersection(_intersection(remaining, layer.shape), layer.opaque)
            parts += [CoveredPart(layer, tuple(areas))] if areas else []
        for cover in layer.shape or (layer.rect,):
            remaining = [part for area in remaining for part in area.minus(cover)]
    return parts


def _intersection(some: Sequence[Rect], others: Sequence[Rect]) -> list[Rect]:
    return [one.within(other) for one in some for other in others if one.shared_area(other)]


class Masks:
    """Tracks the areas to black out: private windows, where they have just been, and Handrail's own."""

    def __init__(self, inspector: Inspector, scope: Scope) -> None:
        self._inspector = inspector
        self._scope = scope
        self._layers: tuple[Layer, ...] = ()
        self._current: list[Rect] = []
        self.covered: list[CoveredPart] = []  # as last seen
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
            self.covered = covered_parts(layers, self._scope)
            for rect in self._current:
                past = [part for area in past for part in area.minus(rect)]
            self._lingering |= dict.fromkeys(past, now + LINGER_S)
        self._lingering = {rect: until for rect, until in self._lingering.items() if until > now}

    def areas(self, now: float) -> list[Rect]:
        return [*self.private(now), *self.own()]

    def private(self, now: float) -> list[Rect]:
        self.watch(now)
        return [*self._current, *self._lingering]

    def own(self) -> list[Rect]:
        return self._inspector.own_areas()

    def other_windows(self, now: float | None = None) -> list[Layer]:
        """All but Handrail's. Without `now`, as last seen."""
        if now is not None:
            self.watch(now)
        return [layer for layer in self._layers if not layer.window.is_own]
