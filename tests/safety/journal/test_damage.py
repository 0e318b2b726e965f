"""A database that has lost sessions is reported, and their images stay until a copy of it is put back."""

import contextlib
import os
import shutil
import sqlite3

import pytest

from app.cli import main
from app.history.user_journal import open_journal
from safety.doctor import checks
from safety.errors import JournalError
from safety.journal.reader import Journal
from tests.support.journal_records import picture, session, step


@pytest.fixture
def folder(handrail_home):
    return handrail_home / "journal"


def record(folder, *numbers):
    with session(folder) as log:
        step(log, 1, *map(picture, numbers))
    return log.id


def contents(folder):
    return {path: path.read_bytes() for path in [*folder.glob("images/*"), *folder.glob("journal.sqlite")]}


def sessions_command(monkeypatch, capsys, *arguments):
    monkeypatch.setattr("sys.argv", ["handrail", "sessions", *arguments])
    return main.main(), *capsys.readouterr()


def another_programs(path):
    path.unlink()
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE notes (text)")


def a_new_log(path):
    Journal(path.parent.with_name("new")).close()
    shutil.copy(path.parent.with_name("new") / path.name, path)


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "emptied": lambda path: os.truncate(path, 0),
    "one byte": lambda path: os.truncate(path, 1),
    "one page": lambda path: os.truncate(path, 4096),
    "half": lambda path: os.truncate(path, path.stat().st_size // 2),
    "last bytes": lambda path: os.truncate(path, path.stat().st_size - 100),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "another program's": another_programs,
    "a new log": a_new_log,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_it_is_reported_and_a_copy_mends_it(damage, folder, monkeypatch, capsys):
    session_id = record(folder, 1, 2)
    database = folder / "journal.sqlite"
    copy = database.read_bytes()
    DAMAGE[damage](database)
    before = contents(folder)

    status, printed, complaint = sessions_command(monkeypatch, capsys, "list")
    assert (status, printed) == (1, "") and "is damaged" in complaint and complaint.count("\n") == 1
    with pytest.raises(JournalError, match="is damaged"):
        record(folder, 3)
    assert contents(folder) == before

    database.write_bytes(copy)
    with open_journal() as journal:
        assert journal.verify(session_id) is None


def test_an_emptied_database_keeps_its_write_ahead_log(folder):
    folder.mkdir()
    (folder / "journal.sqlite").touch()
    (folder / "journal.sqlite-wal").write_bytes(b"the last sessions")
    with pytest.raises(JournalError, match="missing or empty"):
        open_journal()
    assert (folder / "journal.sqlite-wal").read_bytes() == b"the last sessions"


def test_an_older_copy_can_be_used_and_costs_no_later_image(folder, monkeypatch, capsys):
    database = folder / "journal.sqlite"
    first = record(folder, 1)
    older = database.read_bytes()
    later = record(folder, 2, 3)
    newest = database.read_bytes()
    database.write_bytes(older)

    status, printed, complaint = sessions_command(monkeypatch, capsys, "list")
    assert status == 0 and first in printed and "no record of 2 of the images" in complaint
    assert checks.journal(folder)[0] == "warning"
    with open_journal() as journal:
        with pytest.raises(JournalError, match="is damaged"):
            journal.apply_retention(keep_days=0, keep_gib=0)
        journal.delete(record(folder, 4))

    database.write_bytes(newest)
    with open_journal() as journal:
        assert journal.verify(first) is None and journal.verify(later) is None


def test_an_image_from_just_before_a_crash_is_no_damage(folder):
    with session(folder, outcome=None) as log:
        log.store(picture(1))
    with open_journal() as journal:
        journal.apply_retention(keep_days=30, keep_gib=2)
    assert not list(folder.glob("images/*"))
