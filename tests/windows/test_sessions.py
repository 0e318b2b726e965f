"""The whole app on Windows, from consent to the log, with the real SDK and a loopback server."""

import hashlib
import sys

import pytest

from tests.support.claude import ANSWER, DUMMY_KEY, LOOK, Say, do
from tests.support.installed import APPROVAL, CONSENT, Handrail
from tests.support.keycodes import HOTKEY, A
from tests.support.waiting import stays, wait_for

pytestmark = pytest.mark.timeout(600)

# Wine cannot read the field, and a short text for such a one is kept out of the log.
TEXT = "Zoë in São Paulo, Привет 日本語 🙂 and enough words that it is no password"
_MAIN = ("-P", "-c", "import sys, app.cli.main; sys.exit(app.cli.main.main())")


class FromSource(Handrail):
    """Wine's Python has no handrail.exe, and takes up to a minute to load the model's SDK."""

    def __init__(self, *parts):
        super().__init__(*parts)
        self.command = sys.executable

    def open(self, *arguments):
        return super().open(*_MAIN, *arguments)

    def call(self, *arguments):
        return super().call(*_MAIN, *arguments)

    def waits_for(self, condition, what):
        wait_for(lambda: condition() or self.process.poll() is not None, what, 240)
        assert self.process.poll() is None, self.output

    def exits(self, status):
        super().exits(status, seconds=240)


@pytest.fixture
def handrail(screen, human, claude):
    claude.monitor = (0, 0, *screen.size)
    return FromSource(screen, human, claude)


def test_nothing_is_sent_or_kept_without_a_yes(handrail, claude, screen, human):
    handrail.open("run", "Do the task")
    dialog = screen.activate(CONSENT)
    wait_for(lambda: handrail.primary_button(dialog), "Allow to come alive")
    human.press(A)
    human.press("Return")
    stays(lambda: screen.window(CONSENT), 0.3, "stray typing answered the dialog")
    assert handrail.state() == "awaiting_consent"
    human.press("Escape")
    handrail.exits(4)
    assert not claude.received and not list(handrail.home.rglob("*.jpg"))
    assert handrail.session()["outcome"] == "declined"


def test_a_task_is_typed_printed_and_logged(handrail, claude, notepad):
    claude.will(Say([do("left_click", notepad.at("line")), do("type", text=TEXT), LOOK], thought="I will enter it."))
    handrail.run("--confirm", "off", task="Enter a name")
    handrail.exits(0)
    assert notepad["line"] == TEXT and "Windows desktop" in claude.received[0].json["system"][0]["text"]
    picture = claude.received[-1].image
    assert min(picture.getpixel(tuple(claude.in_screenshot(notepad.at("canvas_start"))))) > 230
    red, _, blue = picture.getpixel((picture.width // 4, 1))
    assert red - blue < 100, "the border is in the picture"
    shown = handrail.call("sessions", "show", "last").stdout
    assert all(line in handrail.output and line in shown for line in (f"Typed '{TEXT}'", f"Finished: {ANSWER}"))

    session = handrail.session()
    events = session["events"]
    assert (session["task"], session["outcome"], session["steps"]) == ("Enter a name", "finished", 4)
    assert [event["kind"] for event in events if event.get("step") == 3] == ["intent", "outcome"]
    marked_as_sent = {name for event in events if event["kind"] == "request" for name in event["sent"]}
    logged = {(handrail.home / "journal" / "images" / name).read_bytes() for name in marked_as_sent}
    assert logged == set(claude.received[-1].image_bytes) and len(logged) == 2
    assert {hashlib.sha256(data).hexdigest() + ".jpg" for data in logged} == marked_as_sent
    assert not handrail.files_holding(DUMMY_KEY[:16])


def test_a_takeover_cuts_typing_and_the_hotkey_stops_it(handrail, claude, notepad, human):
    typing = [do("left_click", notepad.at("text")), do("type", text="abcde" * 1900)]
    claude.will(typing, [LOOK], [do("left_click", notepad.at("line")), do("type", text="x" * 9000)])
    handrail.run("--confirm", "off")
    handrail.waits_for(lambda: notepad["text"], "typing")
    human.press("F6")
    handrail.waits_for(lambda: notepad["line"], "the agent to go on")
    assert f"Only the first {len(notepad['text'])} of 9500" in claude.received[2].texts[1]
    human.press(*HOTKEY)
    handrail.exits(3)
    assert handrail.session()["reason"] == "hotkey" and handrail.events("paused") and len(notepad["line"]) < 9000


def test_an_approval_is_asked_and_a_corner_stops_the_next(handrail, claude, notepad, human, screen):
    claude.will(*[[do("key", text="ctrl+q")]] * 2)
    handrail.run()
    handrail.waits_for(lambda: screen.window(APPROVAL), "the question")
    assert handrail.state() == "awaiting_approval" and not notepad["keys"], handrail.output
    handrail.approve()
    handrail.waits_for(lambda: len(claude.received) == 3 and screen.window(APPROVAL), "the second question")
    human.move(0, 0)
    handrail.exits(3)
    assert [key for key, _ in notepad["keys"]].count("Ctrl+Q") == 1 and handrail.session()["reason"] == "corner"
    assert handrail.events("answer")[0]["yes"]


def test_the_open_app_runs_practice_for_a_terminal(handrail, claude, screen):
    handrail.open()
    screen.activate("Handrail")
    handrail.open("practice")
    screen.activate(CONSENT)
    handrail.allow()
    handrail.exits(0)
    assert "The practice form is filled in" in handrail.output and "Paused" not in handrail.output
    assert not claude.received
