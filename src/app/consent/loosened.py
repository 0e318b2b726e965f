"""Which safeguards are weaker than in the last session, so that no change to them goes by unseen."""

from typing import Any

from app.settings import Settings
from safety.keys import parse_chord, spell

_HIGHER_IS_LOOSER = {
    "max_steps": "The step limit rose from {:g} to {:g}.",
    "max_minutes": "The time limit rose from {:g} to {:g} minutes.",
    "max_cost_usd": "The cost limit rose from ${:g} to ${:g}.",
    "daily_cost_usd": "The daily cost limit rose from ${:g} to ${:g}.",
}
_STRICTEST_FIRST = ("every", "deny", "ask", "off")


def loosened(last: dict[str, Any] | None, now: dict[str, Any]) -> list[str]:
    """Both are records of terms. Before the first session, the defaults stand for the last."""
    last = last or Settings().model_dump()
    found = [words.format(last[key], now[key]) for key, words in _HIGHER_IS_LOOSER.items() if now[key] > last[key]]
    if _STRICTEST_FIRST.index(now["confirm"]) > _STRICTEST_FIRST.index(last["confirm"]):
        found.append(f"The confirm mode went from “{last['confirm']}” to “{now['confirm']}”.")
    if (last["corners"], now["corners"]) == ("any", "top-left"):
        found.append("Only the top-left corner stops the agent now.")
    if now["resume_after_s"] and not 0 < last["resume_after_s"] <= now["resume_after_s"]:
        before = f"after {last['resume_after_s']:g} s" if last["resume_after_s"] else "when you press Resume"
        found.append(f"The agent resumes after {now['resume_after_s']:g} s, not {before}.")
    if (old := parse_chord(last["hotkey"])) != (new := parse_chord(now["hotkey"])):
        found.append(f"The hotkey is now {spell(new)}, not {spell(old)}.")
    if now["host"] and last.get("host") not in (None, now["host"]):
        found.append(f"Screenshots now go to {now['host']}, not to {last['host']}.")
    return found
