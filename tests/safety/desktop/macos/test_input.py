"""The macOS watcher and injector, under the real interlock, on a stand-in for the system."""

import os

import pytest

from safety import actions
from safety.actions.keys import parse_chord
from safety.desktop.macos.system import EventType, PressedInput, TapEvent
from safety.errors import DesktopError
from safety.geometry import Corner, Point
from safety.guard.strokes import strokes_for
from safety.interlock.core import Interlock
from safety.interlock.messages import Arm, Heartbeat, HeldInput, Inject, Result, Setup, Stopped, UserActivity
from safety.session.config import InputSpeed
from tests.support.fake_mac import CMD, CTRL, EDITOR, FRENCH, OPTION, RUSSIAN, SCREEN, SHIFT, US, FakeMac, K

HERE = Point(100, 100)
THERE = Point(200, 150)


class Rig:
    def __init__(self, mac, hotkey="ctrl+alt+shift+k"):
        self.mac = mac
        self.now = 0.0
        self.heard = []
        self.devices = mac.open_devices(lambda: self.now)
        setup = Setup(SCREEN, parse_chord(hotkey), (Corner(Point(0, 0), Point(-1, -1)),), 1)
        self.interlock = Interlock(setup, self.devices, self.heard.append, lambda: self.now)
        self.interlock.receive(Arm())
        self.step()

    def step(self, times=1):
        for _ in range(times):
            self.interlock.receive(Heartbeat())
            self.now += max(self.interlock.step(), 0.001)

    def last(self, kind):
        return next((message for message in reversed(self.heard) if isinstance(message, kind)), None)

    def do(self, action, *points, meanwhile=lambda: None):
        self.heard[:] = [message for message in self.heard if not isinstance(message, Result)]
        strokes = strokes_for(action, list(points), InputSpeed())
        self.interlock.receive(Inject(strokes, self.last(UserActivity).count, 1 if points else None, 1))
        while not self.last(Result):
            self.step()
            meanwhile()
        return self.last(Result)

    def press(self, chord):
        return self.do(actions.Key(parse_chord(chord), 1))

    def sent(self, kind, *names):
        return [tuple(details[name] for name in names) for one, details in self.mac.posted if one == kind]


@pytest.fixture
def mac():
    return FakeMac()


@pytest.fixture
def open_rig(mac):
    rigs = []
    yield lambda **options: rigs.append(Rig(mac, **options)) or rigs[-1]
    for rig in rigs:
        rig.devices.watcher.close()


@pytest.fixture
def rig(open_rig):
    return open_rig()


def test_any_text_is_typed_and_never_taken_for_the_persons(rig):
    assert rig.do(actions.Type("aHé😀\n")) == Result("done", sent=True, typed=5)
    assert rig.sent(EventType.KEY_DOWN, "code", "flags", "text") == [
        *((0, 0, "a"), (56, SHIFT, ""), (4, SHIFT, "H"), (0, 0, "é"), (0, 0, "😀"), (36, 0, "")),
    ]
    assert len(rig.sent(EventType.KEY_UP)) == 6 and rig.last(UserActivity) == UserActivity()


@pytest.mark.parametrize(
    ("layout", "chord", "code", "flags"),
    [
        (US, "cmd+a", 0, CMD),
        (FRENCH, "cmd+a", 12, CMD),  # on the US key it would be Cmd+Q
        (FRENCH, "cmd+1", 18, CMD | SHIFT),
        (RUSSIAN, "cmd+a", 0, CMD),
        (RUSSIAN, "ctrl+k", K, CTRL),
        (US, "ctrl+Left", 123, CTRL | 1 << 21 | 1 << 23),
    ],
)
def test_a_shortcut_is_pressed_where_the_layout_has_it(rig, mac, layout, chord, code, flags):
    rig.press("cmd+z")
    mac.layout = layout
    assert rig.press(chord).end == "done"
    assert rig.sent(EventType.KEY_DOWN, "code", "flags", "text")[-1] == (code, flags, "")
    assert rig.sent(EventType.KEY_UP, "flags")[-1] == (0,)


