"""The names of a window's program: its window class, its executable and its menu entry."""

import configparser
import contextlib
import functools
import os
import re
from pathlib import Path

from safety.desktop.program_kinds import listed

_LONGEST_NAME = 60
_INTERPRETERS = ("python", "perl", "ruby", "node", "mono", "java", "gjs", "electron", "bash", "sh")


@functools.lru_cache(maxsize=512)
def program_names(classes: tuple[str, ...], pid: int | None, proc: str = "/proc") -> tuple[str, ...]:
    """`proc` lists the processes. A sandbox has its own, with its own ids."""
    names = [*classes, *_executables(Path(proc, str(pid)))]
    return tuple(dict.fromkeys(filter(None, (*names, *_display_names({name.casefold() for name in classes})))))


def _executables(process: Path) -> list[str]:
    """A program that guards its memory, as password managers do, hides its `exe` but not its command line."""
    names = []
    with contextlib.suppress(OSError):
        program, *arguments = os.fsdecode((process / "cmdline").read_bytes()).split("\0")
        names.append(Path(program.partition(" -")[0]).name)
        if names[0].rstrip("0123456789.") in _INTERPRETERS and arguments and not arguments[0].startswith("-"):
            names.append(Path(arguments[0]).stem)
        names.append((process / "exe").readlink().name)
    return names


def app_name(window_class: str) -> str:
    """The name by which the model and the lists of apps know a program, such as "Nautilus" for org.gnome.Nautilus."""
    name = window_class.rpartition(".")[2][:_LONGEST_NAME]
    return name[:1].upper() + name[1:] or "an unnamed window"


@functools.lru_cache(maxsize=512)
def menu_name(window_class: str) -> str:
    """What the person's menu calls the program of this class, such as "Firefox ESR" for firefox-esr."""
    wanted = _letters(window_class)
    if wanted in map(_letters, listed("panel")):
        return "the desktop's panel"
    if wanted in map(_letters, listed("desktop")):
        return "the desktop"
    for path in _menu_entries():
        # Such as org.gnome.Calculator for gnome-calculator, and a snap's firefox_firefox.
        parts = re.split(r"[._]", path.stem)
        is_its_entry = wanted and wanted in (_letters("".join(parts[start:])) for start in range(len(parts)))
        if is_its_entry and (names := list(filter(None, _names_in(path)))):
            return names[-1][:_LONGEST_NAME]
    words = re.sub(r"[-_]", " ", window_class.rpartition(".")[2][:_LONGEST_NAME]).strip()
    return words[:1].upper() + words[1:]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _display_names(classes: set[str]) -> list[str]:
    """From the program's menu entry, which is named after its class."""
    entries = (
        one for one in _menu_entries() if classes & {one.stem.casefold(), one.stem.casefold().rpartition(".")[2]}
    )
    return [name for path in entries for name in _names_in(path)]


def _names_in(menu_entry: Path) -> list[str]:
    """Untranslated, in the person's language, and in that of their country. A missing one is empty."""
    language = os.environ.get("LANG", "").partition(".")[0]
    keys = ("name", f"name[{language.partition('_')[0]}]", f"name[{language.lower()}]")
    entry = configparser.ConfigParser(interpolation=None, strict=False)
    with contextlib.suppress(configparser.Error, UnicodeDecodeError):
        entry.read(menu_entry, "utf-8")
    return [entry.get("Desktop Entry", key, fallback="") for key in keys]


@functools.cache
def _menu_entries() -> list[Path]:
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    return [path for folder in (own, *shared) for path in Path(folder, "applications").glob("*.desktop")]
