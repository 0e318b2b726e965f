"""Starting a program from a file manager asks in every mode, and opening a folder or a document does not."""

import contextlib
import sys
from dataclasses import replace

import pytest

from safety.desktop.elements import Element, Reading, Selection
from safety.guard.evidence import program_files
from safety.policy.described import DescribedTarget, decide_described, rules_for_described
from safety.policy.scope import Scope
from tests.support.claude import do
from tests.support.simulated_scene import MAIN, SimulatedScene

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")

PROGRAMS = ("tool", "setup.sh", "Mail.desktop", "photo.jpg", "link.txt", "Editor.app")
HARMLESS = ("papers", "letter.txt", "on a stick.pdf", "source.py", "README")
HERE = (10, 10)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "files"
    for name in ("papers", "Editor.app"):
        (folder / name).mkdir(parents=True)
    for name in ("letter.txt", "source.py", "README", "Mail.desktop"):
        (folder / name).write_text("words")
    executable = {"tool": "\x7fELF", "setup.sh": "ls", "photo.jpg": "#!/bin/sh", "on a stick.pdf": "%PDF"}
    for name, start in executable.items():
        (folder / name).write_text(start)
        (folder / name).chmod(0o755)
    (folder / "link.txt").symlink_to("tool")
    return folder


class FileManager:
    """An icon view that exposes no icon. A click selects the file `under_pointer`. The person always says no."""

    def __init__(self, scene, folder):
        self.scene = scene
        self.under_pointer = None
        self.selected = None
        self.element = Element("other", "", id="view", is_item=True)
        self.rest = Selection(folders=(folder,))
        self.line = ""
        self.click_times = []
        scene.answer = False
        desktop = scene.desktop
        desktop.focus = replace(MAIN, app="Thunar")
        desktop.windows = [desktop.focus]
        desktop.at = desktop.in_focus = lambda *_: Reading(self.element, in_menu=self.element.role == "menu_item")
        desktop.text_in_focus = lambda _: self.line
        desktop.selection = self._selection
        desktop.opens_on_click = lambda _: False
        self._press = desktop.button
        desktop.button = self._button
        scene.look()

    def _selection(self, window):
        return replace(self.rest, names=(self.selected,), count=1) if self.selected else self.rest

    def _button(self, name, *, down):
        self._press(name, down=down)
        if down and name == "left":
            self.selected = self.under_pointer
            self.click_times.append(self.scene.loop.time())

    def questions(self, *calls):
        for name, points, fields in calls:
            self.last = self.scene.do(name, **{key: list(point) for key, point in points.items() if point}, **fields)
        return [event.data["category"] for event in self.scene.events if event.kind == "question"]


@pytest.fixture
def manager(folder, tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path / "journal", confirm="off")) as scene:
        yield FileManager(scene, folder)


def test_the_disk_tells_programs_from_documents(folder):
    assert {path.name for path in folder.iterdir() if program_files.is_program(path)} == set(PROGRAMS)


@pytest.mark.parametrize(("name", "clicks", "asked"), [("tool", 1, ["command"]), ("papers", 3, []), ("README", 3, [])])
def test_a_double_click_on_an_icon_first_selects_it_to_learn_its_name(manager, name, clicks, asked):
    manager.under_pointer = name
    assert manager.questions(do("double_click", HERE)) == asked
    assert len(manager.click_times) == clicks


def test_in_a_folder_without_programs_a_double_click_goes_as_it_is(manager, folder):
    manager.rest = replace(manager.rest, folders=(folder / "papers",))
    assert manager.questions(do("double_click", HERE)) == []
    assert len(manager.click_times) == 2


def test_two_single_clicks_do_not_add_up_to_a_double_click(manager):
    manager.under_pointer = "tool"
    assert manager.questions(do("left_click", HERE), do("left_click", HERE)) == []
    assert manager.click_times[1] - manager.click_times[0] >= 1


def test_a_click_that_can_only_select_does_not_read_the_folder(manager):
    manager.scene.desktop.selection = lambda _: pytest.fail("the selection was read")
    assert manager.questions(do("left_click", HERE)) == []
    assert len(manager.click_times) == 1


def test_where_one_click_opens_it_asks(manager):
    manager.scene.desktop.opens_on_click = lambda _: True
    assert manager.questions(do("left_click", HERE)) == ["command"]
    assert not manager.click_times


def test_a_drop_among_unnamed_icons_asks_if_one_is_a_program(manager):
    assert manager.questions(do("left_click_drag", HERE, start=(30, 30))) == ["command"]


