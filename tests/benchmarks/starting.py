"""How long the app and its stop and hook commands take to start, and what the app does while it waits in the tray."""

import contextlib
import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
from Xlib import X, display

from app.daemon_thread import on_own_thread
from app.session.stopped_clients import StoppedClients
from safety.system import local_socket, processes
from tests.benchmarks.rig import FULL_HD, median_ms, rig
from tests.benchmarks.stage import Stage
from tests.support.claude import LOOK, do
from tests.support.mcp_client import McpClient
from tests.support.waiting import wait_for

ROUNDS = 11
IDLE_S = 10
CLICKS = 30
_SHELL_CALL = b'{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}'
_EMPTY_WINDOW = (
    "from PySide6.QtWidgets import QApplication, QWidget; a = QApplication(); w = QWidget(); w.show(); a.exec()"
)


@contextlib.contextmanager
def _opened(bench, *command):
    """Starts a program. Once its window has the focus, gives the moment of the start and a function that pings it."""
    from safety.desktop.x11.connection import Connection
    from safety.desktop.x11.delivery import DeliveryWaiter

    def ping():
        for seconds in delivery.into(window):
            time.sleep(seconds)
            x.dispatch()

    with contextlib.closing(Connection()) as x, contextlib.closing(display.Display()) as listener:
        listener.screen().root.change_attributes(event_mask=X.PropertyChangeMask)
        listener.sync()
        delivery = DeliveryWaiter(x)
        began = time.monotonic()
        process = bench.screen.start(*command, env=bench.handrail.env)
        while (window := (x.property(x.root, "_NET_ACTIVE_WINDOW") or [0])[0]) not in (
            x.property(x.root, "_NET_CLIENT_LIST") or ()
        ):
            listener.next_event()
        yield began, ping
        process.kill()
        process.wait()
        wait_for(lambda: not x.property(x.root, "_NET_CLIENT_LIST"), "the window to go")
        x.root.delete_property(x.atom("_NET_ACTIVE_WINDOW"))  # Openbox leaves the last one there


def _until_shown(bench, *command):
    """Until the window has the focus and has answered a ping, so that it is drawn and takes input."""
    with _opened(bench, *command) as (began, ping):
        ping()
        return time.monotonic() - began


def _until_loaded(bench):
    """Until the app answers on its socket, which it does last. Also the slowest answer to a ping until then."""
    with (
        _opened(bench, bench.handrail.command) as (began, ping),
        contextlib.closing(local_socket.connect(bench.handrail.home / "run")) as peer,
    ):
        peer.send({"op": "status"})
        answer = on_own_thread(peer.receive)
        moments = [time.monotonic()]
        while not answer.done():
            ping()
            moments.append(time.monotonic())
        assert answer.result()
        return moments[-1] - began, max(after - before for before, after in itertools.pairwise(moments))


def _until_exited(bench, *command):
    began = time.monotonic()
    bench.screen.run(*command, env=bench.screen.env | bench.handrail.env, timeout=None)  # with one, it polls
    return time.monotonic() - began


def _compare(timed, bench, ours, theirs):
    rounds = [(timed(bench, *ours), timed(bench, *theirs)) for _ in range(ROUNDS)]
    ours, theirs = (median_ms(seconds) for seconds in zip(*rounds, strict=True))
    return f"{ours:.0f} ms, {ours / theirs:.1f} times {theirs:.0f} ms", ours / theirs


def _wakings(process):
    statuses = [path.read_text().splitlines() for path in Path(f"/proc/{process.pid}/task").glob("*/status")]
    return sum(int(line.split()[1]) for lines in statuses for line in lines if "ctxt_switches" in line)


def measure():
    with rig() as bench:
        command = bench.handrail.command
        words, ratio = _compare(_until_shown, bench, [command], [sys.executable, "-c", _EMPTY_WINDOW])
        yield f"Start to a usable window: {words}", ratio <= 2.5
        loaded, stalls = zip(*(_until_loaded(bench) for _ in range(5)), strict=True)
        words = f"{median_ms(loaded):.0f} ms, and the window's slowest answer meanwhile {median_ms(stalls):.0f} ms"
        yield f"Start to all being loaded: {words}", median_ms(stalls) <= 200

        bench.screen.start_panel()
        app = psutil.Process(bench.handrail.open("--tray").pid)
        wait_for(lambda: bench.handrail.home.joinpath("journal").exists() and app.cpu_percent(1) == 0, "the app")
        words, ratio = _compare(_until_exited, bench, [command, "stop"], [sys.executable, "-c", "pass"])
        yield f"handrail stop: {words}", ratio <= 4
        yield _hook(bench, "with no client stopped")
        stopped = StoppedClients(bench.handrail.home / "run")
        stopped.add(processes.key_of(os.getpid()), "Benchmark")
        yield _hook(bench, "refusing", status=2)
        stopped.clear()

        yield _idle(bench, app, "before any session")
        stage = Stage(bench.screen)
        clicks = [[do("left_click", stage.at("next")), LOOK]] * CLICKS
        bench.session(*clicks, [do("left_click", stage.at("text")), do("type", text="Some words"), LOOK])
        yield _idle(bench, app, "after a model's session")
        _client_session(bench, stage)
        yield _idle(bench, app, "after an MCP client's session too")


def _client_session(bench, stage):
    with contextlib.closing(
        McpClient([bench.handrail.command, "mcp"], bench.screen.env | bench.handrail.env)
    ) as client:
        looking = client.begin("screenshot")
        bench.handrail.process = None  # the last one was the terminal's, and has exited
        bench.handrail.allow()
        looking.result(60)
        for _ in range(CLICKS):
            client.do("left_click", **client.aim(stage.at("next"), FULL_HD[0]))
            client.do("screenshot")
    wait_for(lambda: bench.handrail.state() == "idle", "the session to end")


def _hook(bench, when, status=0):
    def timed(bench, *command):
        environment = bench.screen.env | bench.handrail.env
        began = time.monotonic()
        result = subprocess.run(command, input=_SHELL_CALL, env=environment, capture_output=True)
        assert result.returncode == (status if "hook" in command else 0), result
        return time.monotonic() - began

    words, ratio = _compare(timed, bench, [bench.handrail.command, "hook"], [sys.executable, "-c", "pass"])
    return f"handrail hook, {when}: {words}", ratio <= 4


def _idle(bench, app, when):
    bench.screen.run("xdotool", "search", "--onlyvisible", "--name", "^Handrail$", "windowminimize", check=False)
    bench.human.move(1800, 500)
    bench.human.press("a")  # X tells every program of a keyboard's first key
    later = time.monotonic() + 12  # by when a notification has gone, and Qt's spare threads have ended
    wait_for(lambda: app.cpu_percent(1) == 0 and time.monotonic() > later, "the app to be idle", 40)
    before = _wakings(app)
    for moment in range(IDLE_S * 10):  # a hook would wake it
        bench.human.move(1700 + moment, 500)
        bench.human.press("a")
        time.sleep(0.1)
    wakings = _wakings(app) - before
    others = app.children(recursive=True)
    megabytes = sum(process.memory_info().rss for process in (app, *others)) / 1e6
    words = f"woke {wakings} times in {IDLE_S} s of typing and moving, {len(others)} other processes"
    return f"Idle {when}: {words}, {megabytes:.0f} MB", wakings <= 2 and not others and megabytes < 150
