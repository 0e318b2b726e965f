"""Sessions that are killed. Each is forked from this process, which has its imports behind it."""

import ctypes
import json
import os
import signal
import sys
import time
from pathlib import Path

from safety.session import state
from tests.support import tuning
from tests.support.puppet import Puppet

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


def _run_session(folder, actions, stages):
    """Writes a byte as each stage begins: the start, the first look, and each action."""
    os.write(stages, b".")
    agent = Puppet(folder)
    os.write(stages, b".")
    agent.look()
    for name, fields in actions:
        os.write(stages, b".")
        agent.do(name, **fields)
    agent.close()


def _kill_one(folder, actions, stage, seconds):
    hear, tell = os.pipe()
    if not (victim := os.fork()):
        _run_session(folder, actions, tell)
        os._exit(0)
    os.close(tell)
    has_got_there = all(os.read(hear, 1) for _ in range(stage + 1))
    time.sleep(seconds)  # the random moment itself
    os.kill(victim, signal.SIGKILL)
    was_killed = os.WIFSIGNALED(os.waitpid(victim, 0)[1])
    os.close(hear)
    try:
        while True:
            os.wait()  # for its interlock, which can inject until it notices
    except ChildProcessError:
        return has_got_there and was_killed


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    state.HANDS_OFF_S = 0  # nobody has a hand to take off the mouse
    tuning.keep_freed_memory()
    tuning.load_word_lists()
    tuning.import_all("safety")
    for line in sys.stdin:
        print(json.dumps(_kill_one(Path(sys.argv[1]), *json.loads(line))), flush=True)
