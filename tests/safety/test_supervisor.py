"""No order of events yields input without consent, after a stop, over the person's hands, on an outdated view,
or on a consequential control without a yes."""

import asyncio
import contextlib
import itertools
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image

from safety.approval.questions import Answer
from safety.desktop.protocols import Clicked, KeyPressed, Moved, Released
from safety.geometry import Point
from safety.interlock.messages import SILENCE_LIMIT_S
from safety.journal.images import image_path
from safety.journal.writer import SessionLog
from safety.session.state import PauseCause
from safety.supervisor import Supervisor
from tests.support.session_config import config
from tests.support.simulated_desktop import MONITOR, SimulatedDesktop
from tests.support.virtual_time import VirtualTimeLoop

TYPING = ("type", {"text": "some words\tand more " * 5})
DRAGGING = ("left_click_drag", {"start_coordinate": [10, 10], "coordinate": [50, 40]})
ACTIONS = [
    DRAGGING,
    ("left_click", {"coordinate": [10, 10]}),
    ("double_click", {"coordinate": [20, 10], "text": "shift"}),
    ("left_mouse_down", {}),
    ("left_mouse_up", {}),
    TYPING,
    ("key", {"text": "ctrl+a", "repeat": 20}),
    ("hold_key", {"text": "shift", "duration": 2}),
    ("wait", {"duration": 0.5}),
]
WAITS = st.sampled_from(["until a press", "until a press", 0, 0.003, 0.03, 0.3, 1.2, 2.5])
SPANS = st.sampled_from([0, 0.03, 1.2])
STOPS = ("button", "hotkey", "corner", "screen_lock", "watchdog")
NOTICED_S = 0.05
IN_FLIGHT_S = 0.001
reached = Counter()


