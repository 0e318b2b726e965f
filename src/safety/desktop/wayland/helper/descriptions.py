"""Makes windows of the helper's descriptions."""

from collections.abc import Callable, Sequence
from typing import Any

from safety.desktop.protocols import Window
from safety.desktop.wayland.helper.stage import Stage
from safety.desktop.x11.program_names import app_name, menu_name, program_names
from safety.geometry import Rect

Description = dict[str, Any]

FIRST_WAYLAND_ID = 1 << 40  # above all that X gives out
_DESKTOP = FIRST_WAYLAND_ID - 1
_SHELL = FIRST_WAYLAND_ID - 2
_SHELL_IN_FRONT = FIRST_WAYLAND_ID - 3
_LONGEST_NAME = 60


def id_of(description: Description) -> int:
    """An X window keeps its own id, by which it can be given the focus."""
    return int(description["x11_id"] or FIRST_WAYLAND_ID + description["id"])


def fill_in_pids(description: Description, pid_on_bus: Callable[[str], int | None]) -> None:
    """Where the shell does not know a window's process, the session bus may. A menu has that of its owner."""
    programs = [description["program"], *description["owners"]]
    for program in programs:
        if program["pid"] is None and program["bus_name"]:
            program["pid"] = pid_on_bus(program["bus_name"])
    if description["is_menu"]:
        description["program"]["pid"] = next(filter(None, (program["pid"] for program in programs)), None)


def window_of(description: Description, stage: Stage, relatives: Sequence[Description], *, is_own: bool) -> Window:
    """A dialog also goes by the names of its owners, and a menu by those of its `relatives` in the same process."""
    program = description["program"]
    pid = program["pid"]
    programs = [program, *description["owners"]]
    if description["is_menu"] and pid:
        programs += [one["program"] for one in relatives if one["program"]["pid"] == pid and not one["is_menu"]]
    names = [found for one in programs for found in (one["app"], *program_names(tuple(one["classes"]), one["pid"]))]
    # A menu or a dialog may have a class of its own, as LibreOffice's do.
    main = next((one for one in reversed(programs) if one["pid"] == program["pid"] and one["classes"]), program)
    window_class = "".join(main["classes"][-1:])
    is_wayland = description["x11_id"] is None
    content = stage.around(description["content"])
    frame = stage.around(description["frame"])
    return Window(
        id=id_of(description),
        app="Handrail" if is_own else app_name(window_class),
        menu_name="" if is_own else main["app"][:_LONGEST_NAME] or menu_name(window_class),
        title=description["title"],
        pid=pid,
        rect=content,
        is_own=is_own,
        names=tuple(dict.fromkeys(filter(None, names))),
        is_menu=description["is_menu"],
        without_shadow=frame if frame != content and content.within(frame) == frame else None,
        is_wayland=is_wayland,
        popups=tuple(map(stage.around, description["popups"])),
        device_scale=description["device_scale"] / stage.scale if is_wayland else 1,
    )


def shell_window(rect: Rect, *, is_in_front: bool = False) -> Window:
    """GNOME's own parts: the top bar, a notification, or, in front of all, the overview, a menu or a dialog."""
    window_id = _SHELL_IN_FRONT if is_in_front else _SHELL
    names = ("GNOME Shell", "gnome-shell")
    return Window(window_id, names[0], "", None, rect, False, names, is_placed=False, is_modal_shell=is_in_front)


def desktop_window() -> Window:
    return Window(_DESKTOP, "the desktop", "", None, None, is_own=False)
