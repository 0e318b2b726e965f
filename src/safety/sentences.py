"""An action in plain words, for the log."""

from safety import actions
from safety.actions import Action
from safety.keys import spell
from safety.text import one_line

QUOTED_CHARACTERS = 120
_KEY_SIGNS = str.maketrans("\n\t", "↵⇥")


def describe(action: Action, app: str | None, *, done: bool) -> str:
    """Only what took place gets the past tense."""
    to_do, did, rest = _words(action)
    held = getattr(action, "modifiers", ())
    parts = (did if done else to_do, rest, f"with {spell(held)}" if held else "", f"in {app}" if app else "")
    return one_line(" ".join(part for part in parts if part))


def _words(action: Action) -> tuple[str, str, str]:
    match action:
        case actions.Screenshot():
            return "Look", "Looked", "at the screen"
        case actions.Zoom():
            return "Zoom", "Zoomed", "in on a part of the screen"
        case actions.CursorPosition():
            return "Check", "Checked", "where the pointer is"
        case actions.Wait(seconds):
            return "Wait", "Waited", f"{seconds:g} s"
        case actions.Move():
            return "Move", "Moved", "the pointer"
        case actions.Click(_, button, times):
            kind = {2: "double-", 3: "triple-"}.get(times, "" if button == "left" else f"{button}-")
            verb = f"{kind}click".capitalize()
            return verb, f"{verb}ed", ""
        case actions.Drag():
            return "Drag", "Dragged", ""
        case actions.MouseDown():
            return "Hold", "Held", "the left button down"
        case actions.MouseUp():
            return "Let go", "Let go", "of the left button"
        case actions.Scroll(_, direction, notches):
            return "Scroll", "Scrolled", f"{direction} by {notches}"
        case actions.Type(text):
            return "Type", "Typed", f"'{one_line(text.translate(_KEY_SIGNS), QUOTED_CHARACTERS)}'"
        case actions.Key(chord, times):
            return "Press", "Pressed", spell(chord) + (f" {times} times" if times > 1 else "")
        case actions.HoldKey(chord, seconds):
            return "Hold", "Held", f"{spell(chord)} for {seconds:g} s"
