"""The parts of a session's configuration that cannot be kept on Wayland. Each refuses the session, with advice."""

import contextlib

from safety import desktop
from safety.errors import DesktopError
from safety.geometry import Monitor
from safety.session.config import SessionConfig
from safety.text import one_line

ALTERNATIVE = "A virtual desktop has no such limit: choose it in the window, or add --desktop virtual."
_LISTS = ("allowed_apps", "blocked_apps", "allowed_sites", "blocked_sites")


def require_desktop(monitors: tuple[Monitor, ...]) -> None:
    from safety.desktop.wayland import requirements

    if missing := requirements.what_is_missing():
        raise _refusal(missing)
    if len(monitors) > 1:
        raise _refusal(
            "On Wayland Handrail cannot tell which monitor a window is on, so it could not keep the agent's keys to "
            "one. Switch the others off, or mirror them."
        )


def require_enforceable(config: SessionConfig) -> None:
    if lists := [name for name in _LISTS if getattr(config.scope, name)]:
        raise _refusal(
            f"On Wayland Handrail cannot tell which window a click reaches, so it cannot enforce {' or '.join(lists)}. "
            "Empty that in the settings."
        )
    if config.client:
        raise _refusal("On Wayland Handrail cannot keep an outside agent from clicking in that agent's own window.")
    if config.is_away:
        raise _refusal("On Wayland Handrail cannot look after the screen while you are away.")


def require_no_private_app(config: SessionConfig) -> None:
    """One that starts later is dealt with too, but the agent would begin with a black screen."""
    from safety.desktop.wayland.windows import WaylandInspector

    with contextlib.closing(WaylandInspector(None, is_private=config.scope.is_private)) as inspector:
        apps = one_line(", ".join({layer.window.display_name: None for layer in inspector.layers()}), 200)
    if apps:
        raise _refusal(f"A private app is running ({apps}), and on Wayland Handrail cannot black it out. Quit it.")


def require(config: SessionConfig, monitors: tuple[Monitor, ...]) -> None:
    """For before the person is asked anything."""
    if desktop.is_wayland() and not config.is_virtual:
        require_desktop(monitors)
        require_enforceable(config)
        require_no_private_app(config)


def _refusal(why: str) -> DesktopError:
    return DesktopError(f"{why} {ALTERNATIVE}")
