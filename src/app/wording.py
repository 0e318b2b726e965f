"""Figures and outcomes as people read them, in the windows and the terminal alike."""

from datetime import datetime

from safety.journal.records import Event, Summary

OUTCOMES = {
    None: "Running",
    "finished": "Finished",
    "failed": "Failed",
    "stopped": "Stopped",
    "declined": "Not allowed",
    "limit": "Limit reached",
    "interrupted": "Interrupted",
}
_INTERRUPTED = "Handrail was ended during this session. An action without a result may have happened."


def conclusion(session: Summary, events: list[Event]) -> tuple[str, float]:
    """The final answer or the reason for the end, and the seconds that the session ran."""
    if events and events[-1].kind == "ended":
        return events[-1].data["message"], events[-1].data["seconds"]
    last = events[-1].time if events else session.started
    seconds = (datetime.fromisoformat(last) - datetime.fromisoformat(session.started)).total_seconds()
    return _INTERRUPTED if session.outcome else "The session has not ended yet.", seconds


def cost(usd: float | None) -> str:
    if usd is None:
        return "cost unknown"
    return "under $0.01" if 0 < usd < 0.005 else f"${usd:.2f}"


def totals(steps: int, seconds: float, cost_usd: float | None) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{steps} step{'' if steps == 1 else 's'}  ·  {minutes}:{rest:02}  ·  {cost(cost_usd)}"


def clock_time(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%H:%M:%S}"


def day_and_time(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}"


def corners(setting: str) -> str:
    return "the marked top-left corner" if setting == "top-left" else "a marked corner"
