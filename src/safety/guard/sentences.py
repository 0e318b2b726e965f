"""An action in plain words, for the log, the prompt and the model."""

from safety import actions
from safety.actions import Action
from safety.actions.keys import ENTER_KEYS, spell
from safety.desktop.elements import Element
from safety.policy.target import Spot, Target
from safety.text import one_line

QUOTED_CHARACTERS = 120
_KEY_SIGNS = str.maketrans("\n\t", "↵⇥")
_ROLES = {"menu_item": "menu item", "text_field": "field", "password_field": "password field"}


def describe(action: Action, target: Target | None, *, done: bool) -> str:
    """Only what took place gets the past tense."""
    to_do, did, rest, towards = _words(action)
    held = getattr(action, "modifiers", ())
    parts = [did if done else to_do, rest]
    if target:
        spot = target.spot
        triggered = None if isinstance(action, actions.Type) else spot.reading.triggered
        thing = "the window's frame" if spot.is_on_frame else naming(spot.element)
        if thing and (spot.takes_text or not (triggered or _passes_by(action, spot))):
            parts += ["in" if towards == "on" and spot.takes_text else towards, thing]
            if isinstance(action, actions.Type) and "\t" in action.text.rstrip("\t") and not spot.element.is_multiline:
                parts.append("and those after it")
        parts += [f"with {spell(held)}" if held else "", where(spot)]
        if triggered:
            parts[-1] += f", which {'pressed' if done else 'presses'} {naming(triggered) or 'a control'}"
        if len(target.under_pointer) > 1:
            end = target.under_pointer[-1]
            place = (naming(end.element), where(end) if end.window.app != spot.window.app else "")
            parts += ["to", place[0] or "a place", place[1]] if any(place) else []
    elif held:
        parts.append(f"with {spell(held)}")
    return one_line(" ".join(part for part in parts if part))


def _passes_by(action: Action, spot: Spot) -> bool:
    """A shortcut is for the window. Naming the button in focus would read as if that were pressed."""
    if not isinstance(action, actions.Key) or spot.element.role not in ("button", "link"):
        return False
    return bool({"ctrl", "alt", "super"} & set(action.chord)) and action.chord[-1] not in (*ENTER_KEYS, " ")


def naming(element: Element) -> str:
    """A quote in the name is escaped, so that the name cannot seem to end before it does."""
    name = one_line(element.name.strip().replace("\\", "\\\\"), QUOTED_CHARACTERS)
    quoted = '"' + "".join(f"\\{sign}" if sign in '"“”„‟＂' else sign for sign in name) + '"'
    role = _ROLES.get(element.role, element.role)
    if element.role in ("other", "terminal"):
        return quoted if name and element.role == "other" else ""
    if name:
        return f"the {role} {quoted}"
    return {"text_field": "", "password_field": "a password field"}.get(element.role, f"an unnamed {role}")


def where(spot: Spot) -> str:
    return one_line(f"in {spot.window.app}" + (f", on {spot.site}" if spot.site else ""))


def _words(action: Action) -> tuple[str, str, str, str]:
    """The verb, its past tense, its object, and the word that leads to the target."""
    match action:
        case actions.Screenshot():
            return "Look", "Looked", "at the screen", ""
        case actions.Zoom():
            return "Zoom", "Zoomed", "in on a part of the screen", ""
        case actions.CursorPosition():
            return "Check", "Checked", "where the pointer is", ""
        case actions.Wait(seconds):
            return "Wait", "Waited", f"{seconds:g} s", ""
        case actions.AskPerson():
            return "Ask", "Asked", "you a question", ""
        case actions.HandOver():
            return "Hand", "Handed", "over to you", ""
        case actions.Move():
            return "Move", "Moved", "the pointer", "to"
        case actions.Click(_, button, times):
            kind = {2: "double-", 3: "triple-"}.get(times, "" if button == "left" else f"{button}-")
            verb = f"{kind}click".capitalize()
            return verb, f"{verb}ed", "", ""
        case actions.Drag():
            return "Drag", "Dragged", "", ""
        case actions.MouseDown():
            return "Hold", "Held", "the left button down", "on"
        case actions.MouseUp():
            return "Let go", "Let go", "of the left button", "on"
        case actions.Scroll(_, direction, notches):
            return "Scroll", "Scrolled", f"{direction} by {notches}", "over"
        case actions.Type(text):
            return "Type", "Typed", f"'{one_line(text.translate(_KEY_SIGNS), QUOTED_CHARACTERS)}'", "into"
        case actions.Key(chord, times):
            return "Press", "Pressed", spell(chord) + (f" {times} times" if times > 1 else ""), "on"
        case actions.HoldKey(chord, seconds):
            return "Hold", "Held", f"{spell(chord)} for {seconds:g} s", "on"
