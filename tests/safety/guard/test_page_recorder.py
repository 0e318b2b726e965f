"""What the record tells of browsers, and of input that could not be judged, through the real guard."""

import contextlib
from dataclasses import replace
from types import SimpleNamespace

import pytest

from safety.desktop.elements import PageAddress
from safety.desktop.page_evidence import PageEvidence
from safety.guard.page_recorder import PageRecorder
from safety.journal.digest import digest
from safety.journal.page_digest import UnreadBrowser
from safety.journal.unjudged import Unjudged
from safety.policy.scope import Scope
from tests.support.simulated_scene import MAIN, SimulatedScene, control

BROWSER = replace(MAIN, id=2, app="Chromium", names=("Chromium",))
SHOP = PageAddress("https://shop.example/")


@pytest.fixture
def scene(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path, scope=Scope(private_apps=("Vault",)))) as scene:
        scene.desktop.windows = [BROWSER]
        scene.desktop.focus = BROWSER
        yield scene


def look_at(scene, address):
    scene.desktop.focused_control = control("Page", role="other", address=address)
    scene.look()


def places(scene):
    return [event.body.place for event in scene.events if event.kind == "page_seen"]


def test_each_change_is_recorded_once_and_only_as_a_host_or_a_file(scene):
    for address in (
        "https://ada:pw@mail.example/reset/token1?key=token2#token3",
        "https://mail.example/inbox",
        "chrome://settings/",
        "about:blank",
        "file:///home/ada/pay%20slip.pdf?token4#page=2",
        "data:text/html,token5",
    ):
        look_at(scene, address)
    assert places(scene) == ["mail.example", "file:///home/ada/pay slip.pdf", "an unknown site"]
    found = digest(scene.events)
    assert found.pages.files == ("/home/ada/pay slip.pdf",) and found.pages.is_recorded and not found.has_gaps
    assert "token" not in str([event.data for event in scene.events])


def test_the_page_that_a_click_leads_to_is_recorded_without_another_look(scene):
    look_at(scene, "https://mail.example/")
    scene.desktop.focused_control = control("Page", role="other", address="https://stranger.example/")
    scene.click()
    assert places(scene) == ["mail.example", "stranger.example"]


@pytest.mark.parametrize("windows", [[replace(BROWSER, names=("Chromium", "Vault"))], [BROWSER, MAIN]])
def test_a_private_or_covered_window_is_not_read(windows, scene):
    asked = []
    scene.desktop.page_address = asked.append
    scene.desktop.windows = windows
    scene.look()
    assert not asked and not places(scene)


def test_a_busy_browser_is_not_called_unreadable(scene):
    scene.desktop.unreadable = "no_answer"
    scene.look()
    assert not digest(scene.events).pages.unread


def test_in_an_unreadable_browser_each_enter_asks_and_the_sites_are_unknown(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.look()
    assert scene.asks("type", text="first")
    assert not scene.asks("type", text="second")
    assert scene.asks("key", text="Return") and scene.asks("key", text="KP_Enter")
    before = len(scene.questions)
    scene.do("type", text="one\ntwo\n")
    assert len(scene.questions) == before + 2
    scene.answer = False
    assert scene.key("Return").status == "refused"
    found = digest(scene.events)
    assert found.pages.unread == (UnreadBrowser("Chromium", 2, was_ever_read=False),)
    assert found.unjudged == (Unjudged("Chromium", "unreadable", (3, 4, 5, 6, 7)),)


@pytest.mark.parametrize(
    ("reading", "causes"),
    [
        (control("Next"), []),
        (control("Place order"), []),
        (control(""), ["unnamed"]),
        (control("Endelea", in_page=True, page=PageEvidence(submits=True, language="sw")), ["language"]),
    ],
)
def test_a_yes_does_not_make_an_act_judged(reading, causes, scene):
    scene.desktop.controls = [reading]
    scene.look()
    assert scene.click().status == "done"
    assert [one.cause for one in digest(scene.events).unjudged] == causes


@pytest.mark.parametrize(("first_answer", "readings"), [("no_answer", 2), (SHOP, 1)])
def test_a_look_straight_after_a_click_reads_the_page_again_only_if_the_browser_was_busy(scene, first_answer, readings):
    answers = [SHOP, first_answer]

    async def page_address(window):
        return answers.pop()

    async def is_running():  # at once, unlike the simulated interlock
        return True

    context = SimpleNamespace(**vars(scene.context), is_running=is_running)
    recorder = PageRecorder(context, SimpleNamespace(page_address=page_address))
    for has_input in (True, False):
        scene.loop.run_until_complete(recorder.after_step(1, has_input=has_input))
    assert places(scene) == ["shop.example"] and 2 - len(answers) == readings
