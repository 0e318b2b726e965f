"""Keys that mean more on a Mac. Cmd is "super", and Option is "alt"."""

from collections.abc import Iterator

from safety.desktop.program_kinds import is_kind
from safety.policy.concerns import SCREENSHOT, Concern, act, command, deletion
from safety.policy.target import Spot

# Elsewhere in a terminal any chord may run the line. These never reach the shell.
SAFE_IN_A_TERMINAL = [{"super", key} for key in ("c", "n", "t", "Tab", " ")]


def mac_concerns(keys: set[str], spot: Spot) -> Iterator[Concern]:
    is_in_dialog = bool(spot.reading.question or spot.reading.in_file_chooser)
    if "super" not in keys:
        if "BackSpace" in keys and not spot.takes_text and is_kind(spot.window, "backspace_deletes"):
            yield deletion(None)
        return
    if keys >= {"alt", "Escape"}:
        yield act("quit")  # Force Quit
    if "BackSpace" in keys and keys & {"shift", "alt"}:
        yield deletion("gone")  # Empty Trash, Delete Immediately, a browser's data
    if is_in_dialog and keys in ({"super", "BackSpace"}, {"super", "d"}):
        yield act("discard")  # Don't Save, even from the field for the name
    if keys >= {"shift", "d"} and is_kind(spot.window, "mail"):
        yield act("send")
    if keys & {"r", "Return", "KP_Enter"} and is_kind(spot.window, "script_runner"):
        yield command("(the script in this window)", spot.window.display_name)
    if keys & {"#", "$", "%"} or ("shift" in keys and keys & {"3", "4", "5"}):
        yield SCREENSHOT
