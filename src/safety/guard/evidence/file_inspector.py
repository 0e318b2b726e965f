"""Adds to a target in a file manager whether the file that the action would open is a program."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

import platformdirs

from safety import actions
from safety.actions import InputAction, KeyboardAction
from safety.actions.keys import ENTER_KEYS
from safety.desktop.elements import Element, Selection
from safety.desktop.program_kinds import is_kind, listed
from safety.desktop.protocols import Window
from safety.geometry import Point, Rect
from safety.guard.evidence import program_files
from safety.policy import launching
from safety.policy.chords import DELETE_KEYS, keys_of
from safety.policy.splitting import ClickOnSelected
from safety.policy.target import FileFacts, Spot, Target

_DOUBLE_CLICK_S = 1.0  # twice the usual setting
_DOUBLE_CLICK_PX = 16
_REMEMBERED_PRESSES = 4
_STATUS_BAR_S = 0.2  # Thunar's names the selected file a moment late
_DISK_S = 2.0


class FileInspector:
    """Gathers the FileFacts of a target from the accessibility tree, the pixels and the disk."""

    def __init__(
        self,
        selection_of: Callable[[Spot], Awaitable[Selection]],
        opens_on_click: Callable[[Window], Awaitable[bool | None]],
    ) -> None:
        self._selection_of = selection_of
        self._opens_on_click = opens_on_click
        self._presses: deque[tuple[InputAction, Point]] = deque(maxlen=_REMEMBERED_PRESSES)

    async def with_files(self, action: InputAction, target: Target) -> Target:
        if isinstance(action, KeyboardAction):
            return replace(target, in_focus=await self._for_keys(action, target))
        spots = [await self._for_pointer(action, spot) for spot in target.under_pointer]
        return replace(target, under_pointer=tuple(spots))

    def seconds_to_wait(self, action: InputAction, target: Target) -> float:
        """How long to wait before finding the target once more, where that could keep a program from starting."""
        spot = target.spot
        if isinstance(action, KeyboardAction):
            return _STATUS_BAR_S if spot.file and launching.is_on_files(spot) else 0
        if not (spot.point and isinstance(action, actions.Click | actions.Drag | actions.MouseDown)):
            return 0
        if any(earlier is action for earlier, _ in self._presses):
            return 0  # it is only being looked at again
        is_second_press = self._was_pressed_near(spot)
        self._presses.append((action, spot.point))
        # Two presses that were each harmless must not add up to a double click.
        may_start = spot.file is not None and bool(spot.file.program or spot.file.may_be_program)
        return _DOUBLE_CLICK_S if isinstance(action, ClickOnSelected) or (is_second_press and may_start) else 0

    def _was_pressed_near(self, spot: Spot) -> bool:
        assert spot.point
        near = Rect(*spot.point, 1, 1).grown(_DOUBLE_CLICK_PX)
        return any(near.contains(point) for _, point in self._presses)

    async def _for_pointer(self, action: InputAction, spot: Spot) -> Spot:
        if not spot.window.is_identified and spot.in_front:
            # The likeliest window is the one in focus.
            likely = await self._for_pointer(action, replace(spot, window=spot.in_front, in_front=None))
            return replace(spot, file=likely.file)
        if not launching.is_on_files(spot):
            return await self._for_control(spot)
        element = spot.element
        if not (element.is_item or spot.unreadable or is_kind(spot.window, "desktop")):
            return spot
        opens_on_click = await self._opens_on_click(spot.window)
        is_one_click = isinstance(action, actions.Click) and action.times == 1 and not self._was_pressed_near(spot)
        if is_one_click and opens_on_click is False:  # it can only select, so a large folder need not be read for it
            element = element if _is_named(spot) else _known_by_place(spot)
            return replace(spot, reading=replace(spot.reading, element=element), file=FileFacts(opens_on_click=False))
        selection = await self._selection_of(spot)
        folders = _folders(spot, selection)
        if isinstance(action, ClickOnSelected) and selection.count == 1 and selection.names:
            element = replace(element, name=selection.names[0])
            facts = await _from_disk(lambda: program_files.facts_of_named(selection.names, folders))
        elif path := element.path:
            facts = await _from_disk(lambda: program_files.facts_of_paths([path]))
        elif _is_named(spot):
            facts = await _from_disk(lambda: program_files.facts_of_named([spot.element.name], folders))
        else:
            element = _known_by_place(spot)
            facts = await _from_disk(lambda: program_files.facts_of_any(folders))
        facts = replace(facts, opens_on_click=opens_on_click)
        return replace(spot, reading=replace(spot.reading, element=element), file=facts)

    async def _for_keys(self, action: KeyboardAction, target: Target) -> Spot:
        spot = target.spot
        keys = keys_of(action)
        if launching.is_location_field(spot):
            is_entering = any(chord[-1] in ENTER_KEYS for chord in keys)
            return await self._with_location(spot, target.line) if is_entering else spot
        if not launching.is_on_files(spot):
            return await self._for_control(spot)
        if any(map(launching.is_opening_chord, keys)) or spot.reading.triggered:
            return await self._with_selected(spot)
        if any(chord[-1] in DELETE_KEYS for chord in keys):
            return replace(spot, file=FileFacts(has_trash=(await self._selection_of(spot)).has_trash))
        return spot

    async def _for_control(self, spot: Spot) -> Spot:
        """A menu item or a button acts on what is selected."""
        is_control = spot.in_menu or spot.element.role in ("button", "menu_item")
        if launching.manages_files(spot) and is_control and not spot.reading.question:
            return await self._with_selected(spot)
        return spot

    async def _with_selected(self, spot: Spot) -> Spot:
        selection = await self._selection_of(spot)
        folders = _folders(spot, selection)
        if selection.names and selection.count == len(selection.names):
            facts = await _from_disk(lambda: program_files.facts_of_named(selection.names, folders))
        else:
            facts = await _from_disk(lambda: program_files.facts_of_any(folders))
        element = spot.element
        if element.is_item and not element.name and selection.count == len(selection.names) == 1:
            element = replace(element, name=selection.names[0])
        facts = replace(facts, has_trash=selection.has_trash)
        return replace(spot, reading=replace(spot.reading, element=element), file=facts)

    async def _with_location(self, spot: Spot, line: str) -> Spot:
        folders = _folders(spot, await self._selection_of(spot))
        label = f"{spot.element.name} {line.partition(':')[0] if ':' in line else ''}".casefold()
        is_search = any(word in label for word in listed("search_word"))
        may_be_relative = is_kind(spot.window, "takes_relative_paths") and not (spot.reading.question or is_search)
        if not line:  # it may have been unreadable
            return replace(spot, file=FileFacts(may_be_program=True)) if may_be_relative else spot
        facts = await _from_disk(
            lambda: program_files.facts_of_location(line, folders, may_be_relative=may_be_relative)
        )
        return replace(spot, file=facts)


def _is_named(spot: Spot) -> bool:
    return bool(spot.element.path or (spot.element.name and not spot.reading.is_from_pixels))


def _known_by_place(spot: Spot) -> Element:
    """All icons of a view that names none have one id, and a yes for one of them is none for another."""
    return replace(spot.element, id=f"{spot.element.id}@{spot.point}")


def _folders(spot: Spot, selection: Selection) -> tuple[Path, ...]:
    if not selection.folders and is_kind(spot.window, "desktop"):
        return (platformdirs.user_desktop_path(),)
    return selection.folders


async def _from_disk(look: Callable[[], FileFacts]) -> FileFacts:
    """A network drive may not answer."""
    try:
        return await asyncio.wait_for(asyncio.to_thread(look), _DISK_S)
    except TimeoutError:
        return FileFacts(may_be_program=True)
