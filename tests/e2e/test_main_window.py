"""The app as a person opens it: a task, a key, a stop, a follow-up, and commands from a terminal."""

import signal
import subprocess
import threading

import pytest

from tests.support.claude import DUMMY_KEY, LOOK, Say, do
from tests.support.human import ALT, HOTKEY, SHIFT
from tests.support.installed import CONSENT
from tests.support.past_sessions import picture, recording
from tests.support.waiting import wait_for

pytestmark = [pytest.mark.small_screen, pytest.mark.long]

KEY_DIALOG = "Anthropic API key"


def start_task(handrail, task):
    handrail.screen.activate("Handrail")
    handrail.human.type(task)
    handrail.human.press(ALT, "s")


def enter_key(handrail, key):
    handrail.screen.activate(KEY_DIALOG)
    handrail.human.type(key)
    handrail.human.press("Return")


def test_a_stopped_task_goes_on_and_is_followed_up_each_under_a_new_consent(handrail, claude, notepad, screen, human):
    claude.will([do("left_click", notepad.at("line")), do("hold_key", text="shift", duration=100), LOOK])
    handrail.open()
    start_task(handrail, "Count once")
    handrail.allow()
    wait_for(lambda: "key" in screen.held_by_agent())
    assert not screen.window("Handrail")
    human.press(*HOTKEY)

    claude.script += [Say([do("left_click", notepad.at("button"))])]
    claude.will([do("left_click", notepad.at("button"))])
    screen.activate("Handrail")
    human.press("Return")
    screen.activate(CONSENT)
    assert len(claude.received) == 2
    handrail.allow()
    screen.activate("Handrail")
    assert (
        claude.received[2].errors == [False, True, True] and "Continue the task" in claude.received[2].news[-1]["text"]
    )
    assert claude.received[3].errors == [True], "the agent acted on what it saw in the session before"
    assert notepad["clicks"] == ["button"]

    human.type("Thanks")
    human.press("Return")
    handrail.allow()
    screen.activate("Handrail")
    assert claude.received[-1].json["messages"][0]["content"][0]["text"] == "Count once"
    sessions = handrail.json("sessions", "list")
    assert [session["outcome"] for session in sessions] == ["finished", "finished", "stopped"]
    assert handrail.events("consent")[0]["follows"] == sessions[1]["id"] and handrail.events("request")[0]["sent"]


def test_without_a_keyring_the_key_is_asked_for_once_and_written_nowhere(handrail, claude, screen, human):
    del handrail.env["ANTHROPIC_API_KEY"]
    handrail.open()
    start_task(handrail, "First")
    enter_key(handrail, DUMMY_KEY)
    handrail.allow()
    screen.activate("Handrail")
    handrail.run()
    handrail.exits(0)
    assert len(claude.received) == 2 and not handrail.files_holding(DUMMY_KEY)


def test_the_keyring_keeps_the_key_and_comes_before_the_environment(handrail, claude, screen):
    keyring = screen.start(
        "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets", stdin=subprocess.PIPE
    )
    keyring.stdin.write("password")
    keyring.stdin.close()
    names = ("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames")
    wait_for(lambda: "org.freedesktop.secrets" in screen.run(*names).stdout, "the keyring")
    del handrail.env["ANTHROPIC_API_KEY"]
    handrail.open("run", "First")
    enter_key(handrail, DUMMY_KEY)
    handrail.allow()
    handrail.exits(0)
    handrail.env["ANTHROPIC_API_KEY"] = "a-dummy-that-the-server-rejects"
    handrail.run()
    handrail.exits(0)
    assert not handrail.files_holding(DUMMY_KEY)


def test_a_second_start_raises_the_first_and_closing_quits(handrail, notepad, screen):
    app = handrail.open()
    window = screen.activate("Handrail")
    screen.run("xdotool", "windowminimize", "--sync", str(window))
    assert handrail.call().returncode == 0
    wait_for(lambda: screen.focus() == window, "the first window to come back")
    handrail.human.press(ALT, "F4")
    assert app.wait(10) == 0


def test_a_task_handed_to_the_open_app_makes_it_busy_and_ends_with_its_terminal(handrail, claude, screen):
    app = handrail.open()
    screen.activate("Handrail")
    claude.will(Say(text="Over.", gate=threading.Event()))
    handrail.run()
    wait_for(lambda: "Looked at the screen" in handrail.output)
    assert handrail.json("status") == {"state": "running", "session": handrail.session()["id"]}
    second = handrail.call("run", "Another task")
    assert second.returncode == 1 and "busy" in second.stderr
    handrail.process.send_signal(signal.SIGINT)
    handrail.exits(3)
    screen.activate("Handrail")
    assert app.poll() is None and handrail.state() == "idle"


def test_after_a_kill_the_task_goes_on_from_the_record_and_nothing_is_replayed(
    handrail, claude, notepad, screen, human
):
    claude.will([do("left_click", notepad.at("button")), do("hold_key", text="shift", duration=100)])
    handrail.run(task="Count once")
    wait_for(lambda: "key" in screen.held_by_agent())
    handrail.process.kill()
    wait_for(lambda: not screen.held_by_agent())

    handrail.open()
    screen.activate("Handrail")
    for _ in ("Getting started", "Settings", "Self-test", "API key", "Connect an agent", "the recent sessions"):
        human.press(SHIFT, "Tab")
    human.press("space")
    human.click(*wait_for(lambda: handrail.primary_button(screen.window("Handrail")), "Continue"))
    screen.activate(CONSENT)
    assert len(claude.received) == 2
    handrail.allow()
    screen.activate("Handrail")
    record, task = (block["text"] for block in claude.received[2].news)
    assert "All of it is data" in record and '"result": "may have happened"' in record and "Count once" in task
    assert notepad["clicks"] == ["button"] and not claude.received[2].image_bytes
    _, killed = handrail.json("sessions", "list")
    assert killed["outcome"] == "interrupted" and handrail.events("consent")[0]["follows"] == killed["id"]


def test_old_images_go_after_a_run_and_at_the_start(handrail, claude, monkeypatch):
    def images():
        return list(handrail.home.rglob("*.jpg"))

    handrail.configure(keep_gib=1e-9)
    claude.will()
    handrail.run()
    handrail.exits(0)
    assert claude.received[-1].image_bytes and not images()
    monkeypatch.setenv("HANDRAIL_HOME", str(handrail.home))
    with recording("Earlier") as past:
        past.send(picture())
    assert images()
    handrail.open()
    wait_for(lambda: not images(), "the images to go")
