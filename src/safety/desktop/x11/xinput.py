"""Input devices, and what each of them holds down."""

import struct
from typing import NamedTuple

from Xlib import X, error
from Xlib.ext import xinput

from safety.desktop.x11.connection import XINPUT, Connection
from safety.errors import DesktopError

_QUERY_DEVICE_STATE = 30
_KEY_CLASS = 0
_BUTTON_CLASS = 1


class KeyOrButton(NamedTuple):
    """A key or a button of one device."""

    device: int
    is_key: bool
    code: int


class InputDevices:
    """The X server's keyboards and pointers, through XInput 2."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        # python-xlib would ask for 2.0, which gets no events while a menu is open.
        version = xinput.XIQueryVersion(
            display=connection.display.display, opcode=connection.opcode(XINPUT), major_version=2, minor_version=2
        )
        if (version.major_version, version.minor_version) < (2, 2):
            raise DesktopError("Handrail cannot watch your mouse and keyboard: the X server lacks XInput 2.2.")
        ids = {device.name: device.deviceid for device in connection.display.xinput_query_device(0).devices}
        self.master_keyboard: int = ids["Virtual core keyboard"]
        self.xtest_keyboard: int = ids["Virtual core XTEST keyboard"]
        self.xtest_pointer: int = ids["Virtual core XTEST pointer"]

    def held(self) -> set[KeyOrButton]:
        attached = (xinput.SlavePointer, xinput.SlaveKeyboard)
        devices = self._x.display.xinput_query_device(xinput.AllDevices).devices
        return {control for device in devices if device.use in attached for control in self._held_on(device.deviceid)}

    def keyboards(self) -> list[int]:
        """Those attached to the master, XTEST's among them."""
        devices = self._x.display.xinput_query_device(xinput.AllDevices).devices
        attached = (xinput.SlaveKeyboard, self.master_keyboard)
        return [device.deviceid for device in devices if (device.use, device.attachment) == attached]

    def is_xtest(self, control: KeyOrButton) -> bool:
        return control.device in (self.xtest_keyboard, self.xtest_pointer)

    def takes_effect(self, control: KeyOrButton) -> bool:
        """False once another device has let go of the same key, which is how a person frees a stuck one."""
        if control.is_key:
            return bool(self._x.display.query_keymap()[control.code // 8] >> control.code % 8 & 1)
        return bool(self._x.root.query_pointer().mask & (X.Button1Mask | X.Button2Mask | X.Button3Mask))

    def _held_on(self, device: int) -> list[KeyOrButton]:
        try:
            reply = self._x.query(XINPUT, _QUERY_DEVICE_STATE, struct.pack("=B3x", device))
        except error.XError:  # unplugged just now
            return []
        held = []
        offset = 24
        for _ in range(reply[0]):
            kind = reply[offset]
            length = reply[offset + 1]
            if kind in (_KEY_CLASS, _BUTTON_CLASS):
                bits = int.from_bytes(reply[offset + 4 : offset + 36], "little")
                held += [KeyOrButton(device, kind == _KEY_CLASS, code) for code in range(256) if bits >> code & 1]
            offset += length
        return held
