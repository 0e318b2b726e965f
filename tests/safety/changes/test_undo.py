"""Undo loses nothing, and says why it leaves a file alone."""

import contextlib
import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from safety.changes import restore, undo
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


def test_a_file_that_is_saved_in_the_middle_of_an_undo_is_kept(folder, monkeypatch):
    def save_meanwhile():
        folder.write("notes.txt", "saved by me")
        return {}

    folder.begin()
    folder.write("notes.txt", "second")
    folder.end()
    monkeypatch.setattr(undo, "programs_by_open_file", save_meanwhile)
    assert folder.undo() == {"notes.txt": "It changed just now."}
    assert (folder / "notes.txt").read_text() == "saved by me"


def test_a_version_whose_copy_is_damaged_goes_to_the_trash(tidied):
    tidied.history.copy_of(chosen(tidied, "notes.txt")[0].after).write_text("SECOND")
    assert (tidied.undo(), tidied.trashed()) == ({}, ["new", "second"])


def test_a_moved_file_that_the_person_has_moved_on_is_named_and_not_doubled(tidied):
    (tidied / "2026/bill.pdf").rename(tidied / "paid.pdf")
    assert tidied.undo() == {"2026/bill.pdf": "It has been deleted or moved since."}
    assert not (tidied / "bill.pdf").exists()


def test_two_moves_in_a_row_can_be_undone_and_redone_twice(folder):
    before = folder.tree()
    folder.begin()
    for source, target, author in (("bill.pdf", "b.pdf", AGENT), ("b.pdf", "c.pdf", PERSON)):
        (folder / source).rename(folder / target)
        folder.record(author)
    folder.end()
    after = folder.tree()
    both = folder.history.changes("s1").files
    for replay, expected in [(folder.undo, before)] * 2 + [(folder.redo, after)] * 2:
        assert (replay(both), folder.tree(), folder.trashed()) == ({}, expected, [])


def test_a_file_without_a_copy_that_was_moved_over_another_is_moved_back(folder):
    folder.write("film", "x" * 50)
    before = folder.tree()
    folder.begin(largest_file_bytes=20)
    (folder / "film").replace(folder / "notes.txt")
    folder.end()
    after = folder.tree()
    for replay, expected in [(folder.undo, before)] * 2 + [(folder.redo, after)] * 2:
        assert (replay(), folder.tree(), folder.trashed()) == ({}, expected, [])


def test_a_file_without_a_copy_stays_while_its_way_back_is_barred(folder):
    folder.write("film", "x" * 50)
    folder.begin(largest_file_bytes=20)
    (folder / "film").replace(folder / "notes.txt")
    folder.end()
    folder.write("film", "mine")
    assert sorted(folder.undo()) == ["film", "notes.txt"]
    assert (folder / "notes.txt").read_text() == "x" * 50


def test_files_of_one_size_and_time_are_told_apart_when_they_are_renamed(folder):
    for name in "ab":
        folder.write(name, name)
        os.utime(folder / name, (1e9, 1e9))
    folder.begin()
    (folder / "a").rename(folder / "z")
    (folder / "b").rename(folder / "y")
    folder.end()
    moves = [(change.moved_from, change.path) for change in folder.history.changes("s1").files]
    assert moves == [(str(folder / "b"), str(folder / "y")), (str(folder / "a"), str(folder / "z"))]


def test_changes_that_are_no_longer_on_record_are_refused(tidied):
    stale = chosen(tidied, "notes.txt")
    tidied.history.delete("s1")
    with pytest.raises(StoreError, match="no longer"):
        tidied.undo(stale)


def test_what_an_undo_took_away_goes_with_the_session(tidied):
    tidied.undo()
    tidied.history.delete("s1")
    assert not {"second", "new"} & set(tidied.copied())


def test_a_session_that_changes_nothing_does_not_cost_the_one_before_its_versions(tidied):
    tidied.begin("s2")
    tidied.end()
    tidied.history.apply_retention(30, 30, is_protecting=True)
    assert (tidied.history.undo("s1"), tidied.tree()) == ([], tidied.before)


@pytest.mark.parametrize(("most_bytes", "has_old_version"), [(22, True), (4, False)])
def test_a_lowered_size_holds_without_a_further_session(tidied, most_bytes, has_old_version):
    tidied.history.apply_retention(30, most_bytes, is_protecting=True)
    assert 0 < tidied.history.total_bytes() <= most_bytes
    assert ("first" in tidied.copied()) == has_old_version


def test_where_the_trash_may_delete_for_good_only_a_file_with_a_copy_goes_there(folder, monkeypatch):
    monkeypatch.setattr(restore, "TRASH_MAY_DELETE", True)
    folder.begin(largest_file_bytes=20)
    folder.write("film", "x" * 50)
    folder.write("new.txt", "new")
    folder.end()
    assert (list(folder.undo()), folder.trashed()) == (["film"], ["new"])


@pytest.fixture
def ignore_case(monkeypatch):
    """Makes the calls that an undo uses find a name in any case, as on Windows and macOS."""
    listdir = os.listdir
    rename = os.rename

    def as_stored(path):
        parent, name = os.path.split(os.fsdecode(path))
        if not name:
            return parent
        parent = as_stored(parent)
        with contextlib.suppress(OSError):
            name = next((one for one in listdir(parent) if one.lower() == name.lower()), name)
        return str(Path(parent, name))

    def in_any_case(function):
        return lambda path, *more, **options: function(as_stored(path), *more, **options)

    def rename_in_any_case(source, target):
        rename(as_stored(source), Path(as_stored(Path(target).parent), Path(target).name))

    for name in ("stat", "lstat", "open", "listdir", "mkdir", "rmdir", "unlink", "chmod", "utime"):
        monkeypatch.setattr(os, name, in_any_case(getattr(os, name)))
    monkeypatch.setattr(os, "rename", rename_in_any_case)


@pytest.mark.parametrize(("name", "renamed"), [("notes.txt", "Notes.txt"), ("old", "Old")])
def test_a_change_of_case_is_undone_where_case_is_ignored(folder, request, name, renamed):
    folder.write("old/deeper/c.txt", "c")
    before = folder.tree()
    folder.begin()
    (folder / name).rename(folder / renamed)
    folder.end()
    after = folder.tree()
    request.getfixturevalue("ignore_case")
    for replay, expected in [(folder.undo, before)] * 2 + [(folder.redo, after)] * 2:
        assert (replay(), folder.tree(), folder.trashed()) == ({}, expected, [])


def test_a_name_that_is_taken_in_another_case(tidied, ignore_case):
    tidied.write("old/A.txt", "mine")
    assert tidied.undo() == {"old/a.txt": "Its name is taken by one that differs only in case."}
    assert (tidied / "old/A.txt").read_text() == "mine"