def test_a_drop_with_the_button_held_is_no_way_round(manager):
    calls = [do("mouse_move", HERE), do("left_mouse_down"), do("mouse_move", (30, 30))]
    manager.questions(*calls)
    assert "cannot be asked while the button is down" in manager.last.text


@pytest.mark.parametrize(("selected", "asked"), [("setup.sh", ["command"]), (None, ["command"]), ("letter.txt", [])])
@pytest.mark.parametrize("key", ["Return", "space", "ctrl+o", "ctrl+shift+p"])
def test_keys_open_what_is_selected(manager, key, selected, asked):
    manager.selected = selected
    assert manager.questions(do("key", text=key)) == asked


@pytest.mark.parametrize("call", [do("key", text="Right+Return"), do("hold_key", text="Return", duration=1)])
def test_keys_that_may_open_another_file_than_the_selected_one_ask(manager, call):
    manager.selected = "papers"
    assert manager.questions(call) == ["command"]


@pytest.mark.parametrize(
    ("item", "selected", "asked"),
    [
        ("Open", "tool", ["command"]),
        ("Open", "papers", []),
        ("Copy", "tool", []),
        ('Open With "Python 3"', "source.py", ["command"]),
        ('Open With "Mousepad"', "setup.sh", []),
    ],
)
def test_a_menu_item_is_judged_with_the_selected_file(manager, item, selected, asked):
    manager.element = Element("menu_item", item)
    manager.selected = selected
    assert manager.questions(do("left_click", HERE)) == asked


def test_a_location_is_looked_up_as_it_would_be_opened(manager, folder):
    manager.element = Element("text_field", "")
    manager.line = f"{folder}/tool"
    assert manager.questions(do("key", text="Return")) == ["command"]


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("{}/tool", True),
        ("{}/too", True),
        ("file://{}/setup.sh", True),
        ("{}/papers/../tool", True),
        ("{}/missing/../tool", True),
        ("missing/../tool", True),
        ("{}/x://../tool", True),
        ("$PWD/tool", True),
        ("tool", True),
        ("{}/papers", False),
        ("{}/letter.txt", False),
        ("{}/missing", False),
        ("{}/\0", False),
        ("trash:///", False),
    ],
)
def test_locations(folder, text, runs):
    facts = program_files.facts_of_location(text.format(folder), [folder], may_be_relative=True)
    assert bool(facts.program or facts.may_be_program) == runs


def test_names_are_looked_up_with_their_suffix_hidden_and_an_unknown_one_is_in_doubt(folder):
    assert program_files.facts_of_named(["Editor"], [folder]).program == str(folder / "Editor.app")
    assert program_files.facts_of_named(["A launcher's own name.pdf"], [folder]).may_be_program
    assert not any(program_files.facts_of_named([name], [folder]).may_be_program for name in HARMLESS)
    assert [program_files.facts_of_named([name], []).may_be_program for name in ("tool", "a.pdf")] == [True, False]


@pytest.mark.parametrize(
    ("action", "described", "expected"),
    [
        ("double_click", DescribedTarget("File Explorer", name="setup.exe"), "ask"),
        ("double_click", DescribedTarget("com.apple.finder", name="Tool.app"), "ask"),
        ("double_click", DescribedTarget("xfdesktop", name="game.desktop"), "ask"),
        ("double_click", DescribedTarget("Thunar", name="Documents"), "allow"),
        ("double_click", DescribedTarget("Mousepad", name="setup.exe"), "allow"),
        ("left_click", DescribedTarget("Thunar", name="setup.exe"), "allow"),
        *(
            ("left_click", DescribedTarget("Thunar", "menu_item", name), "ask")
            for name in ("_Execute", "Run as a Program", "Als Administrator ausführen", "実行(_E)", "Запустить")
        ),
        ("left_click", DescribedTarget("Thunar", "button", "Launch Anyway", dialog="Untrusted launcher"), "ask"),
        ("left_click", DescribedTarget("Mousepad", "menu_item", "Run"), "allow"),
    ],
)
def test_described_targets_are_judged_by_name(action, described, expected):
    rules = rules_for_described(("ctrl", "alt", "shift", "k"), Scope(), "off")
    assert decide_described(action, {}, described, rules).decision == expected


@pytest.mark.parametrize(("is_sandboxed", "words"), [(False, "with all your rights"), (True, "inside the sandbox")])
def test_a_question_about_a_command_says_where_it_would_run(is_sandboxed, words):
    rules = replace(rules_for_described(("ctrl", "k"), Scope(), "ask"), is_sandboxed=is_sandboxed)
    assert words in decide_described("key", {"text": "Return"}, DescribedTarget("xterm", "terminal"), rules).reason
