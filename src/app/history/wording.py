"""Figures and outcomes as people read them, in the windows and the terminal alike."""

from datetime import datetime

from agent.answers import NO_ANSWER
from agent.mcp.known_clients import UNNAMED, habits_of
from agent.providers.models import known_models
from safety.journal.events import Ended
from safety.journal.records import Event, Summary
from safety.text import one_line

OUTCOMES = {
    None: "Running",
    "finished": "Finished",
    "failed": "Failed",
    "stopped": "Stopped",
    "declined": "Not allowed",
    "limit": "Limit reached",
    "interrupted": "Interrupted",
}
WITHOUT_ACTING = "Answered without acting"
CONTINUE = "Continue the task from where you left off."
CONTINUE_FROM_RECORD = "Continue this task, going by Handrail's summary of its record: "
UNKNOWN_COST = "no price"
MCP_SUFFIX = " (MCP)"  # after an MCP client's name
_INTERRUPTED = "Handrail was ended during this session. An action without a result may have happened."


def conclusion(session: Summary, events: list[Event]) -> tuple[str, float]:
    """The final answer or the reason for the end, and the seconds that the session ran."""
    if events and isinstance(ended := events[-1].body, Ended):
        return ended.message, ended.seconds
    last = events[-1].time if events else session.started
    seconds = (datetime.fromisoformat(last) - datetime.fromisoformat(session.started)).total_seconds()
    unrecorded = {None: "The session has not ended yet.", "interrupted": _INTERRUPTED}
    return unrecorded.get(session.outcome, "The log does not say how it ended."), seconds


def is_agents_answer(session: Summary, message: str) -> bool:
    """Whether a session's conclusion is in the agent's words, and not in Handrail's."""
    return session.outcome == "finished" and bool(session.model) and message != NO_ANSWER


def outcome(session: Summary) -> str:
    """For lists, which show no message. An outside agent's session can also finish with no answer at all."""
    has_own_model = session.model and not session.model.endswith(MCP_SUFFIX)
    if session.outcome == "finished" and not session.steps and has_own_model:
        return WITHOUT_ACTING
    return OUTCOMES[session.outcome]


def task_line(session: Summary) -> str:
    return one_line(" ".join(session.task[:1000].split()), 200)


def own_tasks(sessions: list[Summary]) -> list[str]:
    """Those that the person wrote for a model, each once."""
    with_model = [one.task for one in sessions if one.model and not one.model.endswith(MCP_SUFFIX)]
    return list(dict.fromkeys(task for task in with_model if not task.startswith((CONTINUE, CONTINUE_FROM_RECORD))))


def agent(session: Summary) -> str:
    if not session.model:
        return "Practice script" if session.steps else "None"
    return one_line(agent_name(session.model), 60)


def agent_name(recorded: str, *, in_sentence: bool = False) -> str:
    """A model or an MCP client as people call it, from its name in the journal. A host stays as it is."""
    if not recorded.endswith(MCP_SUFFIX):
        return known.name if (known := known_models().get(recorded)) else one_line(recorded)
    name = habits_of(recorded.removesuffix(MCP_SUFFIX)).name  # older records have the name that it declared
    if name == UNNAMED:
        return "an unnamed agent" if in_sentence else "Unnamed agent"
    return one_line(name, 60)


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def cost(usd: float) -> str:
    return "under $0.01" if 0 < usd < 0.005 else f"${usd:.2f}"


def session_cost(session: Summary) -> str:
    """For a column. An MCP client pays its own way, so Handrail has no cost to give for it."""
    if session.cost_usd is not None:
        return cost(session.cost_usd)
    return "" if (session.model or "").endswith(MCP_SUFFIX) else UNKNOWN_COST


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def totals(steps: int, seconds: float, cost_usd: float | None) -> str:
    """The cost is left out where it is not known."""
    return "  ·  ".join([count(steps, "step"), duration(seconds), *([] if cost_usd is None else [cost(cost_usd)])])


def clock_time(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%H:%M:%S}"


def day_and_time(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}"


def short_time(timestamp: str) -> str:
    """Such as "3 Mar, 14:05", with the year only if it is another."""
    time = datetime.fromisoformat(timestamp).astimezone()
    year = "" if time.year == datetime.now().astimezone().year else f" {time.year}"
    return f"{time.day} {time:%b}{year}, {time:%H:%M}"


def corners(setting: str) -> str:
    return "the red top-left corner" if setting == "top-left" else "a red corner of the screen"
