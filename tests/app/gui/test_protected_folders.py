"""The protected folders in the consent dialog, the status bar and the settings window."""

import contextlib
import os
import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLineEdit, QProgressBar

from app.config.settings import GROUPS, INFO
from app.config.settings_file import load_settings
from app.gui.consent.dialog import ConsentDialog
from app.gui.consent.weakened_safeguards import weakened_safeguards
from app.gui.overlay.status_bar import StatusBar
from app.gui.settings_window.undo_page import EmptyDialog
from app.gui.settings_window.window import SettingsWindow
from safety.changes.records import UndoConfig
from safety.journal.records import Event, timestamp
from safety.session.file_protection import FileStatus
from safety.session.state import State
from safety.session.ui import Status
from tests.app.gui.test_consent_dialog import PREVIEW
from tests.support.protected_folder import ProtectedFolder
from tests.support.session_config import config
from tests.support.widgets import button, click, named, words

ODD_NAME = "<b>R&D\n" + os.fsdecode(b"\xff")


@pytest.fixture
def home(handrail_home):
    for name in ("Documents", "Downloads", "Work", ODD_NAME):
        (handrail_home / name).mkdir()
    return handrail_home


def protecting(home, *names):
    return config(undo=UndoConfig(str(home / "undo"), tuple(str(home / name) for name in names), 1000, 100))


def choose(window, folder):
    click(window, "Add a folder…")
    (dialog,) = [one for one in window.findChildren(QFileDialog) if one.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder))
    dialog.accept()


def test_folders_are_unticked_and_added_for_a_session_and_a_missing_one_is_named(home, show, qtbot):
    dialog = show(ConsentDialog(protecting(home, "Documents", "Downloads", "Unplugged", ODD_NAME), PREVIEW, None))
    assert f"Not found, so not protected: {home / 'Unplugged'}" in words(dialog)
    assert "Less strict" not in words(dialog)
    click(dialog, "Details")
    assert button(dialog, "<b>RD\\n\\udcff").shortcut().isEmpty()
    button(dialog, "Downloads").click()
    assert "cannot be undone: Downloads." in words(dialog)
    choose(dialog, home / "Work")
    qtbot.waitUntil(button(dialog, "Allow").isEnabled)
    keys = [one.shortcut().toString() for one in dialog.findChildren(QAbstractButton) if one.isVisible()]
    assert sorted(filter(None, keys)) == ["Alt+A", "Alt+D", "Alt+F", "Alt+I"]
    click(dialog, "Allow")
    assert dialog.allowed_config == protecting(home, "Documents", ODD_NAME, "Work")


def test_with_no_folder_the_dialog_says_that_nothing_can_be_undone(home, show):
    shown = words(show(ConsentDialog(protecting(home), PREVIEW, None)))
    assert "nothing can be undone" in shown
    assert re.search("Less strict than by default:.*cannot be undone: Documents, Downloads", shown, re.DOTALL)


def test_only_a_folder_that_has_lost_its_protection_is_pointed_out(home):
    usual = protecting(home, "Documents", "Downloads").as_record()
    nothing = protecting(home).as_record()
    virtual = config(desktop="virtual").as_record()
    assert not weakened_safeguards(usual, protecting(home, "").as_record())
    assert not weakened_safeguards(usual, virtual)
    assert not weakened_safeguards(nothing, nothing)
    assert weakened_safeguards(virtual, nothing) == weakened_safeguards(usual, nothing) != []


def copying(done, total):
    return Status(State.RUNNING, files=FileStatus((done, total)))


def test_a_long_copy_shows_its_progress_and_can_be_skipped(show, qtbot):
    bar = show(StatusBar(config()))
    progress = bar.findChild(QProgressBar)
    bar.show_status(copying(0, 0))
    size = bar.size()
    assert not progress.isVisible()
    bar.show_status(copying(2**30, 2**32))
    qtbot.waitUntil(progress.isVisible)
    assert "1.0 GiB of 4.0 GiB" in words(bar) and progress.value() * 4 == progress.maximum()
    assert bar.height() == bar.sizeHint().height() > size.height()
    with qtbot.waitSignals([bar.skip_copy_pressed, bar.stop_pressed]):
        click(bar, "Skip")
        click(bar, "Stop")
    bar.show_status(copying(2**31, 2**32))
    assert "Skipping the rest" in words(bar) and not button(bar, "Skip").isEnabled()
    bar.show_status(Status(State.RUNNING))
    assert not progress.isVisible() and bar.size() == size


def test_a_quick_copy_is_never_shown(show, qtbot):
    quick = show(StatusBar(config()))
    slow = show(StatusBar(config()))
    quick.show_status(copying(1, 2))
    quick.show_status(Status(State.RUNNING))
    slow.show_status(copying(1, 2))
    qtbot.waitUntil(lambda: "Copying" in words(slow))
    assert "Copying" not in words(quick)


def test_the_bar_says_what_is_not_covered_and_what_has_changed(show):
    bar = show(StatusBar(config()))
    bar.show_status(Status(State.RUNNING))
    gaps = {"gap_counts": {"too_large": 1}, "gaps": [["/a/film.mkv", "too_large"]]}
    bar.add_event(Event(1, timestamp(), "files_protected", {"folders": ["/a"], "files": 5, "bytes": 9, **gaps}))
    assert "Not covered by undo: 1 too large (film.mkv)" in words(bar)
    status = Status(State.RUNNING, files=FileStatus(None, 3, f"/a/{ODD_NAME}"))
    bar.show_status(status)
    assert "3 files changed  ·  1 not covered by undo  ·  latest: <b>R&D\\n\\udcff" in words(bar)
    bar.show_status(replace(status, files=FileStatus(None, 4, "/a/b.txt")))
    assert "4 files changed" in words(bar)


@pytest.fixture
def open_page(show):
    def open_page():
        window = show(SettingsWindow())
        named(window, "Sections").setCurrentRow(GROUPS.index(INFO["protected_folders"].group))
        return window

    return open_page


def test_an_empty_list_is_saved_and_kept_and_a_folder_can_be_picked(home, open_page):
    window = open_page()
    assert named(window, "Protected folders").value() == [str(home / "Documents"), str(home / "Downloads")]
    named(window, "Protected folders").clear()
    click(window, "Save")
    window = open_page()
    named(window, "Largest file").setText("7")
    click(window, "Save")
    assert (load_settings().protected_folders, load_settings().undo_file_mib) == ([], 7)
    window = open_page()
    choose(window, home / "Work")
    click(window, "Save")
    assert load_settings().protected_folders == [str(home / "Work")]


def test_the_store_is_emptied_only_after_a_yes_and_not_during_a_session(home, open_page, qtbot):
    def answer(text):
        click(window, "Empty…")
        (dialog,) = [one for one in window.findChildren(EmptyDialog) if one.isVisible()]
        click(dialog, text)

    with contextlib.closing(ProtectedFolder(home, {"notes.txt": "first"})) as folder:
        folder.begin()
        folder.end()
        window = open_page()
        qtbot.waitUntil(lambda: "The copies take 5 bytes." in words(window))
        answer("Keep them")
        assert "5 bytes" in words(window)
        with folder.store.claim_for_session():
            answer("Remove for good")
            qtbot.waitUntil(lambda: "Stop it first" in words(window))
        assert folder.copied() == ["first"]
        answer("Remove for good")
        qtbot.waitUntil(lambda: "take no space" in words(window))
        assert folder.copied() == [] and "Stop it first" not in words(window)
