"""A script that runs sessions and kills each at a given moment. It takes one order a line on standard input.

Each session is forked from this process, which has done its imports already.
"""

import contextlib
import json
import os
import signal
import sys
import time
from pathlib import Path

import psutil

from safety.session import state
from safety.session.backend import Backend
from tests.support import fork_server, tuning
from tests.support.scripted_agent import ScriptedAgent


def _run_session(folder, actions, stages, interlocks):
    """Writes a byte as each stage begins: the start, the first look, and each action."""

    async def launch_interlock(line):
        process = await fork_server.launch_interlock(line)
        os.write(interlocks, b"%d " % process.pid)
        return process

    os.write(stages, b".")
    agent = ScriptedAgent(folder, backend=Backend(launch_interlock=launch_interlock))
    os.write(stages, b".")
    agent.look()
    for name, fields in actions:
        os.write(stages, b".")
        agent.do(name, **fields)
    agent.close()


def _kill_one(folder, actions, stage, seconds):
    hear_stages, tell_stages = os.pipe()
    hear_interlocks, tell_interlocks = os.pipe()
    if not (victim := os.fork()):
        _run_session(folder, actions, tell_stages, tell_interlocks)
        os._exit(0)
    os.close(tell_stages)
    os.close(tell_interlocks)
    has_got_there = all(os.read(hear_stages, 1) for _ in range(stage + 1))
    time.sleep(seconds)  # the random moment itself
    os.kill(victim, signal.SIGKILL)
    was_killed = os.WIFSIGNALED(os.waitpid(victim, 0)[1])
    os.close(hear_stages)
    with os.fdopen(hear_interlocks) as interlocks:
        for pid in interlocks.read().split():
            with contextlib.suppress(psutil.NoSuchProcess):
                psutil.Process(int(pid)).wait(20)  # it can inject until it notices
    return has_got_there and was_killed


if __name__ == "__main__":
    state.HANDS_OFF_S = 0  # nobody has a hand to take off the mouse
    tuning.keep_freed_memory()
    tuning.load_word_lists()
    tuning.import_all("safety")
    for line in sys.stdin:
        print(json.dumps(_kill_one(Path(sys.argv[1]), *json.loads(line))), flush=True)