@pytest.mark.parametrize("chord", ["cmd+й", "cmd+é", "Print", "cmd+F24"])
def test_a_key_that_cannot_be_pressed_as_judged_presses_nothing(rig, mac, chord):
    mac.layout = RUSSIAN
    assert rig.press(chord).end == "blocked" and not mac.posted


def test_nothing_is_typed_through_an_input_method(rig, mac):
    mac.has_input_method = True
    assert "input method" in rig.do(actions.Type("a")).note and not mac.posted
    assert rig.press("cmd+a").end == "done"


def test_clicks_are_counted_within_one_action_only(rig):
    rig.do(actions.Click(HERE, "left", 3, ("super",)), HERE)
    rig.do(actions.Click(HERE, "left", 1, ()), HERE)
    expected = [(1, CMD), (2, CMD), (3, CMD), (1, 0)]
    assert (
        rig.sent(EventType.LEFT_DOWN, "clicks", "flags") == rig.sent(EventType.LEFT_UP, "clicks", "flags") == expected
    )


def test_a_drag_that_the_person_breaks_off_goes_back_before_it_lets_go(rig, mac):
    def take_over():
        if len(rig.sent(EventType.LEFT_DRAGGED)) == 5:
            mac.person(EventType.MOVED, Point(400, 400))

    assert rig.do(actions.Drag(HERE, THERE, ()), HERE, THERE, meanwhile=take_over).end == "interrupted"
    assert [kind for kind, _ in mac.posted[-2:]] == [EventType.LEFT_DRAGGED, EventType.LEFT_UP] and mac.place == HERE


def test_so_does_one_whose_first_move_the_system_has_yet_to_show(rig, mac):
    rig.do(actions.MouseDown(HERE), HERE)
    mac.pointer = lambda: HERE
    rig.devices.injector.move(THERE)
    rig.interlock.stop("button")
    assert mac.posted[-1][0] == EventType.LEFT_UP and mac.place == HERE


@pytest.mark.parametrize("source", [{}, {"tag": FakeMac.tag, "sender": 4242}, {"sender": os.getpid()}])
def test_input_that_is_not_provably_ours_cuts_typing_before_the_next_key(rig, mac, source):
    def take_over():
        if len(rig.sent(EventType.KEY_DOWN)) == 3:
            mac.person(EventType.KEY_DOWN, code=4, **source)

    assert rig.do(actions.Type("a" * 50), meanwhile=take_over).end == "interrupted"
    assert len(rig.sent(EventType.KEY_DOWN)) == len(rig.sent(EventType.KEY_UP)) == 3


@pytest.mark.parametrize("layout", [US, RUSSIAN])
@pytest.mark.parametrize("is_secure", [False, True])
def test_the_hotkey_stops(rig, mac, layout, is_secure):
    mac.layout = layout
    mac.is_secure = is_secure
    mac.press_hotkey()
    rig.step()
    assert rig.last(Stopped) == Stopped("hotkey")


def test_its_modifiers_alone_stop_only_while_its_key_would_be_hidden(rig, mac):
    mac.person(EventType.FLAGS_CHANGED, flags=CTRL | OPTION | SHIFT)
    mac.person(EventType.FLAGS_CHANGED, flags=0)
    rig.step()
    assert not rig.last(Stopped)
    mac.is_secure = True
    mac.person(EventType.FLAGS_CHANGED, flags=CTRL | OPTION | SHIFT)
    rig.step()
    assert rig.last(Stopped) == Stopped("hotkey")


def test_under_secure_input_no_key_is_sent_and_the_persons_typing_still_pauses(rig, mac):
    mac.is_secure = True
    assert "secure input" in rig.do(actions.Type("a")).note and not mac.posted
    assert rig.do(actions.Click(HERE, "left", 1, ()), HERE).end == "done"
    mac.person(EventType.KEY_DOWN, code=4)
    rig.step()
    assert rig.last(UserActivity).touches == 1 and not rig.last(Stopped)


