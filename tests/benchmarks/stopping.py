"""The person cuts in while the agent holds the button and types as fast as it can."""

import asyncio
import contextlib
import os
import random
import sys

from safety.geometry import Point
from safety.interlock.messages import ButtonDown, Inject, MoveTo, Stopped, Text
from tests.benchmarks.bare_interlock import PRESSES, RELEASES, Recorder, armed_interlock
from tests.benchmarks.rig import percentile, rig
from tests.benchmarks.stage import Stage
from tests.support.human import HOTKEY

TRIALS = 300
WAYS = {
    "hotkey": lambda human: human.press(*HOTKEY),
    "corner": lambda human: human.move(0, 0),
    None: lambda human: human.move(900, 600),
}


async def _trial(bench, stage, recorder, reason, delay):
    heard = []
    async with armed_interlock(heard) as interlock:
        stage.ask(delay_ms=0)
        recorder.take()
        strokes = (MoveTo(Point(*stage.at("aside"))), ButtonDown("left"), Text("Quick Words " * 500, 0))
        typing = asyncio.create_task(interlock.inject(Inject(strokes, 0, stage.window, stage.window)))
        events = []
        while sum(event.kind in PRESSES for event in events) < 3:
            await asyncio.sleep(0.002)
            events += recorder.take()
        await asyncio.sleep(delay)
        WAYS[reason](bench.human)
        assert (await typing).end == "interrupted"
        await interlock.refresh()
        assert next((message.reason for message in heard if isinstance(message, Stopped)), None) == reason
        events += recorder.take()
    first = next(place for place, event in enumerate(events) if not event.is_agents)
    after = [event for event in events[first:] if event.is_agents]
    released = max(event.time_ms for event in after if event.kind in RELEASES)
    assert not bench.screen.held_by_agent()
    return sum(event.kind in PRESSES for event in after), released - events[first].time_ms


def _trials(*, is_busy):
    with rig() as bench, contextlib.closing(Recorder(bench.screen)) as recorder:
        stage = Stage(bench.screen)
        chance = random.Random(1)
        reasons = list(WAYS) * (TRIALS // len(WAYS))
        for _ in range(os.cpu_count() * is_busy):
            bench.screen.start(sys.executable, "-c", "while True: pass")
        results = [asyncio.run(_trial(bench, stage, recorder, reason, chance.uniform(0, 0.03))) for reason in reasons]
    presses, times = zip(*results, strict=True)
    return (
        f"Stopping, {'all cores busy' if is_busy else 'idle'}: at most {max(presses)} presses after the person's first "
        f"event, any in {sum(map(bool, presses))} of {len(presses)} trials; all released after "
        f"{percentile(times, 0.5)} ms (p50), {percentile(times, 0.99)} ms (p99)"
    ), max(presses) <= 2


def measure():
    return (_trials(is_busy=is_busy) for is_busy in (False, True))
