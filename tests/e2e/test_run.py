"""`handrail run` and `handrail practice`, from consent to the log."""

import hashlib
import json
import random
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from PIL import Image
from Xlib import X

from tests.support.claude import ANSWER, DUMMY_KEY, LOOK, Say, do
from tests.support.human import ALT, A
from tests.support.installed import CONSENT
from tests.support.notepad import Notepad
from tests.support.waiting import stays, wait_for

pytestmark = pytest.mark.small_screen


@pytest.mark.cold_start
@pytest.mark.parametrize("screen", [(1600, 900)], indirect=True)
def test_a_task_is_done_printed_and_logged(handrail, claude, notepad):
    batch = [do("left_click", notepad.at("line")), do("type", text="Zoë"), LOOK, do("zoom", region=[0, 0, 300, 200])]
    claude.will(Say(batch, thought="I will enter the name."))
    handrail.run(task="Enter a name")
    handrail.exits(0)
    assert notepad["line"] == "Zoë"
    for line in ("I will enter the name.", "Clicked in Notepad", "Typed 'Zoë' in Notepad", f"Finished: {ANSWER}"):
        assert line in handrail.output and line in handrail.call("sessions", "show", "last").stdout

    session = handrail.session()
    events = session.pop("events")
    summary = session.pop("summary")
    assert summary["pages"]["is_recorded"] and not summary["has_gaps"]
    assert handrail.json("sessions", "list") == [session]
    assert (session["task"], session["outcome"], session["steps"]) == ("Enter a name", "finished", 5)
    assert session["cost_usd"] == pytest.approx(3 * (1000 * 2 + 10_000 * 0.1 + 200 * 10) / 1e6)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert [event["kind"] for event in events if event.get("step") == 3] == ["intent", "outcome"]

    marked_as_sent = {name for event in events if event["kind"] == "request" for name in event["sent"]}
    logged = {(handrail.home / "journal" / "images" / name).read_bytes() for name in marked_as_sent}
    assert logged == set(claude.received[-1].image_bytes) and len(logged) == 3
    assert all(hashlib.sha256(data).hexdigest() + ".jpg" in marked_as_sent for data in logged)
    assert all(path.stat().st_mode & 0o077 == 0 for path in (handrail.home / "journal").rglob("*"))
    assert handrail.json("status") == {"state": "idle", "session": None}


def test_nothing_is_captured_sent_or_injected_without_a_yes(handrail, claude, screen, human, input_log):
    handrail.open("run", "Do the task")
    dialog = screen.activate(CONSENT)
    wait_for(lambda: handrail.primary_button(dialog), "Allow to come alive")
    for key in ("a", "y", "Return", "space", "Tab", "Return", "a"):
        human.press(key)
    stays(lambda: screen.window(CONSENT), 0.3, "stray typing answered the dialog")
    assert handrail.state() == "awaiting_consent"
    human.press("Escape")
    handrail.exits(4)
    assert not claude.received and not input_log.agent_events() and not list(handrail.home.rglob("*.jpg"))
    assert handrail.session()["outcome"] == "declined"


def test_the_consent_dialog_shows_a_window_that_opens_under_it(handrail, claude, screen, human):
    def is_previewed():
        picture = screen.picture((left, top, left + width, top + height))
        return bytes((255, 0, 255)) * 30 in picture.tobytes()

    handrail.open("run", "Do the task")
    left, top, width, height = screen.place_of(screen.activate(CONSENT))
    Notepad(screen, "Late", left=left + 20, top=top + 40, colour="#ff00ff")
    screen.activate(CONSENT)
    wait_for(is_previewed, "the new window in the preview")
    human.press("Escape")
    handrail.exits(4)
    assert not claude.received and not list(handrail.home.rglob("*.jpg"))


def test_a_stop_withdraws_the_consent_dialog(handrail, claude, screen, human):
    handrail.open("run", "Do the task")
    screen.activate(CONSENT)
    assert handrail.call("stop").returncode == 0
    human.press(ALT, A)
    handrail.exits(3)
    assert not claude.received


def test_no_session_starts_if_the_watcher_cannot(handrail, claude, screen):
    # A bus that takes the connection and never answers keeps the interlock from starting.
    bus = screen.start(
        "dbus-daemon", f"--config-file={screen.home / 'bus.conf'}", "--print-address", stdout=subprocess.PIPE
    )
    handrail.env["DBUS_SYSTEM_BUS_ADDRESS"] = bus.stdout.readline().strip()
    bus.send_signal(signal.SIGSTOP)
    handrail.open("run", "Do the task")
    handrail.exits(1)
    assert "watcher for your mouse and keyboard did not start" in handrail.output and not claude.received


def test_the_key_reaches_no_file_output_or_child(handrail, claude, notepad):
    gate = threading.Event()
    claude.will(Say([do("type", text="x" * 100 + DUMMY_KEY)], thought=DUMMY_KEY), Say(text=DUMMY_KEY, gate=gate))
    handrail.run(task=f"Enter {DUMMY_KEY}")
    wait_for(lambda: len(claude.received) == 3)
    interlock = handrail.interlock()
    assert b"ANTHROPIC" not in Path(f"/proc/{interlock}/environ").read_bytes()
    gate.set()
    handrail.exits(0)
    assert "[API key]" in handrail.output and not handrail.files_holding(DUMMY_KEY[:16])