def test_only_the_persons_move_into_a_corner_stops(rig, mac):
    assert rig.do(actions.Move(Point(0, 0)), Point(0, 0)).end == "done" and not rig.last(Stopped)
    mac.person(EventType.MOVED, Point(0, 0), travel=9)
    rig.step()
    assert rig.last(Stopped) == Stopped("corner")


def test_a_tap_that_timed_out_is_switched_on_and_the_view_is_outdated(rig, mac):
    mac.is_tap_on = False
    mac.at_tap = [TapEvent(EventType.TAP_TIMED_OUT, Point(0, 0))]
    rig.step()
    assert mac.is_tap_on and rig.last(UserActivity).touches == 1 and not rig.last(Stopped)


@pytest.mark.parametrize("what", ["a key is pressed meanwhile", "it stays off"])
def test_a_tap_that_is_off_ends_the_session_if(rig, mac, what):
    mac.is_tap_on = False
    mac.may_tap = what != "it stays off"
    if mac.may_tap:
        mac.press_hotkey()
    with pytest.raises(DesktopError, match="Input Monitoring"):
        rig.step()


def test_a_key_counts_as_held_from_before_the_start_until_it_is_up_even_unseen(open_rig, mac):
    mac.devices = PressedInput(keys=frozenset({4, 57}))
    rig = open_rig()
    rig.step(200)
    assert rig.do(actions.Type("a")) == Result("interrupted", sent=False)
    mac.devices = PressedInput(keys=frozenset({57}))  # Caps Lock
    rig.step(200)
    assert rig.do(actions.Type("a")).end == "done"


def test_dropped_input_is_never_reported_as_done(rig, mac):
    mac.drops_input = True
    result = rig.press("Return")
    assert result.end == "blocked" and "Accessibility" in result.note


def test_typing_does_not_run_ahead_of_a_busy_program(rig, mac):
    mac.busy.add(EDITOR)
    result = rig.do(actions.Type("a" * 100))
    assert (result.end, result.typed) == ("blocked", 32)


@pytest.mark.parametrize(
    "change",
    [
        {"session": {"kCGSSessionOnConsoleKey": True, "CGSSessionScreenIsLocked": True}},
        {"session": {}},
        {"is_dark": True},
    ],
)
def test_a_locked_or_dark_screen_stops(rig, mac, change):
    vars(mac).update(change)
    rig.step(3)
    assert rig.last(Stopped) == Stopped("screen_lock")


def test_a_new_interlock_lets_go_of_what_a_dead_one_held(open_rig, mac):
    dead = open_rig()
    dead.do(actions.MouseDown(HERE), HERE)
    dead.devices.injector.key("Return", down=True)
    dead.step()
    mac.posted.clear()
    new = open_rig()
    new.devices.injector.recover(dead.last(HeldInput).injector)
    assert new.sent(EventType.LEFT_UP) and new.sent(EventType.KEY_UP, "code") == [(36,), (55,), (56,), (58,), (59,)]


def test_the_hotkey_is_kept_from_programs_with_any_further_modifier_and_in_a_new_layout(mac, open_rig):
    rig = open_rig(hotkey="ctrl+alt+shift+a")
    three = frozenset({"ctrl", "alt", "shift"})
    assert mac.hotkeys == [(0, three), (0, three | {"super"})]
    mac.layout = FRENCH
    rig.step(2)
    assert mac.hotkeys[2:] == [(12, three), (12, three | {"super"})]


def test_the_hotkey_may_be_pressed_key_by_key_with_sticky_keys(mac, rig):
    mac.person(EventType.KEY_DOWN, code=K, flags=CTRL | OPTION | SHIFT)
    rig.step()
    assert rig.last(Stopped) == Stopped("hotkey")
