"""Undo loses nothing, and says why it leaves a file alone."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from safety.changes.history import FileHistory, changes_at
from safety.changes.store import StoreError
from tests.support.protected_folder import AGENT, PERSON


@pytest.fixture
def tidied(folder):
    folder.before = folder.tree()
    folder.begin()
    folder.write("notes.txt", "second")
    (folder / "2026").mkdir()
    (folder / "bill.pdf").rename(folder / "2026/bill.pdf")
    (folder / "old/a.txt").unlink()
    folder.write("new.txt", "new")
    folder.end()
    return folder


def chosen(folder, name):
    return changes_at(folder.history.changes(folder.session), str(folder / name))


def test_each_kind_is_listed_and_a_created_file_goes_to_the_trash(tidied):
    kinds = {name: kind for kind, name, _ in tidied.changes()}
    assert kinds == {"notes.txt": "modified", "2026/bill.pdf": "moved", "old/a.txt": "deleted", "new.txt": "created"}
    assert (tidied.undo(), tidied.tree(), tidied.trashed()) == ({}, tidied.before, ["new"])


@pytest.mark.parametrize("name", ["bill.pdf", "2026/bill.pdf", "2026"])
def test_one_change_is_undone_with_the_folder_that_was_made_for_it(tidied, name):
    assert tidied.undo(chosen(tidied, name)) == {}
    assert sorted(tidied.tree()) == ["bill.pdf", "new.txt", "notes.txt", "old", "old/b.txt"]
    assert (tidied / "notes.txt").read_text() == "second"


def test_what_has_changed_since_is_named_and_kept(tidied):
    tidied.write("notes.txt", "mine")
    tidied.write("2026/bill.pdf", "paid")
    tidied.write("old/a.txt", "another")
    assert tidied.undo() == {
        "notes.txt": "It has changed since.",
        "2026/bill.pdf": "It has changed since.",
        "old/a.txt": "Its name is now taken by another file.",
    }
    assert [(tidied / name).read_text() for name in ("notes.txt", "2026/bill.pdf")] == ["mine", "paid"]
    assert not (tidied / "bill.pdf").exists()


def test_a_file_that_the_person_has_deleted_since_stays_deleted(tidied):
    (tidied / "notes.txt").unlink()
    for _ in range(2):
        assert tidied.undo() == {"notes.txt": "It has been deleted or moved since."}


def test_a_folder_that_holds_the_persons_file_stays(tidied):
    tidied.write("2026/mine.txt", "mine")
    assert tidied.undo() == {}
    assert (tidied / "2026/mine.txt").exists()


def test_the_persons_version_between_two_of_the_agents_is_what_comes_back(folder):
    folder.begin()
    for text, author in (("one", AGENT), ("mine", PERSON), ("three", AGENT)):
        folder.write("notes.txt", text)
        folder.record(author)
    folder.end()
    assert [by for *_, by in folder.changes()] == ["agent", "person", "agent"]
    assert list(folder.undo()) == ["notes.txt"]
    assert (folder / "notes.txt").read_text() == "mine"
    assert folder.undo(folder.history.changes("s1").files) == {}
    assert (folder / "notes.txt").read_text() == "first"


def test_a_name_that_a_folder_has_taken(tidied):
    tidied.write("old/a.txt/inside", "mine")
    assert tidied.undo() == {"old/a.txt": "Its name is now taken by a folder."}


def test_nothing_is_written_through_a_link(tidied, tmp_path):
    (tidied / "old").rename(tmp_path / "outside")
    (tidied / "old").symlink_to(tmp_path / "outside")
    (tidied / "notes.txt").unlink()
    (tidied / "notes.txt").symlink_to(tmp_path / "outside/b.txt")
    assert tidied.undo() == {
        "old/a.txt": "One of its folders is now a link to another place.",
        "notes.txt": "Its name is now taken by a link.",
    }
    assert {path.name: path.read_text() for path in (tmp_path / "outside").iterdir()} == {"b.txt": "bb"}


def test_a_file_that_is_open_waits_until_it_is_closed(tidied):
    tidied.write(".~lock.new.txt#", "")
    with (tidied / "notes.txt").open() as file, subprocess.Popen(["sleep", "60"], stdin=file) as program:
        left_alone = tidied.undo()
        program.kill()
    assert "open in sleep" in left_alone["notes.txt"]
    assert "open in an office program" in left_alone["new.txt"]
    (tidied / ".~lock.new.txt#").unlink()
    assert (tidied.undo(), tidied.tree()) == ({}, tidied.before)


def test_a_full_disk_leaves_the_file_whole(tidied, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert "The disk is full" in tidied.undo()["notes.txt"]
    assert (tidied / "notes.txt").read_text() == "second"
    assert (tidied.undo(), tidied.tree()) == ({}, tidied.before)


def test_without_a_trash_a_created_file_stays(tidied, tmp_path):
    def refuse(path):
        raise PermissionError(errno.EACCES, "Permission denied")

    (problem,) = FileHistory(tmp_path / "undo", refuse).undo("s1")
    assert "cannot be moved to the trash" in problem.reason
    assert (tidied / "new.txt").exists()


def test_a_damaged_copy_is_not_put_back(tidied):
    tidied.history.copy_of(chosen(tidied, "notes.txt")[0].before).write_text("FIRST")
    assert "damaged" in tidied.undo()["notes.txt"]
    assert (tidied / "notes.txt").read_text() == "second"


def test_a_file_too_large_to_copy_can_be_moved_back_and_is_never_overwritten_for_good(folder):
    folder.write("film", "x" * 50)
    folder.write("lost", "y" * 60)
    folder.begin(largest_file_bytes=20)
    (folder / "film").rename(folder / "old/film")
    (folder / "lost").unlink()
    folder.write("notes.txt", "z" * 70)
    folder.end()
    assert [Path(change.path).name for change in folder.history.changes("s1").unrestorable] == ["lost"]
    assert folder.undo() == {"lost": "Handrail has no copy of that version."}
    assert ((folder / "film").read_text(), (folder / "notes.txt").read_text()) == ("x" * 50, "first")
    assert folder.trashed() == ["z" * 70]


def test_a_read_only_folder_comes_back_with_its_files(folder):
    (folder / "old").chmod(0o555)
    before = folder.tree()
    folder.begin()
    (folder / "old").chmod(0o755)
    shutil.rmtree(folder / "old")
    folder.end()
    assert (folder.undo(), folder.tree()) == ({}, before)


def test_the_old_version_can_be_saved_elsewhere(tidied, tmp_path):
    tidied.history.save_version(chosen(tidied, "notes.txt")[0].before, tmp_path / "saved.txt")
    assert (tmp_path / "saved.txt").read_text() == "first"
    with pytest.raises(StoreError, match="was not saved"):
        tidied.history.save_version(chosen(tidied, "notes.txt")[0].before, tmp_path / "nowhere/saved.txt")


def test_nothing_is_undone_while_a_session_runs(tidied):
    with tidied.store.claim_for_session(), pytest.raises(StoreError, match="Stop it first"):
        tidied.undo()
