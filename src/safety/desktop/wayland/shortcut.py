"""The stop hotkey, which the compositor matches and reports through the GlobalShortcuts portal."""

import contextlib
import math
import time

import platformdirs
from jeepney import new_method_call

from safety.actions.keys import Chord, spell
from safety.desktop.protocols import Waiting
from safety.desktop.wayland.keymap import keysym_name
from safety.desktop.wayland.portal import START_S, Portal, RefusedError, portal_address, until

_APP_ID = "app.handrail.Handrail"  # GNOME binds no shortcut for an id without dots
_HIDDEN_ENTRY = "[Desktop Entry]\nType=Application\nName=Handrail\nIcon=handrail\nNoDisplay=true\n"
_NOTICING_S = 1.5  # for the portal to notice a new entry
_MODIFIERS = {"ctrl": "CTRL", "alt": "ALT", "shift": "SHIFT", "super": "LOGO"}
_LET_GO_S = 0.7  # a held shortcut repeats, from half a second on


class GlobalShortcut:
    """Binds the stop hotkey, and notes when it is pressed."""

    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._pressed_at: float | None = None
        self._is_on_trial = False
        self.is_lost = False

    @property
    def was_pressed(self) -> bool:
        return self._pressed_at is not None and not self._is_on_trial

    def bind(self, hotkey: Chord) -> Waiting[bool]:
        """The first time, the desktop asks the person. False if they refuse, or if it has no such portal."""
        self._is_on_trial = True
        yield from self._register_app_id()
        trigger = "+".join(_MODIFIERS.get(key) or keysym_name(key) for key in hotkey)
        details = {"description": ("s", f"Stop the agent ({spell(hotkey)})"), "preferred_trigger": ("s", trigger)}
        # The desktop remembers keys by this name, so another hotkey needs another.
        shortcuts = ("a(sa{sv})", [(f"stop-{trigger}", details)])
        self._portal.listen("Activated", self._on_press)
        try:
            session = yield from self._portal.create_session("GlobalShortcuts", self._on_loss)
            _, results = yield from self._portal.request(
                "GlobalShortcuts", "BindShortcuts", ("o", session), shortcuts, ("s", ""), options={}
            )
        except RefusedError:
            return False
        self._portal.listen("ShortcutsChanged", self._on_loss)
        return bool(results.get("shortcuts"))  # GNOME 48 gives the code for failure either way

    def hold(self, hotkey: Chord) -> None:
        """The compositor keeps a bound shortcut from other programs."""

    def is_in_use(self) -> bool:
        self._portal.dispatch()
        is_in_use = self.was_pressed
        self._pressed_at = None
        return is_in_use

    def await_trial(self) -> Waiting[bool]:
        """Waits until it has been pressed once and let go. From then on it stops."""
        try:
            return (yield from until(self._was_let_go, math.inf))
        finally:
            self._pressed_at = None
            self._is_on_trial = False

    def _register_app_id(self) -> Waiting[None]:
        """This must be the connection's first call to the portals, which know an app by its menu entry."""
        entry = platformdirs.user_data_path() / "applications" / f"{_APP_ID}.desktop"
        with contextlib.suppress(OSError):
            entry.parent.mkdir(parents=True, exist_ok=True)
            with entry.open("x") as file:
                file.write(_HIDDEN_ENTRY)
        yield from until(self._register, _NOTICING_S, pause_s=0.1)

    def _register(self) -> bool:
        registry = portal_address("org.freedesktop.host.portal.Registry")
        try:
            self._portal.ask(new_method_call(registry, "Register", "sa{sv}", (_APP_ID, {})), START_S)
        except RefusedError:  # also by older portals, which do without
            return False
        return True

    def _was_let_go(self) -> bool:
        return self._pressed_at is not None and time.monotonic() - self._pressed_at > _LET_GO_S

    def _on_press(self, *_: object) -> None:
        self._pressed_at = time.monotonic()

    def _on_loss(self, *_: object) -> None:
        self.is_lost = True
