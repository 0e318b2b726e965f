"""Starting a program from a file manager or the desktop, which asks as a command does."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from safety import actions
from safety.actions import KeyboardAction, PointerAction
from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.elements import Element
from safety.desktop.program_kinds import has_word, is_kind, listed
from safety.policy import meaning
from safety.policy.chords import keys_of, single_key_chords
from safety.policy.concerns import Concern, command, launch
from safety.policy.target import FileFacts, Spot, Target

# Thunar's Ctrl+Shift+P, for opening in a new tab, runs a program too.
_OPENING_CHORDS = [{"ctrl", "o"}, {"ctrl", "shift", "p"}, {"super", "o"}, {"super", "Down"}, {"alt", "Down"}]
_UNKNOWN_FILE = FileFacts(may_be_program=True)


def has_program_suffix(name: str) -> bool:
    """By its name alone, which for a script does not say whether it may be run."""
    return PurePath(name).suffix.casefold() in (*listed("program_suffix"), *listed("script_suffix"))


def manages_files(spot: Spot) -> bool:
    return is_kind(spot.window, "file_manager", "desktop") or (spot.in_menu and is_kind(spot.window, "file_menus"))


def is_on_files(spot: Spot) -> bool:
    """Whether this may be a file, or the view that holds the files."""
    is_elsewhere = spot.is_on_frame or spot.in_menu or spot.element.is_place or spot.reading.in_file_chooser
    is_in_dialog = bool(spot.reading.question) and not spot.reading.is_from_pixels
    return manages_files(spot) and spot.element.role == "other" and not (is_elsewhere or is_in_dialog)


def is_location_field(spot: Spot) -> bool:
    """Whether this may be a field in which Enter opens the path that it holds."""
    return manages_files(spot) and spot.element.role == "text_field" and not spot.reading.in_file_chooser


def is_opening_chord(chord: Chord) -> bool:
    """For one key with its modifiers. Alt+Enter shows a file's properties."""
    is_pressing = chord[-1] in (*ENTER_KEYS, " ") and not {"alt", "super"} & set(chord)
    return is_pressing or any(set(chord) >= opening for opening in _OPENING_CHORDS)


def by_pointer(action: PointerAction, target: Target) -> Iterator[Concern]:
    spot = target.under_pointer[-1]
    if not is_on_files(spot):
        return
    file = _file_at(spot)
    is_dragging = target.drag_from is not None and target.drag_from.point != spot.point
    is_dropping = is_dragging or isinstance(action, actions.Drag)  # a program is started with what is dropped on it
    is_double_click = isinstance(action, actions.Click) and action.times > 1
    may_open_on_click = bool(file.program) if file.opens_on_click is None else file.opens_on_click
    if is_dropping or is_double_click or (may_open_on_click and _is_left_press(action)):
        yield from _opening(file, spot)


def by_keys(action: KeyboardAction, target: Target, *, is_repeating: bool) -> Iterator[Concern]:
    spot = target.spot
    keys = keys_of(action)
    if is_location_field(spot) and any(chord[-1] in ENTER_KEYS for chord in keys):
        for concern in _opening(spot.file or _by_name(target.command), spot):
            yield replace(concern, command=target.command)
    is_opening = manages_files(spot) and any(map(is_opening_chord, keys))
    if is_opening and is_on_files(spot):
        yield from _opening(_file_at(spot), spot)
    # What was read holds only for the first press, which may move the focus or open a folder.
    if is_opening and (is_repeating or len(single_key_chords(actions.chord_of(action))) > 1):
        yield from _opening(_UNKNOWN_FILE, spot)


def by_control(control: Element, spot: Spot, typed: str) -> Iterator[Concern]:
    """For a menu item or a button."""
    is_command = control.role in ("button", "menu_item") or spot.in_menu
    if not (manages_files(spot) and is_command) or spot.reading.in_file_chooser:
        return
    file = spot.file or FileFacts()
    if meaning.is_launch(control.name):
        yield launch(file.program)
    elif spot.reading.question:
        # Open With takes a command of one's own, and Open Location a path.
        is_accepting = meaning.is_open(control.name) or meaning.is_affirmative(control.name)
        if typed and is_accepting and meaning.is_about_opening(spot.window.title):
            yield command(typed, "a file manager")
    elif has_word(control.name, "interpreter"):
        yield launch()
    elif meaning.is_open(control.name) or has_word(control.name, "terminal"):
        yield from _opening(file, spot)


def _is_left_press(action: PointerAction) -> bool:
    if isinstance(action, actions.Click):
        return action.button == "left"
    return isinstance(action, actions.MouseDown | actions.MouseUp)


def _file_at(spot: Spot) -> FileFacts:
    return spot.file or _by_name(spot.element.name)


def _by_name(name: str) -> FileFacts:
    return FileFacts(program=name if has_program_suffix(name) else "", opens_on_click=False)


def _opening(file: FileFacts, spot: Spot) -> Iterator[Concern]:
    if file.program:
        yield launch(file.program)
    elif file.may_be_program and not is_kind(spot.window, "runs_only_from_menu"):
        reason = "Handrail cannot tell what this opens. If it is a program, it runs with all your rights."
        yield Concern("command", reason)
