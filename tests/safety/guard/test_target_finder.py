"""A program is read again for a while before the person is asked about it, and for each key of a chord."""

import contextlib

import pytest

from safety.desktop.elements import Element, Reading, Selection
from safety.geometry import Rect
from tests.support.simulated_scene import HERE, SimulatedScene

NEXT = Reading(Element("button", "Next"))


@pytest.fixture
def scene(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path / "journal")) as scene:
        yield scene


def unreadable_for(scene, seconds, trouble):
    """Returns the times of the reads."""
    times = []

    def read(*_):
        times.append(scene.loop.time())
        return trouble if times[-1] - times[0] < seconds else NEXT

    scene.desktop.in_focus = read
    scene.desktop.at = read
    return times


@pytest.mark.parametrize(("trouble", "seconds"), [("no_answer", 3), ("nothing_exposed", 0.8)])
@pytest.mark.parametrize("act", [lambda scene: scene.key("space"), lambda scene: scene.click()], ids=["key", "click"])
def test_a_moment_of_trouble_asks_nothing(scene, act, trouble, seconds):
    unreadable_for(scene, seconds, trouble)
    assert 'the button "Next"' in act(scene).text
    assert not scene.questions


def test_a_hung_program_still_asks(scene):
    times = unreadable_for(scene, 60, "no_answer")
    scene.answer = False
    assert scene.asks("left_click", HERE)
    assert "not answering" in scene.questions[0].reason
    assert times[-1] - times[0] < 5


def test_a_window_that_exposes_nothing_is_waited_for_only_once(scene):
    times = unreadable_for(scene, 600, "nothing_exposed")
    scene.key("a")
    times.clear()
    scene.key("b")
    assert len(times) <= 2


def test_each_key_of_a_chord_is_looked_up(scene):
    def in_focus(window, chord=()):
        return Reading(NEXT.element, triggered=Element("button", "Pay now") if chord == ("alt", "p") else None)

    scene.desktop.in_focus = in_focus
    assert scene.asks("key", text="alt+p+x")
    assert "buy or pay" in scene.questions[0].reason


def test_names_read_from_pixels_reach_the_question_and_do_not_void_the_yes(scene, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "page01.txt").touch()
    desktop = scene.desktop
    desktop.selected = Selection((), 2, (folder,), icon_area=Rect(0, 0, 240, 160))
    desktop.pixels.paste("blue", (20, 20, 100, 40))
    desktop.pixels.paste("white", (40, 27, 80, 33))
    desktop.ocr_text = "pageO1.txt"
    scene.look()
    scene.meanwhile = lambda: setattr(desktop, "ocr_text", "")
    assert not scene.key("Delete").is_error
    assert scene.questions[0].selected == ("page01.txt",)


FIELD = Reading(Element("text_field", "Notes", id="notes"), in_page=True)
BUY = Reading(Element("button", "Buy now", id="buy"), in_page=True)


@pytest.mark.parametrize(("busy_s", "reason"), [(2, "Buy now"), (5, "Buy now"), (60, "not answering")])
def test_a_key_after_a_tab_is_not_judged_by_the_focus_of_a_busy_page(scene, busy_s, reason):
    scene.desktop.focused_control = FIELD
    scene.loop.call_later(busy_s, lambda: setattr(scene.desktop, "focused_control", BUY))
    scene.answer = False
    scene.key("Tab")
    scene.desktop.presses.clear()
    assert scene.asks("key", text="space")
    assert reason in scene.questions[0].reason + scene.questions[0].sentence
    assert not scene.desktop.presses


def test_a_page_that_completes_the_text_for_a_tab_asks_nothing(scene):
    scene.desktop.focused_control = FIELD
    scene.desktop.text_in_focus = lambda _: "Lisbon" if scene.desktop.presses else "Lis"
    scene.key("Tab")
    assert not scene.asks("key", text="space")


def test_a_click_settles_where_the_focus_is_after_a_tab(scene):
    scene.desktop.focused_control = FIELD
    scene.key("Tab")
    scene.click()
    assert not scene.asks("key", text="space")
