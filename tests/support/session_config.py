"""An ordinary session configuration, for tests to vary."""

from dataclasses import replace

from app.config.settings import Settings
from safety.geometry import Monitor, Rect
from safety.session.config import SessionConfig
from safety.session.limits import Limits

LIMITS = Limits(max_steps=500, max_minutes=60, max_cost_usd=5, daily_cost_usd=20)


def config(**changes):
    ordinary = SessionConfig(
        task="Do the task",
        model="claude-sonnet-5-6",
        host="127.0.0.1:1",
        monitor=Monitor(1, "screen", Rect(0, 0, 800, 600)),
        limits=LIMITS,
        hotkey=("ctrl", "alt", "shift", "k"),
        corners="any",
        resume_after_s=3,
        confirm="ask",
        scope=Settings().scope,
    )
    return replace(ordinary, **changes)
