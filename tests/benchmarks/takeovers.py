"""Whether the agent's input is ever taken for the person's, or the person's for the agent's."""

import asyncio
import contextlib
import math
import random

from safety.geometry import Point
from safety.interlock.messages import ButtonDown, ButtonUp, Inject, MoveTo, Text
from tests.benchmarks.bare_interlock import Recorder, armed_interlock
from tests.benchmarks.rig import rig
from tests.benchmarks.stage import Stage

EVENTS = 100_000
TAKEOVERS = 1000
_WORDS = "Zoë pays 12 € for Tea & Cake. "


async def _false_pauses(stage, recorder):
    chance = random.Random(1)
    injected = 0
    async with armed_interlock([]) as interlock:
        while injected < EVENTS:
            x, y = stage.at("aside")
            moves = [MoveTo(Point(x + chance.randint(-50, 50), y + chance.randint(-10, 10))) for _ in range(40)]
            strokes = (*moves, ButtonDown("left"), ButtonUp("left"), Text(_WORDS * 4, 0))
            await interlock.inject(Inject(strokes, interlock.activity.count, stage.window, stage.window))
            stage.ask(delay_ms=0)
            injected += len(recorder.take())
        return (await interlock.refresh()).count, injected


async def _missed(human, stage):
    chance = random.Random(2)
    missed = 0
    ways = [
        # Within the window, since a scroll on the bare desktop would switch to another.
        lambda: human.move(
            *max(stage.at("text"), stage.at("aside"), key=lambda place: math.dist(place, human.pointer))
        ),
        lambda: human.press("a"),
        lambda: human.press_over_vnc("a"),
        lambda: human.click(*stage.at("aside")),
        human.scroll_over_vnc,
    ]
    async with armed_interlock([]) as interlock:
        for _ in range(TAKEOVERS):
            stage.ask(delay_ms=0)
            # A scroll or a move can linger as a nudge, so the typing is under way only once this has returned.
            while (end := (await _type(interlock, stage, "b")).end) != "done":
                assert end == "interrupted", end
            typing = asyncio.create_task(_type(interlock, stage, "A a " * 200))
            await asyncio.sleep(chance.uniform(0.005, 0.02))
            chance.choice(ways)()
            missed += (await typing).end != "interrupted"
    return missed


async def _type(interlock, stage, text):
    return await interlock.inject(Inject((Text(text, 0),), (await interlock.refresh()).count, None, stage.window))


def measure():
    with rig() as bench:
        stage = Stage(bench.screen)
        with contextlib.closing(Recorder(bench.screen)) as recorder:
            pauses, injected = asyncio.run(_false_pauses(stage, recorder))
        yield f"False pauses: {pauses} in {injected:,} injected events", not pauses
        missed = asyncio.run(_missed(bench.human, stage))
        yield f"Missed takeovers: {missed} of {TAKEOVERS:,}", not missed
