"""The self-test over the macOS backend, on a stand-in where permissions are listed as granted and yet fail."""

import asyncio
import contextlib

import pytest

from safety.actions.keys import parse_chord
from safety.desktop.macos.capture import MacCapture
from safety.desktop.macos.system import EventType, ServerWindow
from safety.doctor.self_test import CAPTURE, INPUT, STOP, WATCHER, CardState, SelfTest, has_passed
from safety.geometry import Point, Rect
from safety.supervisor import Backend
from tests.support.fake_mac import HANDRAIL, OTHER, SCREEN, FakeMac
from tests.support.simulated_desktop import _InterlockTask
from tests.support.virtual_time import VirtualTimeLoop

STRIPES = Rect(100, 100, 320, 160)


class Scene:
    """The card, and a person who does as they are told."""

    def __init__(self):
        self.mac = FakeMac()
        self.mac.frame = self.mac.frame.resize((800, 600))
        self.shows_windows = True
        self.card_gets_input = True
        self.sees_person = True
        self.on_instruction = lambda subject: None

    @contextlib.asynccontextmanager
    async def open_card(self, monitor, colours):
        self.mac.windows.insert(0, ServerWindow(5, OTHER, "Test card", "", STRIPES))
        self.mac.front = OTHER
        for index, colour in enumerate(colours if self.shows_windows else ()):
            self.mac.frame.paste(colour, Rect(100 + 40 * index, 100, 40, 160).box_in(SCREEN))
        yield self

    @property
    def state(self):
        posted = self.mac.posted if self.card_gets_input else []
        downs, ups = (sum(kind == one for kind, _ in posted) for one in (EventType.LEFT_DOWN, EventType.LEFT_UP))
        typed = "".join(details["text"] for kind, details in posted if kind == EventType.KEY_DOWN)
        return CardState(OTHER, STRIPES, ups, downs > ups, typed)

    def instruct(self, subject, words):
        self.on_instruction(subject)
        if "Move the mouse" in words and self.sees_person:
            self.mac.person(EventType.MOVED, Point(600, 500))
        if "press Ctrl+Alt+Shift+K" in words and self.sees_person:
            self.mac.press_hotkey()

    def report(self, finding):
        pass

    def run(self):
        async def launch(line):
            self.devices = self.mac.open_devices(asyncio.get_running_loop().time)
            return _InterlockTask(line.dup(), self.devices)

        backend = Backend(
            lambda _: self.mac.inspector(), lambda: MacCapture(self.mac, self.mac), launch_interlock=launch
        )
        self.test = SelfTest(SCREEN, parse_chord("ctrl+alt+shift+k"), 1, self.open_card, self, backend)
        with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
            findings = runner.run(self.test.run())
        self.devices.watcher.close()
        return findings

    def failure(self):
        findings = self.run()
        assert not has_passed(findings) and not self.state.is_pressed
        ((subject, _, words),) = [finding for finding in findings if finding.verdict == "failed"]
        return subject, words


@pytest.fixture
def scene():
    return Scene()


def test_a_sound_desktop_passes(scene):
    assert has_passed(scene.run())


def test_a_picture_of_only_the_wallpaper_is_named_and_no_input_follows(scene):
    scene.shows_windows = False
    subject, words = scene.failure()
    assert subject == CAPTURE and "only the wallpaper" in words and not scene.mac.posted


def test_input_that_the_system_drops_is_named(scene):
    scene.mac.drops_input = True
    subject, words = scene.failure()
    assert subject == INPUT and "permission" in words


def test_input_that_seems_sent_and_never_arrives_is_named(scene):
    scene.card_gets_input = False
    subject, words = scene.failure()
    assert subject == INPUT and "did not reach" in words and "permission" in words


def test_a_watcher_that_takes_our_input_for_the_persons_fails(scene):
    scene.mac.take = lambda: [type(event)(event.type, event.point) for event in FakeMac.take(scene.mac)]
    subject, words = scene.failure()
    assert subject == INPUT and "its own input" in words


def test_a_blind_watcher_fails_and_the_button_is_let_go(scene):
    scene.sees_person = False
    assert scene.failure()[0] == WATCHER


def test_a_hotkey_that_is_not_seen_fails(scene):
    scene.on_instruction = lambda subject: setattr(scene, "sees_person", subject != STOP)
    assert scene.failure()[0] == STOP


@pytest.mark.parametrize("pid", [HANDRAIL, 999])
def test_no_input_goes_to_a_window_that_comes_over_the_card(scene, pid):
    cover = ServerWindow(6, pid, "Cover", "", SCREEN)
    scene.on_instruction = lambda subject: subject == INPUT and scene.mac.windows.insert(0, cover)
    assert scene.failure()[0] == INPUT and not scene.mac.posted


@pytest.mark.parametrize(("at", "reason"), [(INPUT, "hotkey"), (STOP, "command")])
def test_a_stop_at_another_time_or_of_another_kind_is_no_pass(scene, at, reason):
    scene.on_instruction = lambda subject: subject == at and scene.test.stop(reason)
    findings = scene.run()
    assert findings[-1].verdict == "skipped" and "stopped" in findings[-1].words and not has_passed(findings)
