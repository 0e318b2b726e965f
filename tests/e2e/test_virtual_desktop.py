"""Sessions on a desktop of their own, with a person watching and with no screen at all."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.claude import DUMMY_KEY, do
from tests.support.human import HOTKEY
from tests.support.mcp_client import McpClient
from tests.support.waiting import stays, wait_for

pytestmark = pytest.mark.long

HANDRAIL = str(Path(sys.executable).with_name("handrail"))
VIEW = "Handrail: virtual desktop"


@pytest.fixture
def no_screen(tmp_path):
    # Empty, or the bridge would look for a display in the processes above the tests.
    return {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LANG": "C.UTF-8", "DISPLAY": ""}


def test_no_qt_is_loaded_where_there_is_no_screen():
    subprocess.run(
        [sys.executable, "-c", "import sys, app.cli.headless; assert 'PySide6' not in sys.modules"], check=True
    )


def desktop_under(pid):
    """Its processes and its folder."""
    processes = psutil.Process(pid).children(recursive=True)
    server = next(process for process in processes if process.name() == "Xvfb")
    return processes, Path(server.environ()["HOME"]).parent


def is_gone(processes, folder):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not folder.exists() and not any(map(is_alive, processes))


def test_the_person_works_on_while_the_agent_does_and_the_hotkey_stops_it(
    handrail, claude, screen, notepad, human, input_log
):
    # A terminal's program that notes what is typed, and leaves a detached one behind.
    typed = screen.home / "typed"
    script = f"setsid sleep 600 & stty -icanon; exec cat >{typed}"
    claude.will(*[[do("type", text="a"), do("wait", duration=0.2)]] * 100)
    handrail.run("--desktop", "virtual", "--app", shlex.join(["xterm", "-e", "sh", "-c", script]))
    wait_for(lambda: typed.exists() and typed.read_text(), "the agent's typing", 40)
    processes, folder = desktop_under(handrail.process.pid)
    (lookout,) = [
        one for one in processes if one.environ().get("DISPLAY") == screen.name and "interlock" in str(one.cmdline())
    ]
    assert screen.window(VIEW) and "sleep" in [process.name() for process in processes]
    assert not any(DUMMY_KEY in str(process.environ()) for process in processes)

    screen.activate(notepad.title)
    human.click(*notepad.at("line"))
    wait_for(lambda: "left up line" in notepad["mouse"], "the click")
    human.move(0, 0)
    human.type("mine")
    human.hold("Right")
    before = typed.read_text()
    wait_for(lambda: len(typed.read_text()) > len(before) + 1, "the agent to go on over a held key")
    human.let_go("Right")
    human.press(*HOTKEY)
    handrail.exits(3)
    assert notepad["line"] == "mine" and set(typed.read_text()) == {"a"} and not input_log.agent_events()
    assert handrail.session()["reason"] == "hotkey" and not handrail.events("paused")
    assert is_gone(set(processes) - {lookout}, folder)
    wait_for(lambda: is_gone([lookout], folder), "the watcher to give the hotkey back", 5)


def test_practice_runs_with_no_screen_and_the_message_says_how(no_screen):
    def call(*arguments):
        return subprocess.run([HANDRAIL, *arguments], env=no_screen, capture_output=True, text=True, timeout=120)

    assert "practice --desktop virtual" in call("practice").stderr
    result = call("practice", "--desktop", "virtual")
    assert result.returncode == 0 and "Typed" in result.stdout and "Finished" in result.stdout, result
    assert "with no screen to ask anybody on" in call("sessions", "show", "last").stdout


def test_with_no_screen_what_would_ask_is_denied_and_a_kill_leaves_nothing(no_screen, tmp_path):
    command = [HANDRAIL, "mcp", "--desktop", "virtual", "--app", "xterm -e sh"]
    with contextlib.closing(McpClient(command, no_screen)) as agent:
        agent.do("screenshot")
        agent.do("type", text=f"touch {tmp_path}/ran")
        assert "cannot be asked" in agent.is_refused("key", text="Return")
        stays(lambda: not (tmp_path / "ran").exists(), 0.3)
        (bridge,) = [child for child in psutil.Process().children() if "mcp" in child.cmdline()]
        desktop = desktop_under(bridge.pid)
        bridge.kill()
        wait_for(lambda: is_gone(*desktop), "the desktop to go")
    listing = subprocess.check_output([HANDRAIL, "sessions", "list", "--json"], env=no_screen)
    assert json.loads(listing)[0]["outcome"] == "interrupted"


def test_a_program_that_fails_to_start_is_named_with_its_complaint(no_screen, claude):
    env = no_screen | {"ANTHROPIC_BASE_URL": claude.url, "ANTHROPIC_API_KEY": DUMMY_KEY}
    command = [HANDRAIL, "run", "Do the task", "--desktop", "virtual", "--app", "sh -c 'echo No licence >&2; exit 3'"]
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and "sh failed to start. No licence" in result.stderr and not claude.received
