"""The stop hotkey, which the helper recognises in the overview too, and under a window that takes all shortcuts."""

from safety.actions.keys import MODIFIERS, Chord, spell
from safety.desktop.wayland.helper.connection import HelperConnection
from safety.desktop.wayland.keymap import EVDEV_OFFSET, Layout, keysym_name
from safety.errors import DesktopError

_ACCELERATORS = {"ctrl": "<Control>", "alt": "<Alt>", "shift": "<Shift>", "super": "<Super>"}


class HelperHotkey:
    """Tells the helper which keys make the hotkey, in all the person's layouts."""

    def __init__(self, helper: HelperConnection) -> None:
        self._helper = helper
        self._told_for: list[Layout] | None = None

    def hold(self, hotkey: Chord, layouts: list[Layout]) -> None:
        if not layouts or layouts is self._told_for:  # the compositor has yet to tell them
            return
        modifiers = [key for key in hotkey if key in MODIFIERS]
        (key,) = (key for key in hotkey if key not in MODIFIERS)
        places = (layout.get(key) for layout in layouts)
        keycodes = [place.code + EVDEV_OFFSET for place in places if place and place.code is not None]
        if not keycodes:
            raise DesktopError(f"Your keyboard layouts lack the stop hotkey, {spell(hotkey)}. Choose another.")
        accelerator = "".join(_ACCELERATORS[modifier] for modifier in modifiers) + keysym_name(key)
        self._helper.ask("hotkey", accelerator=accelerator, modifiers=modifiers, keycodes=keycodes)
        self._told_for = layouts