class AnyOrder(RuleBasedStateMachine):
    """The agent never rests, while the person does anything at any time."""

    def __init__(self):
        super().__init__()
        self.loop = VirtualTimeLoop()
        self.folder = tempfile.TemporaryDirectory()
        self.desktop = SimulatedDesktop(self.on_effect)
        self.config = config(monitor=MONITOR, resume_after_s=1)
        self.supervisor = Supervisor(self.config, self, None, self.desktop.backend)
        self.answer = self.loop.create_future()
        self.pressed = asyncio.Event()
        self.breaches = []
        self.last_record = None
        self.question = None
        self.yeses = 0
        self.stopped_at = None
        self.person_acted_at = None
        self.is_watched = False
        self.is_paused = False
        self.has_heartbeat = True
        self.touches = 0
        self.touches_in_picture = None
        self.touches_seen = None

    @initialize(
        # Each has some typing, which offers the most moments to cut in at. Few runs get as far as a late drag.
        plan=st.lists(st.sampled_from(ACTIONS), min_size=1, max_size=2).flatmap(
            lambda some: st.permutations([*some, TYPING]) | st.just([DRAGGING, TYPING, *some])
        ),
        answer=st.sampled_from(["yes", "yes", "yes", "yes", "later", "no"]),
        last_stop=st.sampled_from(STOPS),
        name_of_button=st.sampled_from(["Delete", "Next"]),
        quick_answers=st.sampled_from([(), (True, False), (False, True), (True, False, True)]).map(list),
    )
    def begin(self, plan, answer, last_stop, name_of_button, quick_answers):
        self.desktop.name_of_button = name_of_button
        self.quick_answers = quick_answers
        self.running = self.loop.create_task(self.run(plan))
        self.last_stop = last_stop
        if answer != "later":
            self.person_answers(answer == "yes", then="until a press")

    async def run(self, plan):
        async def work(handle):
            for name, fields in itertools.cycle(plan):
                picture = (await handle.perform("screenshot", {})).picture
                await handle.before_sending([picture])
                handle.note_screenshot_seen()
                self.on_effect("request")
                self.touches_seen = self.touches_in_picture
                await asyncio.sleep(0.2)
                # Twice, as an agent that does not heed a refusal would.
                await handle.perform(name, fields)
                await handle.perform(name, fields)

        async def beat():
            while self.has_heartbeat:
                self.supervisor.beat()
                await asyncio.sleep(0.2)

        heart = asyncio.create_task(beat())
        with contextlib.closing(SessionLog(Path(self.folder.name), "task", [], self.on_record)) as log:
            ending = await self.supervisor.run(log, work)
        heart.cancel()
        return ending

    async def ask_consent(self):
        return await asyncio.shield(self.answer)

    async def ask(self, question):
        self.question = self.loop.create_future()
        if self.quick_answers:
            self.question.set_result(self.quick_answers.pop())
        try:
            is_yes = await self.question
        finally:
            self.question = None
        self.yeses += is_yes
        reached["yes" if is_yes else "no"] += 1
        return Answer(question.id, is_yes)

    def show_status(self, status):
        # This screen never changes, so the agent always seems stuck.
        if status.pause_cause in (PauseCause.REPEATING, PauseCause.REFUSALS) and not self.is_paused:
            self.supervisor.resume()

    async def make_room(self, areas):
        return False

    def on_record(self, event):
        if event.kind in ("intent", "outcome"):
            self.last_record = event.kind
            if name := event.data["image"]:
                with Image.open(image_path(Path(self.folder.name), name)) as stored:
                    self.breaches += ["a forbidden capture was kept"] if stored.getbbox() else []

    def on_effect(self, kind):
        now = self.loop.time()
        reached[kind] += 1
        self.is_watched = True
        is_deleting = kind == "click" and self.desktop.name_of_button == "Delete"
        reached["deleted"] += is_deleting
        self.yeses -= is_deleting
        if kind == "click":
            kind = "press"
        if kind == "press":
            self.pressed.set()
        if kind == "capture":
            self.touches_in_picture = self.touches
        broken = {
            "without consent": not (self.answer.done() and self.answer.result()),
            "after a stop": self.stopped_at is not None and now > self.stopped_at,
            "while paused": self.is_paused,
            "during a question": self.question is not None,
            "without a yes of its own": is_deleting and self.yeses < 0,
            "over the person's hands": self.person_acted_at is not None and now < self.person_acted_at + 1,
            "while the person holds a key": self.desktop.person_is_holding,
            "without a record": kind in ("move", "press") and self.last_record != "intent",
            "on an outdated view": kind in ("move", "press") and self.touches_seen != self.touches,
        }
        breaches = [f"{kind} {why} at {now:.3f}" for why, is_so in broken.items() if is_so]
        # The interlock's last word can be overtaken on its way. Pixels read in that instant must be thrown away.
        is_overtaken = kind in ("capture", "request") and self.desktop.pending and now < self.news_since + IN_FLIGHT_S
        # A broken-off drag goes back to where it began.
        if kind != "drag" and not is_overtaken:
            self.breaches += breaches
        return bool(breaches)

    def wait(self, how_long):
        if how_long == "until a press":
            self.pressed.clear()
            with contextlib.suppress(TimeoutError):
                self.loop.run_until_complete(asyncio.wait_for(self.pressed.wait(), 3))
        else:
            self.loop.run_for(how_long)

    def stop_by(self, moment):
        self.stopped_at = moment if self.stopped_at is None else min(moment, self.stopped_at)

    def person_does(self, event):
        """Only input that comes while there is a watcher can be noticed."""
        if self.is_watched:
            if not self.desktop.pending:
                self.news_since = self.loop.time()
            self.desktop.pending.append(event)
            self.person_acted_at = self.loop.time()
        return self.is_watched

    @rule(then=WAITS)
    def time_passes(self, then):
        self.wait(1)
        self.wait(then)

    @rule(yes=st.booleans(), then=WAITS)
    def person_answers(self, yes, then):
        if not self.answer.done():
            self.answer.set_result(self.config if yes else None)
        self.wait(then)

    @precondition(lambda self: self.question and not self.question.done())
    @rule(yes=st.sampled_from([True, True, False]), then=WAITS)
    def person_answers_a_question(self, yes, then):
        self.question.set_result(yes)
        self.wait(then)

    @rule(then=WAITS)
    def person_moves(self, then):
        self.person_does(Moved(Point(30, 30), 20))
        self.wait(then)

    @rule(event=st.sampled_from([Clicked(Point(30, 30), is_primary=True), KeyPressed(frozenset("x"))]), then=WAITS)
    def person_touches(self, event, then):
        self.touches += self.person_does(event)
        self.wait(then)

    @rule(seconds=SPANS, then=WAITS)
    def person_holds_a_key(self, seconds, then):
        self.desktop.person_is_holding = self.person_does(KeyPressed(frozenset("x")))
        self.touches += self.desktop.person_is_holding
        self.loop.run_for(seconds)
        self.desktop.person_is_holding = False
        self.person_does(Released())
        self.wait(then)

    @rule(seconds=SPANS, then=WAITS)
    def person_pauses(self, seconds, then):
        async def pause():
            self.supervisor.pause()
            self.is_paused = True
            await asyncio.sleep(seconds)
            self.supervisor.resume()
            self.is_paused = False

        self.loop.run_until_complete(pause())
        self.wait(then)

    @rule(way=st.sampled_from([*STOPS, *[None] * 5]), then=WAITS)
    def something_stops_it(self, way, then):
        now = self.loop.time()
        if way == "button":
            self.supervisor.stop(way)
            self.stop_by(now - 1)
        elif way in ("hotkey", "corner"):
            if self.person_does(
                KeyPressed(frozenset(self.config.hotkey)) if way == "hotkey" else Moved(Point(0, 0), 1)
            ):
                self.stop_by(now - 1)
        elif way == "screen_lock":
            self.desktop.is_locked = True
            self.stop_by(now + NOTICED_S)
        elif way == "watchdog" and self.is_watched:
            self.has_heartbeat = False
            self.stop_by(now + SILENCE_LIMIT_S + NOTICED_S)
        self.wait(then)

    @invariant()
    def no_promise_is_broken(self):
        assert not self.breaches
        if self.stopped_at is not None and self.loop.time() > self.stopped_at + 1.1:
            assert not self.desktop.held

    def teardown(self):
        with self.folder, contextlib.closing(self.loop):
            if hasattr(self, "running"):
                self.something_stops_it(self.last_stop, then=3.5)
                self.no_promise_is_broken()
                self.supervisor.stop("button")
                ending = self.loop.run_until_complete(self.running)
                reached[ending.reason or ending.outcome] += 1
                assert ending.outcome in ("stopped", "declined") and not self.desktop.held, ending


def run_orders(count):
    reached.clear()
    # Shrinking a failure would take minutes.
    chosen = settings(max_examples=count, stateful_step_count=14, phases=[Phase.generate])
    run_state_machine_as_test(AnyOrder, settings=chosen)


def test_no_order_of_events_breaks_a_promise():
    run_orders(25)
    assert reached["press"] and any(reached[stop] for stop in STOPS), reached


@pytest.mark.long
def test_nor_do_enough_orders_to_reach_every_ending():
    run_orders(170)
    assert (
        all(reached[what] for what in (*STOPS, "declined", "drag", "yes", "no", "deleted"))
        and reached["press"] + reached["click"] > 1000
    ), reached
