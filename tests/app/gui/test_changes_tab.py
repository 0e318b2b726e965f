"""The review's Changes tab."""

import contextlib
import io
import re
import sys

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QWidget

from app.config import paths
from app.gui.common.block_words import explain_block
from app.gui.main_window.window import MainWindow
from safety.changes import history
from tests.support.changed_files import changing, log_changes
from tests.support.past_sessions import recording
from tests.support.protected_folder import AGENT, PERSON, ProtectedFolder, trash_into
from tests.support.widgets import button, click, named, tab_stops, words

ALT = Qt.KeyboardModifier.AltModifier


@pytest.fixture
def folder(monkeypatch):
    home = paths.undo_folder().parent
    home.mkdir(parents=True, exist_ok=True)
    files = {"a.txt": "one\ntwo\n", "b.txt": "bee", "c.txt": "sea", "mine.txt": "mine", "video": "v" * 5000}
    with contextlib.closing(ProtectedFolder(home, files)) as folder:
        monkeypatch.setattr(history, "_send_to_trash", trash_into(folder.trash))
        yield folder


@pytest.fixture
def tidied(folder):
    """Returns the tree as it was before."""
    before = folder.tree()
    with changing(folder, largest_file_bytes=4000):
        folder.write("a.txt", "one\n<b>2</b>\n")
        folder.record()
        (folder / "b.txt").rename(folder / "moved.txt")
        folder.record()
        (folder / "c.txt").unlink()
        folder.record()
        folder.write("mine.txt", "my own work")
        folder.record(PERSON)
    return before


@pytest.fixture
def opened(show, qtbot):
    def opened():
        window = show(MainWindow())
        with qtbot.waitActive(window):
            window.activateWindow()
        named(window, "Past sessions").setCurrentRow(0)
        QTest.keyClick(window, Qt.Key.Key_I, ALT)
        qtbot.waitUntil(lambda: "Reading" not in words(window) and "Checking…" not in column(window, 3))
        return window

    return opened


def column(window, number):
    model = named(window, "Changed files").model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def png(size, mode="RGB"):
    output = io.BytesIO()
    Image.new(mode, size).save(output, "PNG")
    return output.getvalue()


def test_it_lists_each_change_with_its_author_its_diff_and_the_gaps(tidied, opened, qtbot):
    window = opened()
    assert column(window, 0) == ["Modified", "Moved", "Deleted or moved elsewhere", "Modified"]
    assert column(window, 2) == ["the agent, step 1"] * 3 + ["you, during a pause"]
    assert re.fullmatch(r"Papers.b\.txt  →  Papers.moved\.txt", column(window, 1)[1])
    qtbot.waitUntil(lambda: " one\n-two\n+<b>2</b>" in words(window))
    assert "video (too large)" in words(window) and "cannot take back anything that was sent" in words(window)
    QTest.keyClick(window, Qt.Key.Key_S, ALT)
    assert "The agent changed 3 files" in words(window) and "Not covered: 1 too large" in words(window)
    assert "deleted" not in named(window, "Sent, paid or deleted").when_empty
    click(window, "Undo…")
    assert button(window, "Undo all").isEnabled()


def test_the_keyboard_undoes_the_agents_changes_and_redoes_them(folder, tidied, opened, qtbot):
    after = folder.tree()
    window = opened()
    QTest.keyClick(window, Qt.Key.Key_U, ALT)
    qtbot.waitUntil(lambda: column(window, 3) == ["Undone"] * 3 + ["Can be undone"])
    assert folder.tree() == tidied | {"mine.txt": after["mine.txt"]}
    assert "Now as before the change: 3 files." in words(window)
    QTest.keyClick(window, Qt.Key.Key_O, ALT)
    qtbot.waitUntil(lambda: column(window, 3) == ["Can be undone"] * 4)
    assert folder.tree() == after


