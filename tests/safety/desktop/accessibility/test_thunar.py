"""What is read of Thunar's files, in its three views."""

import contextlib

import pytest

from safety.desktop import ocr, open_capture
from safety.desktop.accessibility.atspi.constants import Kind
from safety.geometry import Point
from safety.guard.evidence.highlighted_names import highlighted_names
from tests.support.programs import open_desk
from tests.support.waiting import wait_for, wait_for_value

pytestmark = pytest.mark.programs

NAMES = [f"page{number:03}.txt" for number in range(500)]


@pytest.fixture(scope="module")
def desk():
    with open_desk() as desk:
        desk.folder = desk.screen.home / "book"
        desk.folder.mkdir()
        for name in NAMES:
            (desk.folder / name).write_text("words")
        desk.start("thunar", desk.folder, title="book")
        wait_for(lambda: "500 files" in desk.name_of(Kind.STATUS_BAR), "the folder to load")
        yield desk


def selection(desk):
    return desk.reader.selection(desk.inspector.focused_window())


def select_first(desk, keys, view):
    desk.press(keys)
    pane = desk.place_of(view, Kind.DIRECTORY_PANE)
    desk.human.click(*Point(pane.left + 50, pane.top + (12 if view == "Compact view" else 36)))
    wait_for_value(desk.selected_names, NAMES[:1])


@pytest.mark.parametrize(
    ("keys", "view", "onwards"),
    [("ctrl+1", "Icon view", "Right"), ("ctrl+2", "Details view", "Down"), ("ctrl+3", "Compact view", "Down")],
)
def test_the_true_count_and_the_first_names(desk, keys, view, onwards):
    select_first(desk, keys, view)
    desk.press(f"shift+{onwards}")
    desk.press(f"shift+{onwards}")
    wait_for_value(lambda: selection(desk).count, 3)
    three = selection(desk)
    assert (three.folders, three.has_trash) == ((desk.folder,), False)
    assert desk.reader.opens_on_click(desk.inspector.focused_window()) is False
    with contextlib.closing(open_capture()) as capture:
        names = three.names or highlighted_names(capture.grab(three.icon_area), desk.folder, ocr.all_text)
    assert list(names) == NAMES[:3]
    desk.press("ctrl+a")
    wait_for_value(lambda: selection(desk).count, 500)
    assert desk.selected_names() == NAMES[:20]
    desk.press("Escape")


def test_the_replace_dialog_reads_from_the_top(desk):
    (desk.screen.home / NAMES[0]).write_text("old")
    select_first(desk, "ctrl+1", "Icon view")
    desk.press("ctrl+c")
    desk.press("alt+Up")
    desk.await_window(desk.screen.home.name)
    desk.press("ctrl+v")
    question = desk.under("Replace", Kind.PUSH_BUTTON).question
    places = [question.index(words) for words in (NAMES[0], "Do you want", "3 bytes", "following file?", "5 bytes")]
    assert places == sorted(places)
