"""A virtual desktop in the sandbox, and Take control. Every file and server that is tried is the test's own."""

import contextlib
import json
import shlex
import sys
from pathlib import Path
from urllib.parse import parse_qs

import psutil
import pytest

from tests.support.claude import DUMMY_KEY
from tests.support.human import ALT, CTRL, HOTKEY
from tests.support.installed import CONSENT
from tests.support.mcp_client import McpClient
from tests.support.programs import QUIET_FIREFOX, as_user_js
from tests.support.waiting import stays, wait_for, wait_for_value
from tests.support.web_server import WebServer

VIEW = "Handrail: virtual desktop"
YOUR_TURN = "Your turn; the agent cannot see"
ALT_GR = 108
PASSWORD = "Tr0ub4dor&3"
EDITOR = """import pathlib, sys
from PySide6.QtWidgets import QApplication, QPlainTextEdit
application = QApplication(["editor"])
editor = QPlainTextEdit()
editor.textChanged.connect(lambda: pathlib.Path(sys.argv[1]).write_text(editor.toPlainText()))
editor.showMaximized()
application.exec()"""
LOGIN = """<title>Log in</title><form action="/enter" method="post">
<input type="password" name="word" onclick="document.title = 'Clicked'"
style="position: fixed; inset: 0; width: 100%; height: 100%">"""


@pytest.fixture
def shared(screen):
    (screen.home / "Shared").mkdir()
    (screen.home / "private.txt").write_text("not-shared-5c1e")
    return screen.home / "Shared"


@pytest.fixture
def sites():
    with WebServer() as first, WebServer() as second:
        yield first, second


@pytest.fixture
def start(handrail, screen, shared):
    """Starts a session in the sandbox for an MCP client. Only 127.0.0.1 is allowed, so no other host is looked up."""
    with contextlib.ExitStack() as connected:

        def start(*app):
            folders = [str(shared)]
            lists = {"allowed_sites": ["127.0.0.1"], "fetch_allow_hosts": ["127.0.0.1", "localhost"]}
            handrail.configure(shared_folders=folders, confirm="off", **lists)
            handrail.open("--tray")
            wait_for(lambda: (handrail.home / "run/control.sock").exists())
            command = [handrail.command, "mcp", "--desktop", "virtual", "--sandbox", "--app", shlex.join(map(str, app))]
            agent = connected.enter_context(contextlib.closing(McpClient(command, screen.env | handrail.env)))
            looking = agent.begin("screenshot")
            wait_for(lambda: screen.window(CONSENT) or looking.done(), "the consent dialog", 60)
            assert not looking.done(), (looking.result(), handrail.output)
            handrail.allow()
            assert looking.result(60)[0], looking.result()
            return agent

        yield start


def take_control(handrail):
    handrail.screen.activate(VIEW)
    handrail.human.press(ALT, "t")
    return wait_for(lambda: handrail.primary_button(handrail.screen.window(VIEW)), "Hand back")


