"""Whenever Handrail dies, the journal knows of every input."""

import contextlib
import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from safety.journal.reader import Journal
from tests.support.claude import do
from tests.support.fork_server import ADDRESS_VARIABLE
from tests.support.waiting import wait_for

pytestmark = pytest.mark.small_screen

LETTERS = "abcdefghijklmnopqrstuvwxyz"


def plan(chance, places):
    actions = [
        ("type", {"text": "".join(chance.sample(LETTERS, 26))}),
        ("left_click", {"at": places[0]}),
        ("hold_key", {"text": chance.choice(LETTERS), "duration": 0.15}),
        ("double_click", {"at": places[1]}),
    ]
    return [*chance.sample(actions, 2), ("wait", {"duration": 60})]


def announced(events):
    keys = []
    presses = 0
    for intent in (event.data for event in events if event.kind == "intent"):
        keys += intent["input"].get("text", "").upper()
        presses += {"left_click": 1, "double_click": 2}.get(intent["action"], 0)
    return keys, presses


class Witness:
    """What reached the program since it was last asked."""

    def __init__(self, notepad, human):
        self._notepad = notepad
        self._human = human
        self._keys = 0
        self._presses = 0

    def received(self):
        self._human.press("F9")  # arrives after all that was sent before it

        def state():
            now = self._notepad.ask()
            return now if now["keys"][self._keys :] and now["keys"][-1][0] == "F9" else None

        now = wait_for(state, "the last key")
        keys = [key for key, _ in now["keys"][self._keys : -1]]
        presses = sum(" down " in event for event in now["mouse"]) - self._presses
        self._keys = len(now["keys"])
        self._presses = self._presses + presses
        return keys, presses


@pytest.mark.long
def test_fifty_kills(screen, notepad, human, tmp_path):
    chance = random.Random(4)
    witness = Witness(notepad, human)
    folder = tmp_path / "journal"
    places = [notepad.at("text"), notepad.at("line")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None, "cwd": Path(__file__).parents[2]}
    env = {ADDRESS_VARIABLE: os.environ[ADDRESS_VARIABLE]}
    killer = screen.start(sys.executable, "-m", "tests.support.session_killer", str(folder), env=env, **pipes)
    known = set()
    caught_in_the_act = 0
    for number in range(50):
        stage = chance.choice([0, 1, 2, 2, 2, 2, 3, 3]) if number else 0
        moment = chance.uniform(0, 0.25 if stage else 0.03)
        print(json.dumps([plan(chance, places), stage, moment]), file=killer.stdin, flush=True)
        assert json.loads(killer.stdout.readline()), number
        keys, presses = witness.received()
        with contextlib.closing(Journal(folder)) as journal:
            new = [session for session in journal.sessions() if session.id not in known]
            assert [(one.outcome, journal.verify(one.id)) for one in new] in ([], [("interrupted", None)]), number
            events = journal.events(new[0].id) if new else []
        known.update(session.id for session in new)
        intended_keys, intended_presses = announced(events)
        assert Counter(keys) <= Counter(intended_keys) and presses <= intended_presses, number
        finished_keys, finished_presses = announced(events[:-1])
        caught_in_the_act += len(keys) > len(finished_keys) or presses > finished_presses
    assert caught_in_the_act >= 5  # or the kills have missed what this is about
    with contextlib.closing(Journal(folder)) as journal:
        journal.apply_retention(keep_days=30, keep_gib=2)
        assert not any(map(journal.verify, known))


def test_a_kill_of_the_installed_command(handrail, claude, notepad, human, screen):
    claude.will([do("left_click", notepad.at("line")), do("hold_key", text="a", duration=60)])
    handrail.run()
    wait_for(lambda: notepad["keys"], "the key")
    handrail.process.kill()
    handrail.process.wait()
    wait_for(lambda: not screen.held_by_agent(), "the key to be released")
    with contextlib.closing(Journal(handrail.home / "journal")) as journal:
        assert announced(journal.events(journal.session("last").id)) == Witness(notepad, human).received() == (["A"], 1)
    assert handrail.session()["outcome"] == "interrupted"
    assert handrail.call("sessions", "verify", "last").returncode == 0
