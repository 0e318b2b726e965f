"""Whether an open menu holds the keyboard. The only sign is that no other window can get the focus."""

import contextlib

from Xlib import X

from safety.desktop.wayland.portal import until, wait_for
from safety.desktop.x11.connection import Connection
from safety.desktop.x11.windows import X11Inspector

_FOCUS_S = 1.0
_UNDECORATED = [2, 0, 0, 0, 0]


def keyboard_is_grabbed() -> bool:
    """It takes the focus for a moment, so it is only for just before a prompt, which takes it anyway."""
    x = Connection(is_xwayland=True)
    with contextlib.closing(X11Inspector(x, None)) as inspector:
        probe = x.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        probe.change_property(hints := x.atom("_MOTIF_WM_HINTS"), hints, 32, _UNDECORATED)
        probe.map()

        def has_focus() -> bool:
            inspector.activate(probe.id)
            return bool(x.display.get_input_focus().focus == probe)

        return not wait_for(until(has_focus, _FOCUS_S, pause_s=0.03))
