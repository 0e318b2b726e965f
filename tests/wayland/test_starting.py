"""All that must be given before a session on GNOME, and what refuses one."""

import shutil

import pytest

from app.gui.consent.stop_trial import TITLE as TRIAL
from tests.support.claude import do
from tests.support.installed import CONSENT
from tests.support.keycodes import HOTKEY
from tests.support.waiting import stays, wait_for
from tests.wayland.dialogs import SHARE, SHORTCUTS

pytestmark = pytest.mark.without_helper

_MEDIA_KEYS = "org.gnome.settings-daemon.plugins.media-keys"


def test_nothing_is_seen_or_done_unless_every_step_is_a_yes(handrail, claude, screen, human):
    def ends(status, words):
        handrail.exits(status)
        assert words in handrail.output

    handrail.open("run", "Do the task")
    handrail.await_trial()
    stays(lambda: not screen.window(CONSENT), 1, "consent was asked before the hotkey was tried")
    human.press("Escape")
    ends(4, "hotkey was not seen to work")

    handrail.open("run", "Do the task")
    handrail.try_hotkey()
    handrail.answer("Escape", title=CONSENT)
    ends(4, "did not allow")

    for answer, status, words in (
        (lambda: handrail.dialogs.cancel(SHARE), 4, "did not share the screen"),
        (lambda: handrail.dialogs.share(with_interaction=False), 1, "“Allow Remote Interaction” was off"),
    ):
        handrail.open("run", "Do the task")
        handrail.try_hotkey()
        handrail.allow()
        answer()
        ends(status, words)
    assert not claude.received and not list(handrail.home.rglob("*.jpg")) and not screen.input_log.agent_events()


def test_without_the_portals_hotkey_a_custom_shortcut_is_tried_and_stops(handrail, claude, screen, human, notepad):
    path = "/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/custom0/"
    command = f"env HANDRAIL_HOME={handrail.home} {handrail.command} stop"
    for name, value in (("binding", "<Control><Alt><Shift>k"), ("command", command)):
        screen.run("gsettings", "set", f"{_MEDIA_KEYS}.custom-keybinding:{path}", name, value)
    screen.run("gsettings", "set", _MEDIA_KEYS, "custom-keybindings", f"['{path}']")
    screen.start("/usr/libexec/gsd-media-keys")
    claude.will([do("left_click", notepad.at("text")), do("type", text="abcde" * 1000)], [do("wait", duration=30)])
    handrail.open("run", "Do the task", "--confirm", "off")
    handrail.dialogs.cancel(SHORTCUTS)
    screen.activate(TRIAL)
    human.press(*HOTKEY)
    handrail.allow()
    handrail.dialogs.share()
    wait_for(lambda: notepad["text"], "typing")
    human.press(*HOTKEY)
    handrail.exits(3)
    assert handrail.session()["reason"] == "command" and not screen.held_by_agent()


def test_what_cannot_be_enforced_refuses_the_session_and_offers_the_virtual_desktop(handrail, claude, screen):
    def refusal():
        result = handrail.call("run", "Do the task")
        assert result.returncode == 1 and "--desktop virtual" in result.stderr
        return result.stderr

    for name, entry in (("allowed_apps", "Firefox"), ("blocked_apps", "Firefox"), ("blocked_sites", "example.com")):
        handrail.configure(**{name: [entry]})
        assert f"cannot enforce {name}" in refusal()
    handrail.configure()
    screen.start(shutil.copy("/usr/bin/sleep", screen.home / "keepassxc"), "100")
    assert "a private app, and one is running (keepassxc)" in refusal() and not claude.received


@pytest.mark.parametrize("screen", [[(1600, 900), (800, 600)]], indirect=True)
def test_a_second_monitor_refuses_the_session(handrail):
    result = handrail.call("practice")
    assert result.returncode == 1 and "which monitor a window is on" in result.stderr


def test_doctor_names_what_is_weaker(handrail):
    result = handrail.call("doctor")
    assert result.returncode == 0, result.stdout
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    starts = ("ok Screen sharing:", "ok Stop hotkey:", "warning Pausing: Weaker", "warning Private apps: Weaker")
    assert all(any(line.startswith(start) for line in lines) for start in starts), result.stdout


def test_a_virtual_desktop_needs_no_share_and_the_hotkey_stops_it(handrail, claude, screen, human):
    handrail.configure(allowed_apps=["mousepad"])
    claude.will([do("type", text="Zoë")], [do("wait", duration=30)])
    handrail.open("run", "Do the task", "--desktop", "virtual", "--app", "mousepad")
    handrail.try_hotkey()
    handrail.allow()
    wait_for(lambda: len(claude.received) == 3, "the typing", 60)
    new_title = '<screen_text untrusted>\nTitle: "*Untitled 1 - Mousepad"\n</screen_text>'
    assert claude.received[2].texts == [f"OK: Typed 'Zoë' in Mousepad.\n{new_title}"]
    human.press(*HOTKEY)
    handrail.exits(3)
    assert handrail.session()["reason"] == "hotkey" and not screen.input_log.agent_events()