def test_a_selection_is_undone_whoever_made_it(folder, tidied, opened, qtbot):
    window = opened()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down):
        QTest.keyClick(QApplication.focusWidget(), key)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    click(window, "Undo selected files")
    qtbot.waitUntil(lambda: column(window, 3) == ["Can be undone"] * 2 + ["Undone"] * 2)
    assert (folder / "mine.txt").read_text() == "mine" and (folder / "moved.txt").exists()
    click(window, "Redo selected files")
    qtbot.waitUntil(lambda: column(window, 3) == ["Can be undone"] * 4)


def test_a_file_that_is_left_alone_is_named_with_the_reason(folder, tidied, opened, qtbot):
    folder.write("a.txt", "later work")
    window = opened()
    assert column(window, 3)[0] == "Changed since"
    click(window, "Undo all")
    qtbot.waitUntil(lambda: f"Left alone: 1 file.\n{folder / 'a.txt'}: It has changed since." in words(window))


def test_the_old_version_is_saved_where_the_person_says(folder, tidied, opened, qtbot, tmp_path):
    window = opened()
    click(window, "Save the old version as…")
    chooser = window.findChild(QFileDialog)
    chooser.findChild(QLineEdit).setText(str(tmp_path / "old.txt"))
    chooser.accept()
    qtbot.waitUntil(lambda: "The old version is saved" in words(window))
    assert (tmp_path / "old.txt").read_text() == "one\ntwo\n"


def test_an_image_is_shown_before_and_after_unless_it_has_too_many_pixels(folder, opened, qtbot):
    folder.write("photo.png", png((40, 30)))
    with changing(folder):
        folder.write("photo.png", png((8000, 7000), "1"))
    window = opened()
    qtbot.waitUntil(lambda: not any(box.isVisible() for box in window.findChildren(QWidget, "code")))
    assert named(window, "Before").accessibleDescription() == "40 × 30 pixels"
    assert named(window, "After").accessibleDescription() == "This image is too large to show."


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such a name.")
def test_a_strange_name_stays_one_line_of_plain_text(folder, opened):
    with changing(folder):
        folder.write("<b>\n\udcff", "new")
    assert column(opened(), 1) == ["Papers/<b>\\n\\udcff"]


def test_a_running_session_is_followed_and_cannot_be_undone(folder, opened, qtbot):
    with folder.store.claim_for_session(), changing(folder) as past:
        window = opened()
        (folder / "c.txt").unlink()
        folder.record(AGENT)
        log_changes(past, folder)
        qtbot.waitUntil(lambda: len(column(window, 0)) == 1)
        assert "A session is running" in words(window) and not button(window, "Undo all").isEnabled()
    qtbot.waitUntil(button(window, "Undo all").isEnabled)


def test_with_a_damaged_store_the_list_is_from_the_log(tidied, opened):
    (paths.undo_folder() / "undo.sqlite").write_bytes(b"damaged" * 100)
    window = opened()
    assert column(window, 3) == ["No copy to restore"] * 4 and "cannot be used" in words(window)
    assert not button(window, "Undo all").isEnabled()


def test_a_session_without_protected_folders_says_so_and_creates_no_store(opened):
    with recording("Look around"):
        pass
    assert "protected no folders" in words(opened()) and not paths.undo_folder().exists()


def test_its_mnemonics_clash_with_no_other(tidied, opened):
    window = opened()
    window.show_clients_blocked(explain_block([]))
    tabs = named(window, "Review")
    for number in range(tabs.count()):
        tabs.setCurrentIndex(number)
        texts = [one.text() for one in window.findChildren(QAbstractButton) if one.isVisible()]
        keys = re.findall(r"&(\w)", " ".join([*texts, *map(tabs.tabText, range(tabs.count()))]).lower())
        assert keys.count("g") == 1
    assert len(keys) == len(set(keys)) and set("uocfv") < set(keys)


def test_the_tab_key_reaches_undo_and_redo(tidied, opened):
    window = opened()
    assert window.focusWidget() is named(window, "Changed files")
    actions = ("Undo all", "Redo all", "Undo selected files", "Redo selected files", "Save the old version as…")
    assert {button(window, text) for text in actions} <= set(tab_stops(window))
