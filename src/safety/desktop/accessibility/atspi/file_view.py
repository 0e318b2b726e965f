"""What a file manager's window tells of the files that it shows."""

import contextlib
import re
import time
from collections.abc import Callable
from pathlib import Path

from safety.desktop.accessibility.atspi.bus import BUS_ITSELF, DAEMON, Bus, ObjectRef, Query
from safety.desktop.accessibility.atspi.constants import BUTTONS, LISTS, Kind
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.contents import contents_of
from safety.desktop.accessibility.node import Node
from safety.desktop.elements import MOST_SELECTED_NAMES, NoAnswerError, Selection
from safety.desktop.program_kinds import is_named, listed
from safety.desktop.protocols import Window

_LONGEST_PATH = 4096
_PATH_BUTTON_NODES = 6
_WIDEST_SIDE_BAR = 0.4  # of the window
_QUOTED_FIRST = re.compile(r"""["'“„«»「](.+)["'”“»«」]""")
_LABELLED = re.compile(r"(\w+)\s*[:：.]\s*(.+)")
_XFCONF = ObjectRef("org.xfce.Xfconf", "/org/xfce/Xfconf")
_SESSION_BUS_SECONDS = 0.2
_SINGLE_CLICK_SETTINGS = {
    "thunar": ("thunar", "/misc-single-click"),
    "xfdesktop": ("xfce4-desktop", "/desktop-icons/single-click"),
}


def folder_of(toplevel: Toplevel, nodes: list[ObjectRef], as_node: Callable[[ObjectRef], Node]) -> Path | None:
    """The folder in the location bar. It counts only if the title names it too, since anybody can type there."""
    tree = toplevel.tree
    if sum(tree.kind(node) == Kind.DIRECTORY_PANE for node in nodes) > 1:
        return None  # a split view shows two folders
    fields = [node for node in nodes if tree.kind(node) in (Kind.TEXT, Kind.ENTRY)]
    paths = [Path(tree.text(field, _LONGEST_PATH)) for field in fields] or _paths_of_buttons(toplevel, nodes, as_node)
    paths.append(Path(toplevel.window.title))
    titled = {path for path in paths if path.is_absolute() and _is_titled(toplevel.window, path) and path.is_dir()}
    return titled.pop() if len(titled) == 1 else None


def selection_in_status_bar(text: str, folder: Path | None) -> Selection:
    """For Thunar, which exposes none of its icons. It quotes the name of one selected file, and counts several."""
    if quoted := _QUOTED_FIRST.match(text.partition(" | ")[0]) or _QUOTED_FIRST.match(text):
        return Selection((quoted[1].strip(),), 1)
    labelled = _LABELLED.fullmatch(text)
    if not labelled or labelled[1].casefold() not in listed("selection_label"):
        return Selection()
    # As in "1 folder | 2 files: 24 bytes | Last modified: Today".
    numbers = [re.search(r"\d+", re.split("[:：]", part)[0]) for part in labelled[2].split("|")]
    count = sum(int(number[0]) for number in numbers if number)
    return Selection(_names_if_all(folder, count), count) if count else Selection()


def is_in_side_bar(toplevel: Toplevel, lineage: list[ObjectRef]) -> bool:
    """Whether an item is in the narrow list of places at the window's left edge."""
    tree = toplevel.tree
    holder = next((node for node in lineage if tree.kind(node) in LISTS), None)
    if holder is None or any(tree.kind(node) == Kind.DIRECTORY_PANE for node in lineage):
        return False
    window = tree.extents(toplevel.top)
    return tree.extents(holder).right - window.left < _WIDEST_SIDE_BAR * window.width


def opens_on_click(window: Window, session_bus: str) -> bool | None:
    """Whether one click opens a file. None where that setting cannot be read."""
    setting = next((found for name, found in _SINGLE_CLICK_SETTINGS.items() if is_named(window, (name,))), None)
    if setting is None:
        return None
    return _is_true(session_bus, _XFCONF, Query("org.xfce.Xfconf", "GetProperty", "ss", setting))


def has_trash(window: Window, folders: tuple[Path, ...], session_bus: str) -> bool | None:
    """Thunar has a trash only while GVfs runs, and that is sure to take only files on the home folder's drive."""
    if not is_named(window, ("thunar",)):
        return None
    has_gvfs = _is_true(session_bus, BUS_ITSELF, Query(DAEMON, "NameHasOwner", "s", ("org.gtk.vfs.Daemon",)))
    if not has_gvfs:
        return has_gvfs
    with contextlib.suppress(OSError):
        if {folder.stat().st_dev for folder in folders} == {Path.home().stat().st_dev}:
            return True
    return None


def _is_true(session_bus: str, node: ObjectRef, query: Query) -> bool | None:
    """None if there is no answer in time. A refusal counts as False, as for a setting that was never changed."""
    deadline = time.monotonic() + _SESSION_BUS_SECONDS
    with contextlib.suppress(OSError, NoAnswerError), contextlib.closing(Bus(session_bus, deadline)) as bus:
        return bool(bus.ask([(node, query)], deadline)[0])
    return None


def _is_titled(window: Window, folder: Path) -> bool:
    title = window.title.rpartition(" - ")[0] or window.title
    return folder == Path("/") or not {title, window.title}.isdisjoint({folder.name, str(folder)})


def _paths_of_buttons(toplevel: Toplevel, nodes: list[ObjectRef], as_node: Callable[[ObjectRef], Node]) -> list[Path]:
    """A row of buttons has one for each folder on the way, starting at the root or at the home folder."""
    tree = toplevel.tree
    rows: dict[ObjectRef | None, list[ObjectRef]] = {}
    for node in nodes:
        if tree.kind(node) in BUTTONS - {Kind.PUSH_BUTTON}:
            rows.setdefault(tree.parent(node), []).append(node)
    paths = []
    for row in rows.values():
        row.sort(key=lambda button: tree.extents(button).left)
        names = [tree.name(button) or contents_of(as_node(button), _PATH_BUTTON_NODES).text for button in row]
        for start in (Path("/"), Path.home().parent):
            paths += [start.joinpath(*names[:end]) for end in range(1, len(names) + 1) if names[end - 1]]
    return paths


def _names_if_all(folder: Path | None, count: int) -> tuple[str, ...]:
    """The names are certain only if as many files are selected as the folder holds."""
    if folder is None:
        return ()
    try:
        names = sorted((path.name for path in folder.iterdir()), key=str.casefold)
    except OSError:
        return ()
    return tuple(names[:MOST_SELECTED_NAMES]) if len(names) == count else ()
