"""Where a bundle starts: as the `handrail` command, or as one of Handrail's own other processes."""

import ctypes
import io
import os
import runpy
import sys
from pathlib import Path

from safety.system.child_processes import BUNDLED_CHILD

APP_IN_THE_TRAY = "app.cli.background"  # the system starts it for a bridge, and anybody may open the app
CHILDREN = (
    "safety.interlock",
    "agent.providers.process",
    "app.config.keyring_calls",
    "app.gui.practice.form",
    "app.gui.self_test.card",
    "safety.desktop.virtual",
    "safety.tools.conversion",
    APP_IN_THE_TRAY,
)
# Its parent is then bubblewrap. It makes an empty desktop, and injects nothing.
STARTED_BY_THE_SANDBOX = "safety.desktop.virtual"


def _restore_environment() -> None:
    """The bundle's libraries would break other programs. This process keeps them: its loader has read the path."""
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]  # with these, a child would take the library path for already set
    if sys.platform == "linux":
        for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            os.environ.pop(name, None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def _parent_program() -> str:
    """Empty if the system does not say."""
    if sys.platform == "win32":
        from ctypes import wintypes

        # PROCESS_BASIC_INFORMATION, which ends with the parent's id. Python 3.12's os.getppid() aborts under Wine.
        basics = (ctypes.c_size_t * 6)()
        this_process = wintypes.HANDLE(-1)
        ctypes.WinDLL("ntdll").NtQueryInformationProcess(this_process, 0, basics, ctypes.sizeof(basics), None)
        query_limited_information = 0x1000
        kernel32 = ctypes.WinDLL("kernel32")
        kernel32.OpenProcess.restype = wintypes.HANDLE
        process = wintypes.HANDLE(kernel32.OpenProcess(query_limited_information, False, basics[-1]))
        name = ctypes.create_unicode_buffer(32768)
        kernel32.QueryFullProcessImageNameW(process, 0, name, ctypes.byref(wintypes.DWORD(len(name))))
        kernel32.CloseHandle(process)
        return name.value
    if sys.platform == "darwin":
        path = ctypes.create_string_buffer(4096)
        ctypes.CDLL(None).proc_pidpath(os.getppid(), path, len(path))
        return os.fsdecode(path.value)
    return f"/proc/{os.getppid()}/exe"


def _is_started_by_handrail() -> bool:
    try:
        return Path(_parent_program()).samefile(sys.executable)
    except OSError:
        return False


def _run_child() -> int:
    # The interlock injects what its parent asks for, and only Handrail asks the person first.
    module = sys.argv[2] if len(sys.argv) > 2 else None
    if module not in CHILDREN or not (module in (APP_IN_THE_TRAY, STARTED_BY_THE_SANDBOX) or _is_started_by_handrail()):
        print(f"{BUNDLED_CHILD} is for Handrail's own use. See: handrail --help", file=sys.stderr)
        return 2
    del sys.argv[:2]
    runpy.run_module(sys.argv[0], run_name="__main__")
    return 0


def _run_command() -> int:
    from app.cli.main import main

    if sys.platform != "win32" or sys.stderr is not None:
        return main()
    # From the Start menu there is no terminal, and a bad settings file would seem to do nothing.
    sys.stderr = complaints = io.StringIO()
    status = main()
    if status and complaints.getvalue():
        error_icon = 0x10
        ctypes.WinDLL("user32").MessageBoxW(None, complaints.getvalue().strip(), "Handrail", error_icon)
    return status


if __name__ == "__main__":
    _restore_environment()
    sys.exit(_run_child() if sys.argv[1:2] == [BUNDLED_CHILD] else _run_command())
