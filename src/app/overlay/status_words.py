"""A session's state in a few words."""

from safety.host import Status
from safety.session import PauseCause, State

_STATES = {State.IDLE: "No session", State.AWAITING_CONSENT: "Waiting for your consent", State.RUNNING: "Working"}
_CAUSES = {
    PauseCause.STARTING: "Let go of the mouse and keyboard.",
    PauseCause.PERSON: "You have the mouse and keyboard.",
    PauseCause.HOLDING: "A key or button is held down.",
    PauseCause.MENU: "Handrail's menu is open.",
    PauseCause.ASKED: "The agent waits until you press Resume.",
    PauseCause.FOCUS_OUTSIDE: "You are on another monitor. Press Resume when ready.",
}


def waits_for_resume(status: Status) -> bool:
    return status.pause_cause in (PauseCause.ASKED, PauseCause.FOCUS_OUTSIDE)


def headline(status: Status) -> str:
    if status.state is not State.PAUSED:
        return _STATES[status.state]
    if status.pause_cause is PauseCause.STARTING:
        return "Starting"
    return f"Paused, resuming in {status.countdown} s" if status.countdown else "Paused"


def detail(status: Status) -> str:
    if status.pause_cause:
        return _CAUSES[status.pause_cause]
    if status.countdown:
        return f"{status.doing} in {status.countdown} s"
    return f"{status.doing or 'Getting ready'}…"
