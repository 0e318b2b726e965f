"""The parts of a session's configuration that cannot be kept on Wayland. Each refuses the session, with advice."""

import contextlib

from safety import desktop
from safety.errors import DesktopError
from safety.geometry import Monitor
from safety.session.config import SessionConfig
from safety.text import one_line

ALTERNATIVE = "A virtual desktop has no such limit: choose it in the window, or add --desktop virtual."
_LISTS = ("allowed_apps", "blocked_apps", "allowed_sites", "blocked_sites")


def require_desktop(monitors: tuple[Monitor, ...], *, has_helper: bool) -> None:
    from safety.desktop.wayland import requirements

    if missing := requirements.what_is_missing():
        raise _refusal(missing)
    if len(monitors) > 1 and not has_helper:
        raise _needing_helper(
            "cannot tell which monitor a window is on, so it could not keep the agent's keys to one",
            "switch the other monitors off",
        )


def require_enforceable(config: SessionConfig, *, has_helper: bool) -> None:
    if config.is_away:
        raise _refusal("On Wayland Handrail cannot look after the screen while you are away.")
    if has_helper:
        return
    if lists := [name for name in _LISTS if getattr(config.scope, name)]:
        raise _needing_helper(
            f"cannot tell which window a click reaches, so it cannot enforce {' or '.join(lists)}",
            "empty that in the settings",
        )
    if config.client:
        raise _needing_helper("cannot keep a connected agent from clicking in that agent's own window")


def require_same_helper(*, had_helper: bool) -> None:
    """The consent has named the weaker safeguards, which depend on it."""
    if desktop.has_helper() != had_helper:
        raise DesktopError("Handrail's helper for GNOME has just been switched on or off. Start a new session.")


def require_no_private_app(config: SessionConfig) -> None:
    """One that starts later is dealt with too, but the agent would begin with a black screen."""
    from safety.desktop.wayland.windows import WaylandInspector

    with contextlib.closing(WaylandInspector(None, is_private=config.scope.is_private)) as inspector:
        apps = one_line(", ".join({layer.window.display_name: None for layer in inspector.layers()}), 200)
    if apps:
        raise _needing_helper(f"cannot black out a private app, and one is running ({apps})", "quit that app")


def require(config: SessionConfig, monitors: tuple[Monitor, ...]) -> None:
    """For before the person is asked anything."""
    if not desktop.is_wayland() or config.is_virtual:
        return
    has_helper = desktop.has_helper()
    require_desktop(monitors, has_helper=has_helper)
    require_enforceable(config, has_helper=has_helper)
    if not has_helper:
        require_no_private_app(config)


def _needing_helper(lack: str, other_way: str = "") -> DesktopError:
    advice = f"Run “handrail helper install”{other_way and ', or '}{other_way}."
    return _refusal(f"Without its helper for GNOME, Handrail {lack}. {advice}")


def _refusal(why: str) -> DesktopError:
    return DesktopError(f"{why} {ALTERNATIVE}")
