"""A session's state in a few words."""

from app.gui.common.translation import tr
from app.history import file_words
from safety.session.state import PauseCause, State
from safety.session.ui import Status

_STATES = {
    State.IDLE: tr("No session"),
    State.AWAITING_CONSENT: tr("Waiting for your permission"),
    State.RUNNING: tr("Working"),
    State.AWAITING_APPROVAL: tr("Waiting for you"),
}
_CAUSES = {
    PauseCause.STARTING: tr("Let go of the mouse and keyboard."),
    PauseCause.PERSON: tr("You have the mouse and keyboard."),
    PauseCause.HOLDING: tr("A key or button is held down."),
    PauseCause.MENU: tr("Handrail's menu is open."),
    PauseCause.APPROVAL: tr("The agent waits for your answer."),
    PauseCause.QUESTION: tr("The agent has a question."),
    PauseCause.HANDED_OVER: tr("The agent waits until you press Hand back."),
    PauseCause.IN_CONTROL: tr("The agent sees nothing until you press Hand back."),
}
_UNTIL_RESUME = {
    PauseCause.ASKED: tr("The agent waits until you press Resume."),
    PauseCause.FOCUS_OUTSIDE: tr("You are on another monitor. Press Resume when ready."),
    PauseCause.FOCUS_PRIVATE: tr("You are in a password field or a private app. Resume when ready."),
    PauseCause.FOCUS_UNKNOWN: tr("Handrail cannot tell where you are working. Resume when ready."),
    PauseCause.ELEVATED: tr("An administrator's window is in front. Leave it, then Resume."),
    PauseCause.REPEATING: tr("The agent repeats an action to no effect. Resume, or Stop?"),
    PauseCause.REFUSALS: tr("The agent was refused five times in a row. Resume, or Stop?"),
}


def waits_for_resume(status: Status) -> bool:
    return status.pause_cause in _UNTIL_RESUME


def icon_state(status: Status) -> State:
    """The state whose icon is shown. An idle session looks paused."""
    return State.PAUSED if status.is_idle else status.state


def _may_go_on_unasked(status: Status) -> bool:
    return status.is_idle and status.pause_cause is not PauseCause.IN_CONTROL


def headline(status: Status) -> str:
    if _may_go_on_unasked(status):
        return tr("Resting")
    if status.state is not State.PAUSED:
        return _STATES[status.state]
    if status.pause_cause is PauseCause.STARTING:
        return tr("Going on") if status.steps else tr("Starting")
    if status.pause_cause in (PauseCause.HANDED_OVER, PauseCause.IN_CONTROL):
        return tr("Your turn")
    return (
        tr("Paused, resuming in {countdown} s").format(countdown=status.countdown) if status.countdown else tr("Paused")
    )


def needs_explaining(status: Status) -> bool:
    """Whether the person should see the details unasked. A resting session pauses all the time as they work."""
    is_waiting = status.state in (State.PAUSED, State.AWAITING_CONSENT)
    return waits_for_resume(status) or (is_waiting and not status.is_idle)


def brief_note(status: Status) -> str:
    """What the small bar says beside the state, if anything."""
    if status.state is State.RUNNING and status.countdown:
        return detail(status)
    return tr("{files} changed").format(files=file_words.count(status.files.changed)) if status.files.changed else ""


def detail(status: Status) -> str:
    if _may_go_on_unasked(status) and not waits_for_resume(status):
        return tr("The agent asks for nothing now, and may go on at any time.")
    if status.state is State.AWAITING_CONSENT:  # the bar shows by then only where the system asks as well
        return tr("Switch on “Allow Remote Interaction”, and press Share.")
    if status.pause_cause:
        return (_CAUSES | _UNTIL_RESUME)[status.pause_cause]
    if status.countdown:
        return tr("{doing} in {countdown} s").format(doing=status.doing, countdown=status.countdown)
    return f"{status.doing or 'Getting ready'}…"
