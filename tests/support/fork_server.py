"""Starts Handrail, its other processes and the notepad by forking a process that has done their imports already.

Importing Qt and a model's SDK takes about four seconds of processor time, which is more than most tests need for
everything else. A forked program is still a process of its own, with its own session, environment and files, and it
runs from its usual entry point. One server serves all workers of a test run. Run as a script, this is that server.
"""

import asyncio
import contextlib
import functools
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

from safety.system import child_processes, platforms
from tests.support import tuning
from tests.support.folders import ROOT

HANDRAIL = str(Path(sys.executable).with_name("handrail"))
_NOTEPAD = (sys.executable, "-m", "tests.support.notepad")
ADDRESS_VARIABLE = "HANDRAIL_TEST_FORK_SERVER"
_MAX_REQUEST_BYTES = 1 << 17
_own_address = ""  # in the server and its forks, whose environment does not name it


@contextlib.contextmanager
def running():
    """Serves this process and those that it starts. Nothing is imported before the first request."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        os.environ[ADDRESS_VARIABLE] = f"{folder}/socket"
        listener.bind(os.environ[ADDRESS_VARIABLE])
        listener.listen()
        with subprocess.Popen(
            [sys.executable, "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,  # it ends when this closes
            stdout=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env={"PATH": os.environ["PATH"], "HOME": folder, "LANG": "C.UTF-8"},
            cwd=ROOT,
            start_new_session=True,
        ):
            listener.close()  # so that a dead server refuses its callers
            yield


def can_start(command, env):
    """Not with a variable that Python reads only as it starts."""
    is_known = command[0] == HANDRAIL or tuple(command[:3]) == _NOTEPAD
    return is_known and not any(name.startswith("PYTHON") for name in env)


def run(command, env, timeout):
    """As `subprocess.run` does, with the output captured as text."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        process = ForkedProcess(command, env, subprocess.DEVNULL, stdout, stderr)
        try:
            process.wait(timeout)
        finally:
            process.kill()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, process.wait(), stdout.read(), stderr.read())


def wait_until_ready():
    """Its first answer takes seconds."""
    run([HANDRAIL, "--version"], {}, timeout=None)


async def launch_interlock(line):
    """For a `Backend`, in place of the launcher that starts a new interpreter."""
    command = child_processes.command("safety.interlock")
    nowhere = subprocess.DEVNULL
    return _AsyncProcess(ForkedProcess(command, child_processes.environment(), line, nowhere, nowhere))


async def launch_provider(childs_end):
    """In place of the launcher that starts a new interpreter, and so loads the SDK again."""
    command = child_processes.command("agent.providers.process")
    nowhere = subprocess.DEVNULL
    return _AsyncProcess(ForkedProcess(command, dict(os.environ), childs_end, nowhere, nowhere))


class _AsyncProcess:
    """A forked process, as `asyncio.subprocess.Process` shows one."""

    def __init__(self, process):
        self.pid = process.pid
        self.kill = process.kill
        self._poll = process.poll

    @property
    def returncode(self):
        return self._poll()

    async def wait(self):
        while self.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return self.returncode


class ForkedProcess:
    """The part of `subprocess.Popen` that tests use. Its pipes carry text."""

    def __init__(self, command, env, stdin, stdout, stderr, cwd=ROOT):
        self.args = command
        self.returncode = None
        self._waiting = threading.Lock()
        self._server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._server.connect(_own_address or os.environ[ADDRESS_VARIABLE])
        with contextlib.ExitStack() as far_ends:
            streams = [_open_stream(*one, far_ends) for one in ((stdin, "w"), (stdout, "r"), (stderr, "r"))]
            request = json.dumps({"command": command, "env": env, "cwd": str(cwd), "parent": os.getpid()}).encode()
            socket.send_fds(self._server, [request], [descriptor for _, descriptor in streams])
        self.stdin, self.stdout, self.stderr = (pipe for pipe, _ in streams)
        self.pid = self._receive_number()

    def poll(self):
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def wait(self, timeout=None):
        with self._waiting:
            if self.returncode is None:
                if not select.select([self._server], [], [], timeout)[0]:
                    raise subprocess.TimeoutExpired(self.args, timeout)
                self.returncode = self._receive_number()
                self._server.close()
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _receive_number(self):
        answer = self._server.recv(32)
        assert answer, "the fork server has died"
        return int(answer)


def _open_stream(target, mode, far_ends):
    """Returns the test's end of the pipe, if it is one, and the descriptor for the program."""
    if target == subprocess.PIPE:
        reading, writing = os.pipe()
        near, far = (writing, reading) if mode == "w" else (reading, writing)
        far_ends.callback(os.close, far)
        return os.fdopen(near, mode, encoding="utf-8"), far
    if target == subprocess.DEVNULL:
        target = far_ends.enter_context(Path(os.devnull).open("r+"))  # noqa: SIM115
    return None, target.fileno()


def _serve(listener):
    global _own_address
    _own_address = listener.getsockname()
    signal.signal(signal.SIGCHLD, _reap_watchers)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        _preload()
        with listener.accept()[0] as caller:
            if not os.fork():
                try:
                    listener.close()
                    _watch_program(caller)
                finally:
                    os._exit(0)


@functools.cache
def _preload():
    gc.disable()
    _load_sdk()
    for module in ("keyring.backends.SecretService", "mcp"):
        importlib.import_module(module)
    tuning.import_all("safety")
    tuning.import_all("app")
    importlib.import_module("agent.providers.process.client").launch = launch_provider
    platforms.HAS_LARGE_KEYRING_CLIENT = False  # it is loaded here already
    tuning.load_word_lists()
    tuning.keep_freed_memory()
    gc.freeze()  # a collection in a fork would copy every page
    gc.enable()


def _load_sdk():
    """By using it, since it goes on loading until its first reply."""
    from agent.providers.endpoint import Endpoint
    from agent.providers.models import known_models
    from tests.support.claude import DUMMY_KEY, LOOK, Claude, Say
    from tests.support.providers import MODELS, ask

    with Claude() as claude:
        claude.script.append(Say([LOOK], text="A remark."))
        ask(Endpoint(known_models()[MODELS["anthropic"]], claude.url, DUMMY_KEY))


def _reap_watchers(*_):
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _watch_program(caller):
    """Starts the program that the caller asks for, and reports its exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    request, streams, *_ = socket.recv_fds(caller, _MAX_REQUEST_BYTES, 3)
    if not (pid := os.fork()):
        os.setsid()
        caller.send(b"%d" % os.getpid())
        caller.close()
        os._exit(_run_program(streams, **json.loads(request)))
    for descriptor in streams:
        os.close(descriptor)
    caller.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def _run_program(streams, command, env, cwd, parent):
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin = os.fdopen(0, "r", closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    os.getppid = lambda: parent  # the interlock watches whether the process that started it is working
    try:
        if command[0] == HANDRAIL:
            sys.argv = command
            runpy.run_path(HANDRAIL, run_name="__main__")
        else:
            sys.argv = command[command.index("-m") + 1 :]
            runpy.run_module(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        return ending.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
