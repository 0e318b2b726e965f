"""Reads which site each browser window shows. Nothing here is stored or sent."""

from collections.abc import Iterable
from typing import NamedTuple

from safety.desktop.elements import Reading
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import ElementReader, Layer, Window
from safety.geometry import Point, Rect
from safety.policy.scope import Scope
from safety.policy.site_names import UNKNOWN_SITE, site_of_page


class FrontTab(NamedTuple):
    """A browser window, and the site in its front tab."""

    window: Window
    site: str | None  # None where it cannot be read
    exposes_nothing: bool = False  # as against a browser that was only busy


def browser_windows(layers: Iterable[Layer], monitor: Rect, scope: Scope) -> list[Window]:
    """Those on the monitor that are open to the agent."""
    windows = (layer.window for layer in layers if not (layer.window.is_menu or layer.window.is_own))
    return [one for one in windows if is_kind(one, "browser") and one.is_on(monitor) and not scope.app_refusal(one)]


def needs_restart(window: Window) -> bool:
    """Whether this browser notices only at its start that accessibility is on."""
    return is_kind(window, "chromium")


def front_tab(reader: ElementReader, window: Window) -> FrontTab | None:
    """None for a window that shows no site, such as one with a new tab."""
    address = _address_in(reader, window)
    if address is None:
        return FrontTab(window, None, exposes_nothing=reader.page_address(window) == "nothing_exposed")
    site = site_of_page(address)
    return FrontTab(window, site) if site and site != UNKNOWN_SITE else None


def _address_in(reader: ElementReader, window: Window) -> str | None:
    """Any control tells the address. The window need not have the focus, and its middle may be a canvas."""
    rect = window.rect
    points = (rect.centre, Point(rect.centre.x, rect.top + rect.height // 16)) if rect else ()
    for point in (*points, None):
        reading = reader.at(window, point) if point else reader.in_focus(window)
        if isinstance(reading, Reading) and reading.address:
            return reading.address
    return None
