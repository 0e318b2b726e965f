"""Makes a process of the test run cheaper, without changing what Handrail's code does in it. For Linux."""

import builtins
import ctypes
import importlib

from tests.support.folders import ROOT

_OTHER_SYSTEMS = {"windows", "macos", "wayland"}
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def keep_freed_memory():
    """glibc returns each frame of the screen to the system, and getting it back costs more than comparing it."""
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)  # the most that it allows
    libc.mallopt(_M_TRIM_THRESHOLD, 512 << 20)


def remove_pyside_import_hook():
    """It reads the source of each module that is imported after PySide, for a feature that Handrail does not use."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def import_all(package):
    """For a process that is about to be forked many times. Handrail imports most of its parts on first use."""
    for file in sorted((ROOT / "src" / package).rglob("[!_]*.py")):
        module = file.relative_to(ROOT / "src")
        if not _OTHER_SYSTEMS.intersection(module.parent.parts):
            importlib.import_module(".".join(module.with_suffix("").parts))


def load_word_lists():
    """Likewise. Each fork would read them at its first click."""
    from safety.policy.word_lists import phrases

    for name in ("act.", "except.act"):
        phrases(name)
