"""Journals that each version of the format really wrote. tests/fixtures/journals/record.py makes another."""

import contextlib
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.history.export import FORMATS, export
from safety.errors import JournalError
from safety.journal import migrations
from safety.journal.reader import Journal
from tests.support.folders import FIXTURES
from tests.support.journal_records import files_holding, session, step

RECORDED = [
    ("send", "done", "person", "", (("In Notepad", "Zoë in 東京"),)),
    ("unreadable", "done", None, "", ()),
    ("command", "done", "person", "echo one", ()),
    ("command", "refused", None, "echo two", ()),
]


def unpacked(name, tmp_path):
    shutil.unpack_archive(FIXTURES / "journals" / f"{name}.zip", tmp_path / "journal")
    return tmp_path / "journal"


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return migrations.version_of(database), list(database.iterdump())


def test_the_present_version_has_a_fixture():
    assert (FIXTURES / "journals" / f"version-{migrations.SCHEMA_VERSION}.zip").exists()


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("journals/*.zip")))
def test_it_opens_and_all_works(name, tmp_path):
    folder = unpacked(name, tmp_path)
    with contextlib.closing(Journal(folder)) as journal:
        killed, finished = journal.sessions()
        assert (killed.outcome, finished.outcome, finished.model) == ("interrupted", "finished", "claude-sonnet-5-6")
        assert journal.verify(killed.id) is None and journal.verify(finished.id) is None
        for event in (*journal.events(killed.id), *journal.events(finished.id)):
            assert event.body.kind == event.kind
        assert journal.sessions("東京") == [finished]
        found = [(one.category, one.status, one.allowed_by, one.command, one.entered) for one in journal.consequences()]
        assert found[::-1] == ([] if "without-approvals" in name else RECORDED)
        assert sum(day.usd for day in journal.cost_per_day()) == pytest.approx(killed.cost_usd + finished.cost_usd)
        for kind in FORMATS:
            export(journal, finished.id, kind, tmp_path / kind, with_content=True)
            assert "echo two" in (tmp_path / kind).read_text("utf-8")
            export(journal, finished.id, kind, tmp_path / kind, with_content=False)
            assert "echo" not in (tmp_path / kind).read_text("utf-8")
        with session(folder) as log:
            step(log, 1)
        journal.delete(finished.id)
        assert not files_holding(folder, "東京")
        journal.apply_retention(keep_days=1e6, keep_gib=0)
        assert journal.expired_images(killed.id) and journal.verify(killed.id) is None


def test_a_migration_that_would_lose_a_record_is_taken_back_and_its_backup_stays(tmp_path, monkeypatch):
    folder = unpacked("version-1", tmp_path)
    before = dump(folder / "journal.sqlite")
    with monkeypatch.context() as patch, pytest.raises(JournalError, match="taken back"):
        patch.setattr(migrations, "_VERSION_2", migrations._VERSION_2 + "; DELETE FROM events WHERE seq = 9")
        Journal(folder)
    assert dump(folder / "journal.sqlite") == dump(folder / "journal.backup.sqlite") == before
    assert (folder / "journal.backup.sqlite").stat().st_mode & 0o077 == 0
    Journal(folder).close()
    assert not list(folder.glob("*backup*"))


@pytest.mark.parametrize("name", ["version-1", None])
def test_several_may_be_the_first_to_open_it(name, tmp_path):
    folder = unpacked(name, tmp_path) if name else tmp_path

    def count(_):
        with contextlib.closing(Journal(folder)) as journal:
            return len(journal.sessions())

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(count, range(4))) == [2 if name else 0] * 4
