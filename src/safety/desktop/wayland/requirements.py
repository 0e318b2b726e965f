"""What a Wayland desktop must offer before the agent may use the person's own screen."""

import contextlib
import os

from safety.desktop.wayland import mutter
from safety.desktop.wayland.portal import Portal, RefusedError, wait_for
from safety.desktop.wayland.share import CURSOR_AS_METADATA
from safety.desktop.wayland.stream import pipewire

_ON_KDE = (
    "On KDE with Wayland, Handrail would not always notice you taking over. KWin does not say whose a key press is, "
    "and some versions report none while a video plays."
)
_ELSEWHERE = "On a Wayland desktop other than GNOME, Handrail would not notice you taking over."


def what_is_missing() -> str | None:
    """A sentence on what this desktop lacks, or None. It opens no dialog."""
    with contextlib.closing(Portal()) as portal:
        try:
            mutter.last_input(portal)
        except RefusedError:
            return _ON_KDE if "KDE" in os.environ.get("XDG_CURRENT_DESKTOP", "") else _ELSEWHERE
        pipewire()
        missing = [
            name for name in ("RemoteDesktop", "ScreenCast", "Clipboard") if not portal.property(name, "version")
        ]
        if missing:
            return (
                f"This desktop lacks portals that Handrail needs ({', '.join(missing)}). "
                "A current GNOME has them, in xdg-desktop-portal-gnome."
            )
        if not portal.property("ScreenCast", "AvailableCursorModes") & CURSOR_AS_METADATA:
            return "This desktop does not tell where the pointer is, so the corners could not stop the agent."
    if wait_for(mutter.may_have_sticky_keys()):
        return (
            "Sticky Keys is on, or gsettings cannot read that setting. On Wayland Handrail cannot tell whether a "
            "latched modifier would change the agent's input. Switch it off in Settings, under Accessibility."
        )
    return None


def has_shortcuts_portal() -> bool:
    with contextlib.closing(Portal()) as portal:
        return bool(portal.property("GlobalShortcuts", "version"))
