"""What is left of the pause and the stop on GNOME. After setup.sh:

tests/wayland/inside.sh python -m tests.wayland.measure [--without-helper] [--typing]
"""

import contextlib
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from safety.session.state import State
from tests.support.keycodes import HOTKEY
from tests.support.notepad import Notepad
from tests.support.scripted_agent import ScriptedAgent
from tests.support.waiting import wait_for
from tests.wayland.dialogs import Dialogs
from tests.wayland.gnome import Screen
from tests.wayland.human import Human

TAKEOVERS = 30
STOPS = 8
UNDISTURBED_CHARACTERS = 1000
_MOVE_PX = 10
_DOWN_S = 0.05  # a quick tap


def _tap(press):
    press(down=True)
    time.sleep(_DOWN_S)
    press(down=False)


def _cut_in(screen, human, agent, notepad, way, chance):
    """Returns whether the typing was cut short, and the agent's events after the person's first."""
    human.shove(
        chance.choice((-_MOVE_PX, _MOVE_PX)), 0
    )  # half of the last tap may have been missed, which leaves it held
    wait_for(agent.is_paused, "the pause")
    wait_for(lambda: agent.supervisor.state is State.RUNNING, "the agent to go on")
    agent.look()
    notepad.ask("clear")
    typing = agent.begin("type", text="abcde" * (40 if screen.has_helper else 8))
    wait_for(lambda: notepad["text"], "typing")
    since = len(screen.input_log.read())
    time.sleep(chance.uniform(0, 0.1))
    way()
    return typing.result(20).status == "interrupted", since


def _report(name, screen, trials):
    results = [(is_cut, screen.input_log.agent_events_after_person(since)) for is_cut, since in trials]
    after = [count for is_cut, count in results if is_cut]
    print(
        f"{name}: missed in {len(results) - len(after)} of {len(results)}; agent events after the person's first: "
        f"median {statistics.median(after):g}, at most {max(after)}",
        flush=True,
    )


def main(screen):
    human = Human(screen)
    chance = random.Random(1)
    notepad = Notepad(screen)

    @contextlib.contextmanager
    def session():
        grant = Dialogs(screen, human).grant_all
        with contextlib.closing(ScriptedAgent(screen.home / "journal", grant=grant, confirm="off")) as agent:
            agent.look()
            agent.do("left_click", notepad.at("text"))
            yield agent

    def stopped_by(way, reason):
        with session() as agent:
            typing = agent.begin("type", text="abcde" * 100)
            since = len(screen.input_log.read())
            wait_for(lambda: screen.input_log.agent_events(since) > 3, "typing")
            time.sleep(chance.uniform(0, 0.1))
            way()
            is_stopped = agent.stopped_by(20) == reason and not screen.held_by_agent()
            typing.cancel()
        return is_stopped, since

    def held_through(agent):
        trial = _cut_in(screen, human, agent, notepad, lambda: human.hold("F6"), chance)
        human.let_go("F6")
        return trial

    with session() as agent:
        began = time.monotonic()
        since = len(screen.input_log.read())
        for _ in range(UNDISTURBED_CHARACTERS // 250):
            agent.do("type", text="Ab cd" * 50)
        pauses = sum(event.kind == "paused" for event in agent.events)
        rate = UNDISTURBED_CHARACTERS / (time.monotonic() - began)
        events = len(screen.input_log.read()) - since
        print(f"Typing: {rate:.0f} characters a second, {pauses} false pauses in {events} events", flush=True)
        if "--typing" in sys.argv:
            return
        for name, way in {
            "A move": lambda: human.shove(chance.choice((-_MOVE_PX, _MOVE_PX)), 0),
            "A key": lambda: _tap(lambda down: (human.hold if down else human.let_go)("F6")),
            "A click": lambda: _tap(lambda down: human.button(1, down=down)),
        }.items():
            _report(name, screen, (_cut_in(screen, human, agent, notepad, way, chance) for _ in range(TAKEOVERS)))
        _report("A key that stays down", screen, (held_through(agent) for _ in range(TAKEOVERS)))
    for reason, way in {"hotkey": lambda: human.press(*HOTKEY), "corner": lambda: human.shove(-2000, 2000)}.items():
        _report(f"The {reason}", screen, (stopped_by(way, reason) for _ in range(STOPS)))


with (
    tempfile.TemporaryDirectory() as home,
    Screen(Path(home), (1600, 900), has_helper="--without-helper" not in sys.argv) as gnome,
):
    os.environ.update(gnome.env)
    main(gnome)
