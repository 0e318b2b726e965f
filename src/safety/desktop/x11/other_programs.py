"""What other programs offer or have taken: a tray, and the hotkey."""

import contextlib

from jeepney import message_bus
from jeepney.io.blocking import open_dbus_connection
from Xlib import X, error

from safety.actions.keys import Chord
from safety.desktop.x11.connection import Connection
from safety.desktop.x11.keyboard_state import MODIFIER_MASKS
from safety.desktop.x11.keysyms import keysym_of


def has_tray(x: Connection) -> bool:
    if x.display.get_selection_owner(x.atom(f"_NET_SYSTEM_TRAY_S{x.display.get_default_screen()}")):
        return True
    with contextlib.suppress(OSError, KeyError, ValueError, RuntimeError), open_dbus_connection() as bus:
        return bool(
            bus.send_and_get_reply(message_bus.NameHasOwner("org.kde.StatusNotifierWatcher"), timeout=2).body[0]
        )
    return False


def hotkey_is_taken(x: Connection, hotkey: Chord) -> bool:
    """X gives each chord to one program only. Closing the connection gives it back."""
    if not (keycode := x.display.keysym_to_keycode(keysym_of(hotkey[-1]) or 0)):
        return False
    refusal = error.CatchError(error.BadAccess)
    mask = sum(MODIFIER_MASKS[key] for key in hotkey[:-1])
    x.root.grab_key(keycode, mask, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal)
    x.display.sync()
    return bool(refusal.get_error())
