"""Questions as the person meets them."""

import contextlib
import json

import pytest

from tests.support.claude import LOOK, Say, do
from tests.support.fake_services import COOKIE, DONE, LISTS_LOCK, Service
from tests.support.human import ALT, HOTKEY, A
from tests.support.installed import APPROVAL, CONSENT
from tests.support.waiting import stays, wait_for
from tests.support.widgets import DISGUISE

pytestmark = pytest.mark.small_screen

QUERY = "The agent has a question"
HANDOVER = "Your turn; the agent cannot see"


def test_text_approved_with_the_mouse_arrives_in_its_field_and_in_no_file(handrail, claude, notepad, human):
    typing = [do("left_click", notepad.at("password")), do("type", text="tr0ub4dor")]
    rest_of_batch = [do("left_click", notepad.at("line")), do("type", text="Ada")]
    claude.will(Say([LOOK], thought="I found tr0ub4dor."), Say(typing + rest_of_batch, thought="Typing tr0ub4dor."))
    claude.script.append(Say(text="I entered tr0ub4dor."))
    handrail.run(task="Log in with tr0ub4dor")
    human.click(*handrail.prompt())
    handrail.exits(0)
    assert (notepad["password"], notepad["line"]) == ("tr0ub4dor", "Ada")
    # The terminal had printed the first remark before the word was known to be a password.
    assert handrail.files_holding("tr0ub4dor") == [handrail.screen.home / "output-0"]
    assert handrail.output.count("tr0ub4dor") == 1
    assert "Typing [password]." in handrail.call("sessions", "show", "last").stdout


def test_the_prompt_shows_over_a_fullscreen_app_and_silence_means_no(handrail, claude, notepad, screen):
    handrail.configure(approval_timeout_s=3)
    claude.will([do("key", text="ctrl+q")])
    notepad.ask("fullscreen")
    wait_for(lambda: screen.place_of(notepad.window)[2:] == screen.size, "the fullscreen window")
    handrail.run()
    assert handrail.prompt() and handrail.state() == "awaiting_approval"
    handrail.exits(0)
    assert not notepad["keys"] and "did not answer in time" in claude.received[-1].texts[0]
    assert "No answer in time, which means no" in handrail.output


@pytest.mark.long
def test_twenty_harmless_actions_and_a_send_ask_once_and_the_name_cannot_disguise_itself(handrail, claude, notepad):
    notepad.ask("rename " + json.dumps(f"Send {DISGUISE}"))
    harmless = [do("left_click", notepad.at("next")), do("left_click", notepad.at("line"))]
    claude.will(*[[*harmless, do("type", text="a"), do("key", text="End")]] * 5, [do("left_click", notepad.at("send"))])
    handrail.run()
    handrail.approve()
    handrail.exits(0)
    assert notepad["clicks"] == ["next"] * 5 + ["send"] and len(handrail.events("consent")) == 1
    (question,) = handrail.events("question")
    (answer,) = handrail.events("answer")
    assert (answer["id"], answer["yes"], answer["by"]) == (question["id"], True, "person")
    literal = 'the button "Send <b>Cancel</b> \\"$(id)\\"'
    assert literal in question["sentence"] and literal in handrail.output
    assert not set("\n\u202e") & set(question["sentence"]) and "\u202e" not in handrail.output


def test_a_stop_closes_the_prompt(handrail, claude, notepad, human):
    claude.will([do("left_click", notepad.at("send"))])
    handrail.run()
    handrail.prompt()
    human.press(*HOTKEY)
    human.press(ALT, A)
    handrail.exits(3)
    assert not notepad["clicks"] and [answer["by"] for answer in handrail.events("answer")] == ["stop"]


@pytest.mark.long
def test_the_model_asks_and_then_hands_over(handrail, claude, notepad, human, screen):
    handrail.configure(approval_timeout_s=1)
    claude.will([do("ask_person", text="Which one?")], [do("hand_over", text="Log in.")], [do("type", text="x")])
    handrail.run()
    handrail.prompt(QUERY)
    human.type("the blue one")
    handrail.answer("Return", title=QUERY)
    hand_back = handrail.prompt(HANDOVER)
    images = set(handrail.home.rglob("*.jpg"))
    human.click(*notepad.at("password"))
    notepad.shows("mouse", ["left down password", "left up password"])
    human.type("hunter2")
    stays(lambda: screen.window(HANDOVER) and len(claude.received) == 3, 2.5, "the agent did not wait")
    assert set(handrail.home.rglob("*.jpg")) == images
    human.click(*hand_back)
    handrail.exits(0)
    assert claude.received[2].texts == ["The person says: the blue one"]
    assert claude.received[4].errors == [True] and notepad["password"] == "hunter2"
    assert not handrail.files_holding("hunter2")


def test_while_the_person_is_away_a_question_waits_and_the_screen_is_locked_after(handrail, claude, notepad, screen):
    handrail.configure(approval_timeout_s=1)
    claude.will([do("left_click", notepad.at("send"))])
    answers = {"Introspect": LISTS_LOCK, "Lock": DONE, "Inhibit": COOKIE, "GetActive": ("b", (False,))}
    locker = Service(screen.env["DBUS_SESSION_BUS_ADDRESS"], "org.gnome.ScreenSaver", answers)
    with contextlib.closing(locker):
        handrail.open("run", "Do the task")
        handrail.prompt(CONSENT)
        handrail.human.press(ALT, "i")
        handrail.allow()
        handrail.prompt()
        stays(lambda: screen.window(APPROVAL) and "Lock" not in locker.calls, 1.5, "the question timed out")
        handrail.approve()
        handrail.exits(0)
        assert "Lock" in locker.calls and notepad["clicks"] == ["send"]


@pytest.mark.long
def test_the_persons_own_price_counts_towards_the_daily_limit(handrail, claude):
    settings = "daily_cost_usd = 3\n[prices]\nhouse-model = { input = 100, output = 0 }"
    (handrail.home / "settings.toml").write_text(settings)
    for _ in range(2):
        claude.will(*[[LOOK]] * 5)
        handrail.run("--model", "house-model")
        handrail.exits(5)
        assert (len(claude.received), handrail.session()["reason"]) == (3, "daily_cost_usd")
