"""How much a session may do, and how much it has done."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The most steps, time and money that a session may use."""

    max_steps: int
    max_minutes: float
    max_cost_usd: float
    daily_cost_usd: float


@dataclass
class Usage:
    """The steps, time and money that a session has used."""

    steps: int = 0
    seconds: float = 0  # without the time spent waiting for the person
    cost_usd: float | None = 0  # None when the model's price is unknown
    earlier_today_usd: float = 0


def reached(limits: Limits, usage: Usage, *, for_step: bool) -> tuple[str, str] | None:
    """The setting's name and a sentence. With all steps used the model may still give its answer."""
    cost = usage.cost_usd or 0
    if for_step and usage.steps >= limits.max_steps:
        return "max_steps", f"The session reached its limit of {limits.max_steps} steps."
    if usage.seconds >= limits.max_minutes * 60:
        return "max_minutes", f"The session reached its limit of {limits.max_minutes:g} minutes."
    if cost >= limits.max_cost_usd:
        return "max_cost_usd", f"The session reached its cost limit of ${limits.max_cost_usd:.2f}."
    if cost + usage.earlier_today_usd >= limits.daily_cost_usd:
        return "daily_cost_usd", f"Today's sessions reached the daily cost limit of ${limits.daily_cost_usd:.2f}."
    return None
