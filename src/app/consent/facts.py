"""What the consent dialog says of a session."""

from app import wording
from app.consent.model_facts import model_facts
from safety import probes
from safety.keys import spell
from safety.probes import Glimpse
from safety.terms import Terms
from safety.text import one_line

_CONSEQUENTIAL = "buying, sending, deleting and the like"
_CONFIRM = {
    "ask": f"Handrail asks you before {_CONSEQUENTIAL}. It goes by the names of controls, so it can miss one.",
    "deny": f"Handrail refuses {_CONSEQUENTIAL}. It goes by the names of controls, so it can miss one.",
    "off": f"Handrail does not ask before {_CONSEQUENTIAL}; only before a command runs.",
    "every": "Handrail asks you before every click and key.",
}
_ACCESSIBILITY = {
    False: "Handrail switches accessibility on to read what the agent clicks, and off again afterwards.",
    None: "This desktop has no accessibility service, so Handrail cannot read apps, and asks about each.",
}
_NO_SANDBOX = (
    "A virtual desktop, not your own screen. It is no sandbox: its programs have your rights, and can reach your files "
    "and the network."
)
_THROWN_AWAY = "They start with an empty home folder, which is deleted at the end with all that is saved in it."
_SYSTEM_ASKS = (
    "The system asks next: switch on “Allow Remote Interaction” there, and press Share. Accessibility is on during "
    "the session."
)
_WEAKER = "These safeguards are weaker on Wayland. With a virtual desktop, the agent does not use your screen at all."
_NO_OWN_WINDOW = (
    "Handrail has found no window of this agent's own, so it cannot keep the agent out of one. Untick that app here."
)


def facts(terms: Terms, glimpse: Glimpse | None) -> dict[str, str]:
    """There is no glimpse of a virtual desktop."""
    found = _agent(terms)
    found["Screen"] = _NO_SANDBOX if terms.is_virtual else f"{terms.monitor}, with your real mouse and keyboard."
    if probes.weaknesses() and not terms.is_virtual:
        found["Screen"] += f" {_SYSTEM_ASKS}"
    if terms.apps:
        found["Programs"] = f"{one_line(', '.join(terms.apps), 400)}. {_THROWN_AWAY}"
    if terms.client and glimpse:
        own = {layer.window.app: None for layer in glimpse.layers if layer.window.pid in terms.client.processes}
        found["Its own window"] = (
            one_line(f"{', '.join(own)}: the agent gets no input there.") if own else _NO_OWN_WINDOW
        )
    if terms.model:
        scope = terms.scope
        lists = {"Only apps": scope.allowed_apps, "Blocked apps": scope.blocked_apps}
        lists |= {"Only sites": scope.allowed_sites, "Blocked sites": scope.blocked_sites}
        found["Confirm mode"] = f"“{terms.confirm}”. {_CONFIRM[terms.confirm]}"
        found |= {name: one_line(", ".join(entries), 200) for name, entries in lists.items() if entries}
    if glimpse and not glimpse.accessibility_is_on:
        found["Accessibility"] = _ACCESSIBILITY[glimpse.accessibility_is_on]
    return found


def weaker_here(terms: Terms) -> str:
    weaknesses = () if terms.is_virtual else probes.weaknesses()
    lines = [f"{weakness.safeguard}: {weakness.words}" for weakness in weaknesses]
    return "\n•  ".join([_WEAKER, *lines]) if lines else ""


def ways_to_stop(terms: Terms) -> dict[str, str]:
    others = "or the tray, locking the screen and “handrail stop” work too."
    if terms.is_virtual:
        return {
            "To pause": "Press Pause in the window that shows the desktop. Your own mouse and keys do not pause it.",
            "To stop": f"Press {spell(terms.hotkey)}. Stop in that window {others}",
        }
    resumes = f"{terms.resume_after_s:g} s after you let go" if terms.resume_after_s else "when you press Resume"
    return {
        "To pause": f"Move the mouse or press a key. The agent goes on {resumes}.",
        "To stop": f"Press {spell(terms.hotkey)}, or push the pointer into {wording.corners(terms.corners)}. Stop in "
        f"the status bar {others}",
    }


def _agent(terms: Terms) -> dict[str, str]:
    if terms.client:
        return {
            "Agent": f"A program that calls itself “{terms.client.name}”. That name is self-declared, as is the task: "
            "Handrail cannot check them. Cost limits do not apply.",
            "Screenshots": "Go to that program, which decides where they go next, and into the log on this computer.",
        }
    if terms.model:
        return model_facts(terms)
    return {
        "Agent": "A built-in script, not an AI. It can only use a practice form.",
        "Screenshots": "Stay in the log on this computer. Nothing is sent anywhere.",
    }
