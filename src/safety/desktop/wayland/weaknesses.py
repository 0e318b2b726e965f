"""The safeguards that hold less on Wayland. docs/wayland.md has the whole of it."""

from safety.desktop.protocols import Weakness

_CLIPBOARD = Weakness(
    "Clipboard",
    "Characters that your keyboard lacks are pasted. What you had copied is put back, but can lose its formatting, "
    "and is lost if Handrail crashes just then.",
)

WITH_HELPER = (
    Weakness(
        "Pausing",
        "Keys that a screen reader takes for itself do not pause the agent. Moving the mouse does.",
    ),
    _CLIPBOARD,
)

WITHOUT_HELPER = (
    Weakness(
        "Pausing",
        "Moving the mouse pauses the agent. A key or click can be missed while it types or holds a key, and holding "
        "Ctrl, Shift or a button may not keep it paused.",
    ),
    Weakness(
        "Stopping",
        "In GNOME's overview, menus and dialogs, the corners work but the hotkey and Stop do not. The agent can only "
        "press Escape there.",
    ),
    Weakness(
        "Approvals",
        "Handrail cannot tell which app or control is under a click. It reads the words there from the picture, which "
        "can go wrong, and asks whenever it finds none.",
    ),
    Weakness("Private apps", "While one is running, the whole picture is black and no input is made."),
    _CLIPBOARD,
)
