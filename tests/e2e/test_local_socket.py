"""Whatever comes in on the app's local socket, a session goes on and can still be stopped."""

import contextlib
import json
import random
import resource
import socket

import psutil
import pytest

from tests.support.claude import do
from tests.support.waiting import wait_for

pytestmark = pytest.mark.small_screen

_BAD_REQUESTS = [
    {},
    {"task": 5},
    {"task": "x", "monitor": None},
    {"task": "x", "options": 1},
    {"task": "x", "desktop": "?"},
]


def test_garbage_gets_a_refusal_and_a_flood_of_callers_passes(handrail, claude, notepad, screen):
    def connect():
        line = socket.socket(socket.AF_UNIX)
        line.connect(str(handrail.home / "run" / "control.sock"))
        return line

    def answer_to(data):
        with connect() as line, contextlib.suppress(ConnectionError):
            line.sendall(data + b"\n")
            return line.recv(1000)
        return b""

    claude.will([do("hold_key", text="shift", duration=100)])
    handrail.run()
    wait_for(screen.held_by_agent)
    for data in (b"", b"[]", b"\xff\xfe", b"[" * 100_000, b"x" * 5_000_000, random.Random(1).randbytes(5000)):
        assert not answer_to(data)
    for message in [{"op": "run", "request": request} for request in _BAD_REQUESTS] + [
        {"op": "agent", "name": "x", "ancestors": [[]], "request": {}},
        {"op": "agent", "name": "x", "ancestors": [], "request": {"apps": "sh"}},
    ]:
        assert json.loads(answer_to(json.dumps(message).encode()))["status"] == 2

    app = psutil.Process(handrail.process.pid)
    usual = app.rlimit(resource.RLIMIT_NOFILE)
    app.rlimit(resource.RLIMIT_NOFILE, (few := app.num_fds() + 10, usual[1]))
    with contextlib.ExitStack() as callers:
        for _ in range(30):
            callers.enter_context(connect())
        wait_for(lambda: app.num_fds() >= few - 1, "the app to run out of files")
        app.rlimit(resource.RLIMIT_NOFILE, usual)
    assert handrail.state() == "running" and handrail.call("stop").stdout == "Stopped.\n"
    handrail.exits(3)
    assert not screen.held_by_agent() and handrail.call("sessions", "verify", "last").returncode == 0
