"""Loaded by the interlock of a test that has this folder on its path. See the fixture `cause`."""

import ctypes
import os
import sys
import threading
import time
from pathlib import Path

_HOOK_IDS = {"keyboard": 13, "mouse": 14}


def _cause(fault, what):
    if fault == "unhook":
        from pynput._util.win32 import SystemHook

        (hook,) = (hook for hook in SystemHook._HOOKS.values() if hook.hook_id == _HOOK_IDS[what])
        assert ctypes.WinDLL("user32").UnhookWindowsHookEx(hook._hook)
    elif fault == "elevate":
        from safety.desktop.windows import programs

        programs._outranks_us = lambda _, window: window == int(what)
    elif fault == "attach":
        from safety.desktop.windows import watch

        watch._may_have_touch_device = lambda: True
    elif fault == "die":
        return True
    return False


def _serve(folder):
    while True:
        for wanted in folder.glob("*.wanted"):
            if not (done := wanted.with_suffix(".done")).exists():
                dies = _cause(*wanted.stem.split())
                done.touch()
                if dies:
                    os._exit(9)
        time.sleep(0.02)


if "safety.interlock" in sys.orig_argv:  # the test's other programs have the same path
    threading.Thread(target=_serve, args=(Path(os.environ["TMP"]),), daemon=True).start()
