"""An action in plain words, for the log, the prompt and the model."""

from safety import actions
from safety.actions import QUOTED_CHARACTERS
from safety.actions.keys import ENTER_KEYS, spell
from safety.actions.registry import Action
from safety.desktop.elements import Element
from safety.policy.concerns import Concern
from safety.policy.target import Spot, Target
from safety.text import one_line

_ROLES = {"menu_item": "menu item", "text_field": "field", "password_field": "password field"}


def describe(action: Action, target: Target | None, *, done: bool) -> str:
    """Only what took place gets the past tense."""
    to_do, did, rest, towards = action.wording()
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


def allowed_ahead(concern: Concern, spot: Spot) -> str:
    """What a yes for several times covers."""
    what = "moving to the trash" if concern.goes_to_trash else naming(concern.control or spot.element) or "this field"
    return f"{what} {where(spot)}"


def where(spot: Spot) -> str:
    return one_line(f"in {spot.window.display_name}" + (f", on {spot.site}" if spot.site else ""))