def test_what_the_person_types_is_not_recorded_or_sent(handrail, claude, notepad, human):
    gate = threading.Event()
    claude.will(Say([do("left_click", notepad.at("button")), LOOK], gate=gate))
    handrail.run()
    wait_for(lambda: len(claude.received) == 2)
    human.click(*notepad.at("line"))
    human.type("hushhush" * 8)
    gate.set()
    handrail.exits(0)
    assert claude.received[2].errors == [True, True] and notepad["clicks"] == []
    assert claude.received[2].texts[1] == "Not executed: an earlier computer action in this turn failed."
    assert not handrail.files_holding("hush") and "hush" not in json.dumps(claude.received[-1].json)
    assert len(handrail.events("paused")) == len(handrail.events("resumed")) == 1


def test_bad_actions_are_errors_and_send_no_input(handrail, claude, input_log):
    bad = [
        do("fly"),
        do("left_click", coordinate=None),
        do("left_click", coordinate=[1024, 10]),
        do("key", text="hyperspace"),
        do("key", text="k+shift+Alt_R+Control_L"),
        do("key", text="ctrl+alt+F3"),
        do("type", text="x" * 10_001),
        do("type", text="\x1b]0;title\x07"),
    ]
    claude.will(*([action] for action in bad))
    handrail.run()
    handrail.exits(0)
    assert [request.errors for request in claude.received[2:]] == [[True]] * len(bad)
    assert not input_log.agent_events() and "\x1b" not in handrail.output


def test_the_step_limit_ends_the_session(handrail, claude, notepad):
    claude.will([do("left_click", notepad.at("button"))] * 5)
    handrail.run("--max-steps", "3")
    handrail.exits(5)
    assert notepad["clicks"] == ["button"] * 2 and handrail.session()["reason"] == "max_steps"


def test_the_time_limit_cuts_into_an_action(handrail, claude, screen, notepad):
    claude.will([do("hold_key", text="shift", duration=200)])
    handrail.run("--max-minutes", "0.1")
    handrail.exits(5, seconds=20)
    assert not screen.held_by_agent() and handrail.events("outcome")[-1]["status"] == "interrupted"


@pytest.mark.long
@pytest.mark.parametrize("screen", [(4880, 2560)], indirect=True)
def test_a_huge_screen_of_noise_fits_the_limits_and_clicks_still_land(screen, handrail, claude, notepad, human):
    root = human.x.screen().root
    noise = Image.frombytes("RGB", (251, 241), random.Random(1).randbytes(251 * 241 * 3))
    tile = root.create_pixmap(1004, 964, 24)
    tile.put_pil_image(tile.create_gc(), 0, 0, noise.resize((1004, 964), Image.Resampling.NEAREST))
    root.change_attributes(background_pixmap=tile)
    root.clear_area()
    human.x.sync()
    claude.will([do("left_click", notepad.at("tiny2"))])
    handrail.run()
    handrail.exits(0)
    picture = claude.received[1].image
    size = len(claude.received[1].image_bytes[0])
    assert picture.width * picture.height <= 1_100_000 and 200_000 < size < 3_000_000
    assert notepad["clicks"] == ["tiny2"]


@pytest.mark.long
@pytest.mark.parametrize("screen", [(1600, 900)], indirect=True)
def test_practice_fills_in_its_form_without_a_key_and_recovers_from_a_takeover(handrail, claude, human, input_log):
    del handrail.env["ANTHROPIC_API_KEY"]
    handrail.open("practice")
    handrail.allow()
    wait_for(lambda: "Clicked" in handrail.output and input_log.agent_events() > 28, "the script to type")
    human.press("z")
    handrail.exits(0, seconds=60)
    assert "Paused" in handrail.output and "'São Paulo' into the field \"City\"" in handrail.output
    assert not claude.received and not handrail.events("request")


@pytest.mark.long
def test_practice_touches_no_other_window(handrail, screen, human):
    handrail.open("practice")
    handrail.allow()
    left, top, width, height = screen.place_of(wait_for(lambda: screen.window("Practice form")))
    cover = human.x.screen().root.create_window(
        left, top, width, height, 0, X.CopyFromParent, override_redirect=True, event_mask=X.ButtonPressMask
    )
    cover.map()
    human.x.sync()
    wait_for(lambda: "may only use the practice form" in handrail.output, "a refusal")
    human.x.sync()
    assert X.ButtonPress not in [human.x.next_event().type for _ in range(human.x.pending_events())]


def test_an_empty_xauthority_file_does_no_harm(handrail, screen):
    (screen.home / ".Xauthority").touch()
    handrail.run()
    handrail.exits(0)
    assert "xauth" not in handrail.output.lower()


@pytest.mark.parametrize("command", [(), ("practice",), ("run", "Do the task")])
def test_without_a_display_one_line_says_what_to_do(command, handrail, screen):
    del screen.env["DISPLAY"]
    result = handrail.call(*command)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "Start Handrail from" in result.stderr
    assert handrail.json("sessions", "list") == [] and handrail.call("stop").returncode == 0


def test_a_wayland_session_is_refused_although_display_is_set(handrail):
    handrail.env["WAYLAND_DISPLAY"] = "wayland-0"
    result = handrail.call("practice")
    assert result.returncode == 1 and "Wayland" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("run", " "), "task is empty"),
        (("run", "x" * 20_001), "longer than"),
        (("run", "x", "--max-steps", "0"), "--max-steps"),
        (("run", "x", "--monitor", "2"), "no monitor 2"),
        (("run", "x", "--base-url", "nowhere"), "base URL"),
        (("run", "x", "--confirm", "never"), "--confirm"),
        (("sessions", "show", "last"), "no session"),
    ],
)
def test_a_wrong_call_exits_2_and_names_the_fault(arguments, named, handrail):
    result = handrail.call(*arguments)
    assert result.returncode == 2 and named in result.stderr
