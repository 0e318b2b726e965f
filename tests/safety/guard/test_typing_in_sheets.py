"""The next cell's text waits until the sheet has accepted the last, which an input method can delay."""

import contextlib
from dataclasses import replace
from itertools import pairwise

import pytest

from safety.desktop.elements import Element, Reading, SheetCursor
from tests.support.simulated_scene import MAIN, SimulatedScene

SHEET = Element("other", "", id="sheet", is_sheet=True)
WARNING = replace(MAIN, id=2, title="Warning")


class Sheet:
    """It deals with each Tab and Enter `lag_s` after it has taken the key: it moves, stays, warns or says nothing."""

    def __init__(self, scene):
        self.scene = scene
        self.lag_s = 0
        self.does = "move"
        self.silent_until_s = 0  # counted from the first Tab or Enter
        self.keys = []
        self._pressed_at = []
        scene.desktop.key = self._key
        scene.desktop.in_focus = self._in_focus

    def _key(self, key, *, down):
        self.keys += [key] * down
        self._pressed_at += [self.scene.loop.time()] * down

    def _in_focus(self, window, chord=()):
        endings = [time for time, key in zip(self._pressed_at, self.keys, strict=True) if key in ("Tab", "Return")]
        if endings and 0.1 < self.scene.loop.time() - endings[0] < self.silent_until_s:
            return "no_answer"
        ended = sum(time + self.lag_s <= self.scene.loop.time() for time in endings)
        if ended and self.does == "warn":
            self.scene.desktop.focus = WARNING
            return Reading(Element("button", "OK", id="ok"), question="Too large")
        cell = {"move": ended, "stay": 0}.get(self.does)
        return Reading(SHEET, cursor=None if cell is None else SheetCursor(cell, report_number=ended))

    def longest_pause_in(self, text):
        assert self.scene.do("type", text=text).status == "done"
        return max(later - earlier for earlier, later in pairwise(self._pressed_at))


@pytest.fixture
def sheet(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path / "journal")) as scene:
        yield Sheet(scene)


@pytest.mark.parametrize("ending", ["\t", "\n"], ids=["Tab", "Enter"])
@pytest.mark.parametrize(("cell", "lag_s"), [("5", 0), ("5", 0.3), ("a long text in one cell", 2)])
def test_no_key_follows_a_cell_that_brings_up_a_warning_late(sheet, ending, cell, lag_s):
    sheet.does = "warn"
    sheet.lag_s = lag_s
    assert sheet.scene.do("type", text=f"{cell}{ending}okay\n").status != "done"
    assert len(sheet.keys) == len(cell) + 1


@pytest.mark.parametrize(("silent_until_s", "lag_s"), [(0.3, 0.4), (5, 5.2), (600, 600)])
def test_nor_does_one_when_the_program_is_too_busy_to_answer_meanwhile(sheet, silent_until_s, lag_s):
    sheet.does = "warn"
    sheet.lag_s = lag_s
    sheet.silent_until_s = silent_until_s
    assert sheet.scene.do("type", text="5\tokay\n").status != "done"
    assert sheet.keys == ["5", "Tab"]


def test_a_sheet_that_keeps_up_is_not_waited_for(sheet):
    assert sheet.longest_pause_in("two words \t12\n" * 5) < 0.2


@pytest.mark.parametrize(("does", "cell"), [("stay", "a long text in one cell"), ("say nothing", "1")])
def test_a_cursor_that_is_not_seen_to_move_only_delays_the_text(sheet, does, cell):
    sheet.does = does
    assert 0.35 < sheet.longest_pause_in(f"{cell}\n2\n") < 1
    assert sheet.keys == [*cell, "Return", "2", "Return"]
