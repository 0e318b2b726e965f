"""The log's sentences for the events between steps."""

from app.history import file_words, wording
from app.history.site_words import AGREED_BY
from safety.journal import events
from safety.journal.records import Event
from safety.journal.secrets import shorten_withheld

_PAUSES = {
    "person": "Paused: you took over",
    "holding": "Paused: you took over",
    "focus_outside": "Paused: the keyboard focus is on another monitor",
    "focus_private": "Paused: the keyboard focus is in a private app or a password field",
    "focus_unknown": "Paused: Handrail cannot tell which app has the keyboard focus",
    "asked": "Paused until you resume",
    "in_control": "Paused: you have control, and nothing is captured",
    "menu": "Paused while Handrail's menu is open",
    "elevated": "Paused: a window with administrator rights is in front, and Windows shields it from Handrail",
    "repeating": "Paused: the agent was repeating an action to no effect",
    "refusals": "Paused: the agent was refused five times in a row",
}
ASKED = "You were asked: "
_QUESTIONS = {"question": "The agent asks: ", "hand_over": "Your turn, with nothing captured: "}
_NO_BY = {
    "person": "You said no",
    "timeout": "No answer in time, which means no",
    "takeover": "You used the computer instead, so the question was withdrawn",
    "nobody": "Nobody could be asked, which means no",
    "stop": "The session ended without an answer",
    "cancelled": "The agent withdrew the question",
}


def note_for(event: Event) -> str | None:
    """None for an event that has no row of its own."""
    match body := event.body:
        case events.Consent():
            return _consent(body)
        case events.Title():
            return f"The agent calls its task: {body.title}"
        case events.Idle():
            return "Resting: the agent has asked for nothing in a while"
        case events.Active():
            return "The agent is back"
        case events.Refocused():
            return f"Giving the focus back to {body.app}, from the agent's own window"
        case events.Paused():
            return _PAUSES.get(body.cause or "", "Paused")
        case events.Resumed():
            return "Resumed"
        case events.Question(type="approval"):
            headline = f"{body.headline}. " if body.headline else ""
            return f"{ASKED}{headline}{shorten_withheld(body.sentence)}. {body.why} {body.command}".strip()
        case events.Question():
            return _QUESTIONS[body.type] + body.text
        case events.Answer():
            return _answer(body)
        case events.Told():
            return f"You told the agent: {body.text}"
        case events.Revoked(by="refusal"):
            return "What you had allowed ahead in that app has ended, since this was not allowed"
        case events.Revoked():
            return "You revoked what you had allowed ahead"
        case events.SiteAgreed():
            unsaved = f". It was not added to your trusted sites: {body.problem}" if body.problem else ""
            return f"Text may go to {body.site}, {AGREED_BY.get(body.by, 'which is agreed')}{unsaved}"
        case events.HostAsked(refusal=""):
            return f"A program in the sandbox asks for {body.host}"
        case events.HostAsked():
            return f"The sandbox refused {body.host}. {body.refusal}"
        case events.FilesProtected():
            return file_words.protected_note(body)
        case events.FilesChanged():
            return file_words.changed_note(body)
        case events.Released():
            return "Handrail had to let go of the left button, so a click may have happened there"
        case events.Damaged():
            return f"Event {event.seq} cannot be read"
        case events.AccessibilityOn():
            return "Accessibility is switched on until the session ends"
        case events.ReviewRequest():
            return f"Asking {body.model} at {body.host} for a second opinion"
        case events.ReviewResult():
            return body.why or "The second model saw no reason to ask"
        case events.Retry():
            return f"{body.cause}; trying again in {body.seconds:g} s"
        case events.Skipped():
            return f"Left out after that: {', '.join(body.actions)}"
    return None


def _answer(answer: events.Answer) -> str:
    words = f": {answer.text}" if answer.text else ""
    if not answer.yes:
        return _NO_BY[answer.by] + words
    allowed = "You allowed it" + (f" up to {answer.times} times" if answer.times > 1 else "")
    return {"approval": allowed, "question": f"You answered{words}", "hand_over": "You handed back"}[answer.type]


def _consent(consent: events.Consent) -> str:
    agent = wording.agent_name(consent.model, in_sentence=True) if consent.model else "the practice script"
    virtual = "a virtual desktop in a sandbox" if consent.sandbox else "a virtual desktop with no sandbox"
    place = virtual if consent.desktop == "virtual" else f"monitor {consent.monitor.number}"
    sent = (
        f"screenshots go to {'that agent' if consent.client else consent.host}" if consent.model else "nothing is sent"
    )
    if consent.command_sandbox is not None:
        sent += "; commands run in a sandbox" if consent.command_sandbox else "; commands have no sandbox"
    if consent.headless:
        return f"Started {agent} on {place}, with no screen to ask anybody on; {sent}"
    return f"You allowed {agent} on {place}; {sent}"
