"""A session's state in a few words."""

from safety.host import Status
from safety.session import PauseCause, State

_STATES = {
    State.IDLE: "No session",
    State.AWAITING_CONSENT: "Waiting for your consent",
    State.RUNNING: "Working",
    State.AWAITING_APPROVAL: "Waiting for you",
}
_CAUSES = {
    PauseCause.STARTING: "Let go of the mouse and keyboard.",
    PauseCause.PERSON: "You have the mouse and keyboard.",
    PauseCause.HOLDING: "A key or button is held down.",
    PauseCause.MENU: "Handrail's menu is open.",
    PauseCause.APPROVAL: "Nothing is done without your yes.",
    PauseCause.QUESTION: "The agent has a question.",
    PauseCause.HANDED_OVER: "The agent waits until you press Hand back.",
}
_UNTIL_RESUME = {
    PauseCause.ASKED: "The agent waits until you press Resume.",
    PauseCause.FOCUS_OUTSIDE: "You are on another monitor. Press Resume when ready.",
    PauseCause.FOCUS_PRIVATE: "You are in a password field or a private app. Resume when ready.",
    PauseCause.FOCUS_UNKNOWN: "Handrail cannot tell where you are working. Resume when ready.",
    PauseCause.ELEVATED: "An administrator's window is in front. Leave it, then Resume.",
    PauseCause.REPEATING: "The agent repeats an action to no effect. Resume, or Stop?",
    PauseCause.REFUSALS: "The agent was refused five times running. Resume, or Stop?",
}


def waits_for_resume(status: Status) -> bool:
    return status.pause_cause in _UNTIL_RESUME


def look(status: Status) -> State:
    """For the icon."""
    return State.PAUSED if status.is_resting else status.state


def headline(status: Status) -> str:
    if status.is_resting:
        return "Resting"
    if status.state is not State.PAUSED:
        return _STATES[status.state]
    if status.pause_cause is PauseCause.STARTING:
        return "Going on" if status.steps else "Starting"
    if status.pause_cause is PauseCause.HANDED_OVER:
        return "Your turn"
    return f"Paused, resuming in {status.countdown} s" if status.countdown else "Paused"


def detail(status: Status) -> str:
    if status.is_resting and not waits_for_resume(status):
        return "The agent asks for nothing now, and may go on at any time."
    if status.state is State.AWAITING_CONSENT:  # the bar shows by then only where the system asks as well
        return "Switch on “Allow Remote Interaction”, and press Share."
    if status.pause_cause:
        return (_CAUSES | _UNTIL_RESUME)[status.pause_cause]
    if status.countdown:
        return f"{status.doing} in {status.countdown} s"
    return f"{status.doing or 'Getting ready'}…"
