"""Sets locks, latches and keyboard aids aside for one action, so that input means what it was judged to mean."""

import contextlib
from dataclasses import dataclass, field

from Xlib import X, error

from safety.desktop.x11.xinput import InputDevices
from safety.desktop.x11.xkb import Controls, KeyboardAid, Xkb

NUM_LOCK: int = X.Mod2Mask
MODIFIER_MASKS: dict[str, int] = {"ctrl": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "super": X.Mod4Mask}

# Sticky Keys stays on: switching it off would wipe Caps Lock, Num Lock and the chosen layout.
_SUSPENDED_AIDS = (
    KeyboardAid.SLOW_KEYS
    | KeyboardAid.BOUNCE_KEYS
    | KeyboardAid.MOUSE_KEYS
    | KeyboardAid.GESTURES
    | KeyboardAid.OVERLAYS
)
_TWO_KEYS = 1 << 6  # the option by which any chord switches Sticky Keys off


@dataclass(frozen=True)
class SavedState:
    """The locks, latches and keyboard aids that have to be put back after an action."""

    locked: int = 0
    latched: int = 0
    latched_group: int = 0
    controls: dict[int, Controls] = field(default_factory=dict)  # by device, the master first


class KeyboardState:
    """The keyboard's state before an action, and the means to put it back."""

    def __init__(self, xkb: Xkb, devices: InputDevices) -> None:
        self._xkb = xkb
        self._devices = devices
        self._unlocked = 0  # the locks that are off because of us; `saved` also has those that are about to be
        self._pressed = 0  # the modifiers that the agent has pressed, which Sticky Keys may have latched
        self.saved = SavedState()

    def save(self, *, presses_keys: bool) -> bool:
        """Returns whether there is anything to set aside."""
        state = self._xkb.state()
        harmless_locks = NUM_LOCK if presses_keys else NUM_LOCK | X.LockMask
        controls = self._controls_to_change() if presses_keys else {}
        self.saved = SavedState(state.locked & ~harmless_locks, state.latched, state.latched_group, controls)
        return self.saved != SavedState()

    def set_aside(self) -> None:
        saved = self.saved
        self._unlocked = self._xkb.state().locked & saved.locked
        self._xkb.lock(self._unlocked, on=False)
        if saved.latched or saved.latched_group:
            self._xkb.latch(0xFF, on=False)
        # The master copies the controls of whichever keyboard was used last, so the person's keep their aids.
        ours = (self._devices.master_keyboard, self._devices.xtest_keyboard)
        self._set_controls({key: _suspended(old) if key in ours else old for key, old in saved.controls.items()})

    def note_press(self, modifiers: int) -> None:
        self._pressed |= modifiers

    def restore(self) -> None:
        saved = self.saved
        self._undo_own_latches()
        if self._unlocked:
            # By toggling: a lock that is on again was pressed by the person, who had left it on.
            pressed = self._xkb.state().locked & self._unlocked
            self._xkb.lock(pressed, on=False)
            self._xkb.lock(self._unlocked & ~pressed, on=True)
        if saved.latched:
            self._xkb.latch(saved.latched | self._xkb.state().latched, on=True)
        if saved.latched_group and not self._xkb.state().latched_group:
            self._xkb.latch_group(saved.latched_group)
        self._set_controls(saved.controls)
        self._unlocked = 0
        self.saved = SavedState()

    def take_over(self, saved: SavedState) -> None:
        """Adopts the saved state of a dead process, which may not have got as far as unlocking."""
        self.saved = saved
        self._unlocked = saved.locked & ~self._xkb.state().locked

    def sticky_modifiers(self, device: int) -> set[str] | None:
        """Those that the person has latched or locked. None if that keyboard has no Sticky Keys."""
        if not self._xkb.controls(device).enabled & KeyboardAid.STICKY_KEYS:
            return None
        state = self._xkb.state()
        mask = state.latched | state.locked | self.saved.latched | self.saved.locked
        return {name for name, bit in MODIFIER_MASKS.items() if mask & bit}

    def _undo_own_latches(self) -> None:
        if self._pressed:
            state = self._xkb.state()
            if state.latched & self._pressed:
                self._xkb.latch(state.latched, on=False)
                self._xkb.latch(state.latched & ~self._pressed, on=True)
            if locked := state.locked & self._pressed:
                self._xkb.lock(locked, on=False)
        self._pressed = 0

    def _controls_to_change(self) -> dict[int, Controls]:
        master = self._devices.master_keyboard
        ours = [self._xkb.controls(device) for device in (master, self._devices.xtest_keyboard)]
        if all(controls == _suspended(controls) for controls in ours):
            return {}
        found = {}
        for device in (master, *self._devices.keyboards()):
            with contextlib.suppress(error.XError):  # unplugged just now
                found[device] = self._xkb.controls(device)
        return found

    def _set_controls(self, by_device: dict[int, Controls]) -> None:
        for device, controls in by_device.items():
            with contextlib.suppress(error.XError):  # unplugged just now
                self._xkb.set_controls(device, controls)


def _suspended(controls: Controls) -> Controls:
    is_sticky = controls.enabled & KeyboardAid.STICKY_KEYS
    options = controls.options & ~_TWO_KEYS if is_sticky else controls.options
    return Controls(controls.enabled & ~int(_SUSPENDED_AIDS), options)
