"""What the Wayland backend decides without a compositor. tests/wayland/ runs it on one."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PIL import Image

from safety import actions
from safety.actions.registry import validate
from safety.desktop.elements import Element, Reading
from safety.desktop.protocols import Window
from safety.desktop.wayland import activity as wayland_activity
from safety.desktop.wayland.activity import InputActivity
from safety.desktop.wayland.keymap import KeyPosition, place_of
from safety.desktop.wayland.mutter import TimeSpan
from safety.geometry import Point, Rect, Size
from safety.policy.boundaries import Boundaries
from safety.policy.decision import Rules, decide
from safety.policy.scope import Scope
from safety.policy.target import Spot, Target
from safety.view.masked_frame import MaskedFrame

SCREEN = Rect(0, 0, 800, 600)
UNKNOWN = Window(1, "an unidentified window", "", None, SCREEN, False, is_placed=False, is_identified=False)
EDITOR = Window(2, "Editor", "Notes", 7, SCREEN, False, ("editor",), is_placed=False)


def verdict(action, target, confirm="ask"):
    return decide(action, target, Rules(Boundaries(SCREEN, ("ctrl", "alt", "shift", "k")), Scope(), confirm)).decision


@pytest.mark.parametrize(
    ("words", "place", "in_front", "expected"),
    [
        ("Bold", Rect(80, 90, 50, 20), EDITOR, "allow"),
        ("Send", Rect(80, 90, 50, 20), EDITOR, "ask"),
        ("Yes", Rect(80, 90, 50, 20), EDITOR, "ask"),
        ("", None, EDITOR, "ask"),
        ("Bold", Rect(200, 90, 50, 20), EDITOR, "ask"),
        ("Bold", Rect(80, 90, 50, 20), UNKNOWN, "ask"),
    ],
)
def test_a_click_goes_unasked_only_on_harmless_words_with_a_known_app_in_front(words, place, in_front, expected):
    spot = Spot(UNKNOWN, Reading(Element("other", words, place), True), "nothing_exposed", Point(100, 100), in_front)
    click = validate("left_click", {"coordinate": [100, 100]}, Size(800, 600))
    assert verdict(click, Target((spot,))) == expected


def test_enter_in_an_unidentified_app_asks_as_in_a_terminal():
    target = Target(in_focus=Spot(UNKNOWN, unreadable="nothing_exposed"))
    assert verdict(actions.Key(("Return",), 1), target, "off") == "ask"
    assert [verdict(actions.Key(("a",), 1), target, confirm) for confirm in ("off", "ask")] == ["allow", "ask"]


def test_input_is_the_persons_unless_the_agent_has_just_sent_one():
    last = time.monotonic() - 10

    def arrive():
        nonlocal last
        last = time.monotonic()

    activity = InputActivity(lambda: TimeSpan(last - 0.001, last))
    assert all(activity.own_event(arrive, "move") for _ in range(5)) and not activity.take_pending_input()
    last += 0.003
    assert activity.own_event(arrive, "move") and activity.take_pending_input() and not activity.take_pending_input()


def test_the_agents_key_waits_for_input_that_was_queued_while_the_compositor_drew(monkeypatch):
    now = 100.0
    last = 90.0
    drawing = []

    def sleep(seconds):
        nonlocal now
        now += seconds

    def arrive():
        nonlocal last
        last = now

    def last_input():
        answer = TimeSpan(last, last)
        if drawing:
            sleep(drawing.pop())
            arrive()  # the person's, just after the answer
        return answer

    monkeypatch.setattr(wayland_activity, "time", SimpleNamespace(monotonic=lambda: now, sleep=sleep))
    activity = InputActivity(last_input)
    drawing.append(0.02)
    assert activity.own_event(arrive, "key") and activity.take_pending_input()


@pytest.mark.parametrize("is_key", [True, False])
def test_a_lone_input_that_the_agents_key_follows_may_be_a_held_key_until_the_next(is_key):
    last = time.monotonic() - 10

    def arrive():
        nonlocal last
        last = time.monotonic()

    activity = InputActivity(lambda: TimeSpan(last, last))
    arrive()
    pressed = last
    assert activity.take_pending_input() and activity.silenced_press is None
    assert activity.own_event(arrive, "key" if is_key else "move")
    assert activity.silenced_press == (pressed if is_key else None)
    last += 5
    assert activity.take_pending_input() and activity.silenced_press is None


def test_a_key_is_pressed_only_where_every_layout_gives_its_character():
    one = KeyPosition(21, False, True)
    other = KeyPosition(44, False, True)
    us = {"y": one, "1": other, "!": other._replace(is_shifted=True)}
    german = {"y": other}
    russian = {"1": other}
    assert place_of("1", [us, russian], in_shortcut=False) == other
    assert place_of("y", [us, german], in_shortcut=False).code is None
    assert place_of("!", [us, german], in_shortcut=False) is None
    assert [place_of("y", [us, russian], in_shortcut=is_one) for is_one in (False, True)] == [None, one]


def test_a_click_with_a_terminal_in_front_asks_whatever_the_setting():
    reading = Reading(Element("other", "Paste", Rect(80, 90, 50, 20)), True)
    terminal = replace(EDITOR, names=("kgx",))
    target = Target((Spot(UNKNOWN, reading, "nothing_exposed", Point(100, 100), terminal),))
    assert verdict(validate("left_click", {"coordinate": [100, 100]}, Size(800, 600)), target, "off") == "ask"


def test_the_screen_is_the_same_but_for_a_clock_a_cursor_a_video_and_handrail():
    def sight(*boxes, masked=()):
        frame = Image.new("RGB", (800, 600))
        for box in boxes:
            frame.paste("white", box)
        return MaskedFrame(frame, list(masked))

    clock = (380, 5, 420, 20)
    cursor = (50, 100, 60, 116)
    bar = (500, 500, 700, 580)
    row = (20, 300, 200, 320)
    before = sight(masked=[Rect(500, 500, 200, 80)])
    video = (400, 100, 600, 250)
    assert before.is_like(sight(clock, cursor, bar, video), sight(clock, cursor, bar))
    assert not before.is_like(sight(row, video), sight(row))
