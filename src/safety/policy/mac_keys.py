"""Keys that mean more on a Mac. Cmd is "super", and Option is "alt"."""

from safety.policy.concerns import SCREENSHOT, Concern, act, command
from safety.policy.programs import is_kind
from safety.policy.target import Spot

# Elsewhere in a terminal any chord may run the line. These never reach the shell.
SAFE_IN_A_TERMINAL = [{"super", key} for key in ("c", "n", "t", "Tab", " ")]


def mac_concern(keys: set[str], spot: Spot) -> Concern | None:
    is_in_dialog = bool(spot.reading.question or spot.reading.in_file_chooser)
    if "super" not in keys:
        is_removing = "BackSpace" in keys and not spot.takes_text and is_kind(spot.window, "backspace_deletes")
        return act("delete") if is_removing else None
    if keys >= {"alt", "Escape"}:
        return act("quit")  # Force Quit
    if "BackSpace" in keys and keys & {"shift", "alt"}:
        return act("delete", is_permanent=True)  # Empty Trash, Delete Immediately, a browser's data
    if is_in_dialog and keys in ({"super", "BackSpace"}, {"super", "d"}):
        return act("discard")  # Don't Save, even from the field for the name
    if keys >= {"shift", "d"} and is_kind(spot.window, "mail"):
        return act("send")
    if keys & {"r", "Return", "KP_Enter"} and is_kind(spot.window, "script_runner"):
        return command("(the script in this window)", spot.window.app)
    if keys & {"#", "$", "%"} or ("shift" in keys and keys & {"3", "4", "5"}):
        return SCREENSHOT
    return None
