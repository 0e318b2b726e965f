"""Which browser windows the agent can see, and what may be recorded of their addresses."""

from collections.abc import Sequence
from urllib.parse import unquote

from safety.desktop.protocols import Layer, Window
from safety.geometry import Rect
from safety.policy.scope import Scope
from safety.policy.site_names import site_of_page
from safety.policy.sites import site_of
from safety.text import one_line
from safety.view.front_tabs import browser_windows

_LONGEST_PLACE = 500


def browsers_in_sight(layers: Sequence[Layer], monitor: Rect, scope: Scope) -> list[Window]:
    """Those that are open to the agent, but for any that one other window covers wholly."""
    uncovered = (layer for index, layer in enumerate(layers) if not _is_covered(layer, layers[index + 1 :]))
    return browser_windows(uncovered, monitor, scope)


def place_of(address: str) -> str | None:
    """A page's host, or a local file's address. None for a blank page, and for the browser's own.

    The rest of a web address is left out, since a path can hold a token as well as a query can.
    """
    site = site_of_page(address)
    if site is None or address.startswith("about:blank"):
        return None
    return one_line(unquote(site) if site.startswith("file:") else site_of(address) or site, _LONGEST_PLACE)


def _is_covered(layer: Layer, above: Sequence[Layer]) -> bool:
    areas = (area for other in above if other.window.is_placed for area in other.opaque)
    return any(area.shared_area(layer.rect) == layer.rect.area for area in areas)