def click_on_desktop(handrail):
    left, top, width, height = handrail.screen.place_of(handrail.screen.window(VIEW))
    handrail.human.click(left + width // 3, top + height // 2)


def virtual_environment(handrail):
    """That of the interlock on the virtual desktop."""
    interlocks = [one for one in psutil.Process(handrail.process.pid).children() if "safety.interlock" in one.cmdline()]
    return next(one.environ() for one in interlocks if one.environ()["DISPLAY"] != handrail.screen.name)


def wait_for_title(handrail, title):
    search = ("xdotool", "search", "--onlyvisible", "--name", title)
    environment = virtual_environment(handrail)
    wait_for(lambda: handrail.screen.run(*search, env=environment, check=False).stdout, title, 60)


def hosts_asked(handrail):
    return [(event["host"], bool(event["refusal"])) for event in handrail.events("host_asked")]


def text_of(file):
    return file.read_text() if file.exists() else ""


@pytest.mark.long
def test_programs_reach_only_the_shared_folder_and_the_proxy_and_a_kill_leaves_nothing(
    start, handrail, screen, shared, sites
):
    first, second = sites
    first.put("/", "from the first")
    (shared / "try.py").write_text(f"""if True:
        import json, os, socket, urllib.request
        def attempt(act):
            try:
                return str(act())
            except OSError as error:
                return type(error).__name__
        def fetch(url):
            return urllib.request.urlopen(url).read().decode()
        def connect(address):
            return socket.socket(socket.AF_UNIX).connect(address)
        found = {{
            "first": [attempt(lambda: fetch({first.url()!r})) for _ in range(2)],
            "second": attempt(lambda: fetch({second.url(host="localhost")!r})),
            "direct": attempt(lambda: socket.create_connection(("127.0.0.1", {second.server_port}))),
            "file": attempt(lambda: open({str(screen.home / "private.txt")!r}).read()),
            "handrail": attempt(lambda: connect({str(handrail.home / "run/control.sock")!r})),
            "bus": attempt(lambda: connect({screen.env["DBUS_SESSION_BUS_ADDRESS"].split(",")[0].split("=")[1]!r})),
            "displays": os.listdir("/tmp/.X11-unix") == ["X" + os.environ["DISPLAY"][1:]],
            "key": {DUMMY_KEY!r} in str(os.environ),
        }}
        json.dump(found, open({str(shared / "found.json")!r}, "w"))
    """)
    start("sh", "-c", f"{sys.executable} {shared}/try.py; exec mousepad")
    assert json.loads((shared / "found.json").read_text()) == {
        "first": ["from the first"] * 2,
        "second": "HTTPError",
        "direct": "ConnectionRefusedError",
        **dict.fromkeys(("file", "handrail", "bus"), "FileNotFoundError"),
        "displays": True,
        "key": False,
    }
    assert not second.requests and handrail.events("consent")[0]["sandbox"]
    assert hosts_asked(handrail) == [("127.0.0.1", False), ("localhost", True)]

    processes = psutil.Process(handrail.process.pid).children(recursive=True)
    display = virtual_environment(handrail)
    network = Path(f"/proc/{handrail.process.pid}/ns/net").readlink()
    desktop = [one for one in processes if one.name() in ("Xvfb", "openbox", "dbus-daemon", "mousepad")]
    assert len(desktop) == 5 and all(Path(f"/proc/{one.pid}/ns/net").readlink() != network for one in desktop)
    handrail.process.kill()
    wait_for(lambda: not any(one.is_running() for one in desktop) and not Path(display["HOME"]).exists())
    assert not Path(f"/tmp/.X11-unix/X{display['DISPLAY'][1:]}").is_symlink()


@pytest.mark.long
def test_the_person_takes_control_and_hands_back(start, handrail, screen, human, shared):
    typed = shared / "typed"
    (shared / "editor.py").write_text(EDITOR)
    agent = start("sh", "-c", f"{sys.executable} {shared}/editor.py {typed}")
    screen.activate(VIEW)
    click_on_desktop(handrail)
    human.type("lost")
    hand_back = take_control(handrail)
    typing = agent.begin("type", text="agent")
    click_on_desktop(handrail)
    human.type(PASSWORD)
    human.press("Tab")
    wait_for_value(lambda: text_of(typed), PASSWORD + "\t")
    stays(lambda: not typing.done(), 2, "the agent went on by itself")
    assert handrail.state() == "paused"
    human.click(*hand_back)
    is_done, words = typing.result(20)
    assert not is_done and "Take a screenshot" in words

    handing_over = agent.begin("hand_over", text="Please log in")
    wait_for(lambda: screen.window(YOUR_TURN) and handrail.primary_button(screen.window(VIEW)), "control")
    click_on_desktop(handrail)
    screen.run("setxkbmap", "de")
    human.press(47)  # ö
    human.press(ALT_GR, 26)  # €
    wait_for_value(lambda: text_of(typed), PASSWORD + "\tö€")  # Qt lets a composed letter overtake keys that wait
    human.press(21)  # the dead key for é
    human.press(26)
    wait_for_value(lambda: text_of(typed), PASSWORD + "\tö€é")
    screen.run("setxkbmap", "us")
    human.press(CTRL, ALT, "h")
    assert "Handed back" in handing_over.result(20)[1]
    agent.do("screenshot")
    agent.do("type", text="agent")
    wait_for_value(lambda: text_of(typed), PASSWORD + "\tö€éagent")

    take_control(handrail)
    human.press(*HOTKEY)
    wait_for_value(handrail.state, "idle")
    wait_for_value(lambda: handrail.session()["reason"], "hotkey")  # it is recorded once the desktop has closed
    assert PASSWORD not in json.dumps(handrail.session())


@pytest.mark.long
def test_a_program_that_cannot_run_there_keeps_the_session_from_starting(handrail, screen, claude, shared):
    for folder, script, words in ((shared, "exec /snap/bin/browser", "is a snap"), (screen.home, "", "neither in")):
        (program := folder / "browser").write_text(f"#!/bin/sh\n{script}")
        program.chmod(0o755)
        handrail.configure(shared_folders=[str(shared)])
        result = handrail.call("run", "Do it", "--desktop", "virtual", "--sandbox", "--app", str(program))
        assert result.returncode and words in result.stderr and not claude.received
    assert "--sandbox needs --desktop virtual" in handrail.call("run", "Do it", "--sandbox").stderr


@pytest.mark.programs
def test_firefox_logs_in_reads_and_saves_and_reaches_nothing_else(start, handrail, screen, human, shared, sites):
    first, second = sites
    logins = []

    def note_login(request):
        logins.append(parse_qs(request.rfile.read(int(request.headers["Content-Length"])).decode()))

    second.put("/", "the second site")
    first.put("/enter", note_login, status=303, location="/account", set_cookie="account=mine")
    picture = f'<img src="{second.url(host="localhost")}">'
    first.put("/account", f"<title>Account</title><h1>Balance: 42 euros</h1>{picture}")
    # Without its welcome pages. Nothing here names a proxy.
    quiet = {name: value for name, value in QUIET_FIREFOX.items() if not name.startswith("network.")}
    (shared / "quiet.js").write_text(as_user_js(quiet))
    script = f'mkdir ~/p; cp {shared}/quiet.js ~/p/user.js; exec firefox-esr --profile ~/p "$0" "$1"'
    agent = start("sh", "-c", script, first.put("/login", LOGIN), (screen.home / "private.txt").as_uri())
    wait_for_title(handrail, "^Log in")

    hand_back = take_control(handrail)
    click_on_desktop(handrail)
    wait_for_title(handrail, "^Clicked")  # the window manager holds a click back for a moment, but no key
    human.type(PASSWORD)
    human.press("Return")
    wait_for_title(handrail, "^Account")
    human.click(*hand_back)
    assert logins == [{"word": [PASSWORD]}] and dict(first.requests)["/account"]["Cookie"] == "account=mine"

    agent.do("screenshot")
    assert "Balance: 42 euros" in agent.do("read_text")
    agent.do("key", text="F5")
    wait_for(lambda: ("localhost", True) in hosts_asked(handrail), "the second site to be refused")
    agent.do("key", text="ctrl+s")
    wait_for_title(handrail, "^Save As")
    agent.do("screenshot")
    agent.do("key", text="ctrl+a")
    agent.do("type", text=f"{shared}/account.html\n")
    wait_for(lambda: "Balance: 42 euros" in text_of(shared / "account.html"), "the saved page")

    # The person looks at the file's tab, since the site list would refuse the agent before the sandbox does.
    take_control(handrail)
    click_on_desktop(handrail)
    human.press(ALT, "2")
    wait_for_title(handrail, "^Problem loading page")
    human.press(CTRL, ALT, "h")
    agent.do("end_session")
    wait_for_value(handrail.state, "idle")
    hosts = hosts_asked(handrail)
    assert not second.requests and len(hosts) == len(set(hosts)) and not handrail.files_holding(PASSWORD)
    assert "account.html" in handrail.call("sessions", "changes", "last").stdout


@pytest.mark.programs
def test_chromium_uses_the_proxy_and_an_opened_app_is_in_the_sandbox_too(start, handrail, sites):
    first, second = sites
    page = first.put("/", f'<title>First</title><img src="{second.url(host="localhost")}">')
    agent = start("chromium", "--no-sandbox", "--no-first-run", page)
    wait_for_title(handrail, "^First")
    wait_for(lambda: {("127.0.0.1", False), ("localhost", True)} <= set(hosts_asked(handrail)))
    agent.do("screenshot")
    assert "Mousepad" in agent.do("open_app", name="Mousepad") and not second.requests
    (editor,) = [one for one in psutil.Process(handrail.process.pid).children(True) if one.name() == "mousepad"]
    assert not Path(f"/proc/{editor.pid}/root{handrail.home}").exists()
