"""Opens the interlock's X11 watcher, injector and inspector, on the one connection that they must share."""

from safety.desktop.protocols import Devices
from safety.desktop.x11.connection import Connection
from safety.desktop.x11.hotkey_grab import X11HotkeyGrab
from safety.desktop.x11.inject import X11Injector
from safety.desktop.x11.keyboard import Keyboard
from safety.desktop.x11.keyboard_state import KeyboardState
from safety.desktop.x11.screen_lock import ScreenLock
from safety.desktop.x11.watch import X11Watcher
from safety.desktop.x11.windows import X11Inspector
from safety.desktop.x11.xinput import InputDevices
from safety.desktop.x11.xkb import Xkb


def open_x11_devices(own_window: int | None) -> Devices:
    connection = Connection()
    devices = InputDevices(connection)
    xkb = Xkb(connection)
    state = KeyboardState(xkb, devices)
    watcher = X11Watcher(connection, devices, xkb, state, ScreenLock(connection))
    injector = X11Injector(connection, devices, Keyboard(xkb, devices.xtest_keyboard), state, watcher)
    inspector = X11Inspector(connection, own_window)
    return Devices(watcher, injector, inspector, hotkey_grab=X11HotkeyGrab(watcher.held_key_names))
