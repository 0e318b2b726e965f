"""The safeguards that hold less on Wayland. docs/wayland.md has the whole of it."""

from safety.desktop.protocols import Weakness

WEAKNESSES = (
    Weakness(
        "Pausing",
        "Moving the mouse pauses the agent. One key or click in the midst of its own input can be missed, and holding "
        "Ctrl, Shift or a button does not keep it paused.",
    ),
    Weakness(
        "Hotkey",
        "It does not stop the agent while GNOME's overview, or one of GNOME's own menus or dialogs, is open. "
        "The corners do.",
    ),
    Weakness(
        "Approvals",
        "Handrail cannot tell which app or control is under a click. It reads the words there from the picture, which "
        "can go wrong, and asks whenever it finds none.",
    ),
    Weakness(
        "Private apps",
        "Single windows cannot be blacked out. While a private app is running, the whole picture is black and no input "
        "is made.",
    ),
)
