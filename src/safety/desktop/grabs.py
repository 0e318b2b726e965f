"""Holds input back while another program has grabbed the keyboard or the mouse, and would get it instead."""

from collections.abc import Callable

from safety.actions.keys import Chord
from safety.desktop.protocols import InputError, Inspector, Waiting

_TRIES = 50  # a window manager keeps the devices for a moment after its own shortcut or click
_POLL_S = 0.02
_GRABBED = "A program has taken hold of the {}, and might get this input instead. Press Escape, or ask the person."


def await_keyboard(inspector: Inspector, window: int, chord: Chord, *, is_for_menu: bool) -> Waiting[None]:
    """Raises InputError if it stays grabbed. Escape passes, since it is the way out of most grabs."""
    if (grabs := inspector.other_grabs) and chord != ("Escape",):
        yield from _await_ungrab(lambda: grabs.takes_keys(window, is_for_menu=is_for_menu), "keyboard")


def await_mouse(inspector: Inspector) -> Waiting[None]:
    """Raises InputError if it stays grabbed."""
    if grabs := inspector.other_grabs:
        yield from _await_ungrab(grabs.takes_clicks, "mouse")


def _await_ungrab(is_grabbed: Callable[[], bool], device: str) -> Waiting[None]:
    for _ in range(_TRIES):
        if not is_grabbed():
            return
        yield _POLL_S
    raise InputError(_GRABBED.format(device))
