"""Starts Qt, and runs the app until it quits.

The main window is shown first, and the rest is loaded behind it. So what this file, the window and its start page
import at their top must stay light: tests/app/gui/test_quick_start.py holds that.
"""

import builtins
import gc
from typing import Literal, NoReturn

import PySide6.QtCore  # noqa: F401 (it installs the hook that is removed below)

from app.config.api_keys import ApiKeys
from app.session.request import SessionRequest
from safety.system import memory
from safety.system.local_socket import Server

StartMode = Literal["window", "tray", "background"]


def run(server: Server, keys: ApiKeys, request: SessionRequest | None, *, mode: StartMode = "window") -> NoReturn:
    """Runs Qt until the app quits. With a request there is no main window, and the app ends with the session."""
    memory.use_one_heap()
    _remove_pyside_import_hook()
    gc.disable()  # until the start is finished: nearly all that it makes stays
    from app.gui.common import theme
    from app.gui.startup import Startup

    application = theme.create_application("Handrail")
    application.setQuitOnLastWindowClosed(False)
    startup = Startup(application, server, keys, has_window=request is None)
    if request is None and mode == "window":
        startup.open_window()
    else:
        startup.finish().begin(request, stays_in_tray=mode == "tray")
    application.exec()
    startup.finish().exit()


def _remove_pyside_import_hook() -> None:
    """For a feature that Handrail does not use, it reads the source of every later module, and keeps it in memory."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
