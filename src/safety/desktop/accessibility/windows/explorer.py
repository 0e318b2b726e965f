"""Asks the shell what a File Explorer window shows. Its controls hide file extensions, and rows out of sight."""

import ctypes
import os
import sys
from collections.abc import Iterator
from ctypes import byref, c_long, c_void_p
from dataclasses import replace
from pathlib import Path

import platformdirs

assert sys.platform == "win32"

from safety.desktop.accessibility.windows.com import Interface, Variant
from safety.desktop.elements import MOST_SELECTED_NAMES, Selection
from safety.desktop.windows.programs import class_of
from safety.system.windows.api import library

_SHELL_WINDOWS_CLASS = "9ba05972-f6a8-11cf-a442-00a0c90a8f39"
_SHELL_WINDOWS = "85cb6900-4d95-11cf-960c-0080c7f4ee85"
_WEB_BROWSER_APP = "0002df05-0000-0000-c000-000000000046"
_FOLDER_VIEW = "e7a1af80-4d96-11cf-960c-0080c7f4ee85"  # IShellFolderViewDual

# Places in the interfaces' tables.
_COUNT = 7  # IShellWindows and FolderItems
_WINDOW_AT = 8  # IShellWindows
_DOCUMENT = 18  # IWebBrowserApp
_LOCATION_URL = 30
_HANDLE = 37
_SELECTED_ITEMS = 10  # IShellFolderViewDual
_ITEM_AT = 10  # FolderItems
_PATH = 11  # FolderItem

_DOUBLE_CLICK_MASK = 0x80  # SSF_DOUBLECLICKINWEBVIEW
_DOUBLE_CLICK_FLAG = 1 << 5  # fDoubleClickInWebView
_LONGEST_PATH = 32768

_shell32 = library("shell32", SHGetSettings=(None, c_void_p, ctypes.c_ulong))
_shlwapi = library("shlwapi", PathCreateFromUrlW=(ctypes.HRESULT, ctypes.c_wchar_p, c_void_p, c_void_p, ctypes.c_ulong))


def explorer_selection(window: int) -> Selection | None:
    """None for a window that the shell does not list, such as the desktop. Raises OSError."""
    tabs = list(_tabs_of(window))
    if not tabs:
        return None
    folders = [_folder_of(tab) for tab in tabs]
    # The tabs of one window cannot be told apart here.
    selection = _selection_in(tabs[0]) if len(tabs) == 1 else Selection()
    return replace(selection, folders=tuple(filter(None, folders)) if all(folders) else ())


def desktop_folders(window: int) -> tuple[Path, ...]:
    """The desktop shows the user's own folder and that of all users. Other windows have none."""
    if class_of(window) not in ("Progman", "WorkerW") or "PUBLIC" not in os.environ:
        return ()
    return platformdirs.user_desktop_path(), Path(os.environ["PUBLIC"], "Desktop")


def opens_on_click() -> bool:
    flags = ctypes.c_uint32()
    _shell32.SHGetSettings(byref(flags), _DOUBLE_CLICK_MASK)
    return not flags.value & _DOUBLE_CLICK_FLAG


def _tabs_of(window: int) -> Iterator[Interface]:
    windows = Interface.create(_SHELL_WINDOWS_CLASS, _SHELL_WINDOWS, in_process=False)
    for index in range(_count_of(windows)):
        entry = windows.interface(_WINDOW_AT, Variant.of(index))
        if tab := entry and entry.query(_WEB_BROWSER_APP):
            handle = c_void_p()
            tab.call(_HANDLE, byref(handle))
            if handle.value == window:
                yield tab


def _folder_of(tab: Interface) -> Path | None:
    address = tab.text(_LOCATION_URL)
    if not address.startswith("file:"):
        return None
    path = ctypes.create_unicode_buffer(_LONGEST_PATH)
    _shlwapi.PathCreateFromUrlW(address, path, byref(ctypes.c_ulong(len(path))), 0)
    return Path(path.value)


def _selection_in(tab: Interface) -> Selection:
    document = tab.interface(_DOCUMENT)
    view = document and document.query(_FOLDER_VIEW)
    items = view and view.interface(_SELECTED_ITEMS)
    if not items:
        return Selection()
    count = _count_of(items)
    first = (items.interface(_ITEM_AT, Variant.of(index)) for index in range(min(count, MOST_SELECTED_NAMES)))
    return Selection(tuple(Path(item.text(_PATH)).name for item in first if item), count)


def _count_of(collection: Interface) -> int:
    count = c_long()
    collection.call(_COUNT, byref(count))
    return count.value
