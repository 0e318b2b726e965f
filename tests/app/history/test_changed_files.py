"""Changes to files in the terminal's summaries and in the exports."""

import contextlib
import csv
import io
import json
import os
import queue
import shutil
import sys
from types import SimpleNamespace

import pytest

from app.cli.main import main
from app.config import paths
from app.history import file_diff
from app.history.user_journal import open_journal
from app.ipc.server import start_reporting
from safety.changes.status import statuses_of
from tests.support.changed_files import changing, log_changes
from tests.support.past_sessions import FINISHED, recording
from tests.support.protected_folder import PERSON, ProtectedFolder


@pytest.fixture
def folder():
    home = paths.undo_folder().parent
    home.mkdir(parents=True, exist_ok=True)
    files = {"list.txt": "milk\neggs\n", "gone.txt": "bye", "video": "v" * 5000}
    with contextlib.closing(ProtectedFolder(home, files)) as folder:
        yield folder


@pytest.fixture
def tidied(folder):
    with changing(folder, largest_file_bytes=4000) as past:
        past.act("Type", action="type", input={"text": "salaries"})
        folder.write("list.txt", "milk\n<b>flour</b>\n")
        (folder / "gone.txt").unlink()
        folder.write("salaries.txt", "many")
    return past


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["handrail", "sessions", *arguments])
        assert main() == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def exported(run, tmp_path):
    def exported(format, *options):
        run("export", "last", "--format", format, "--output", str(tmp_path / "export"), *options)
        return (tmp_path / "export").read_text("utf-8-sig")

    return exported


def test_every_summary_names_the_changes_and_the_gaps(folder, tidied, run, exported):
    for text in (run("show", "last"), exported("html"), exported("csv")):
        assert f"Deleted or moved elsewhere: {folder / 'gone.txt'}" in text
        assert f"Not covered: {folder / 'video'}  [too large]" in text
        assert "Nothing was sent" not in text and "deletion" not in text
    files = json.loads(run("show", "last", "--json"))["summary"]["files"]
    assert files["changes"] == json.loads(run("changes", "last", "--json")) and len(files["changes"]) == 3
    assert files["gaps"] == [{"path": str(folder / "video"), "reason": "too_large"}]
    lines = list(map(json.loads, exported("jsonl").splitlines()))
    assert lines[0]["files"] == files and {line["record"] for line in lines} <= {"session", "event", "image"}
    rows = [row for row in csv.DictReader(io.StringIO(exported("csv"))) if row["kind"] == "file_change"]
    assert [json.loads(row["more"])["path"] for row in rows] == [change["path"] for change in files["changes"]]


def test_the_report_has_diffs_unless_content_is_left_out(tidied, exported):
    assert '<span class="removed">-eggs</span><span class="added">+&lt;b&gt;flour' in exported("html")
    for format in ("html", "jsonl", "csv"):
        text = exported(format, "--no-content")
        assert "gone.txt" in text and "flour" not in text and "salaries" not in text


def test_the_end_of_a_run_names_the_changes(tidied):
    def launch(request, caller):
        with open_journal() as journal:
            for event in journal.events(tidied.id):
                caller.on_event(event)
        caller.on_end(FINISHED)

    reports = queue.SimpleQueue()
    start_reporting(SimpleNamespace(launch=launch, session=tidied), None, reports.put)
    lines = []
    while "status" not in (report := reports.get(timeout=10)):
        lines.append(report["line"])
    assert lines[-1].startswith("Changes to files:\n  The agent changed 3 files") and "too large" in lines[-1]


@pytest.mark.parametrize("fault", ["damaged", "garbled", "gone"])
def test_without_the_store_the_changes_are_told_from_the_log(folder, tidied, run, exported, fault):
    with folder.store.transaction() as database:
        database.execute("UPDATE edits SET before = '{'")
    folder.close()
    if fault == "gone":
        shutil.rmtree(paths.undo_folder())
    elif fault == "damaged":
        (paths.undo_folder() / "undo.sqlite").write_bytes(b"damaged" * 100)
    for text in (run("show", "last"), exported("html"), exported("csv")):
        assert f"Deleted or moved elsewhere: {folder / 'gone.txt'}" in text and "log instead" in text
    assert paths.undo_folder().exists() == (fault != "gone")


def test_changes_that_cancel_out_are_not_called_none(folder, run):
    with changing(folder) as past:
        folder.write("draft.txt", "draft")
        folder.record()
        log_changes(past, folder)
        (folder / "draft.txt").unlink()
    assert "The agent changed files, but left each of them as it had been." in run("show", "last")


def test_a_session_from_before_says_nothing_of_files_even_if_the_store_is_damaged(run):
    with recording("Look around"):
        pass
    before = run("show", "last")
    assert "files" not in before and not paths.undo_folder().exists()
    paths.undo_folder().mkdir()
    (paths.undo_folder() / "undo.sqlite").write_bytes(b"damaged" * 100)
    assert run("show", "last") == before and "files" not in json.loads(run("show", "last", "--json"))["summary"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such a name.")
def test_a_strange_name_stays_one_line_of_plain_text(folder, run, exported):
    with changing(folder):
        folder.write("<b>\n\udcff", "new")
    assert "<b>\\n\\udcff" in run("show", "last") and "<b>\\n\\udcff" in exported("csv")
    assert "&lt;b&gt;\\n\\udcff" in exported("html")


NUMBERS = "".join(f"{number}\n" for number in range(1, 9001))


@pytest.mark.parametrize(
    ("old", "new", "first_lines", "note"),
    [
        (NUMBERS, NUMBERS.replace("\n5000\n", "\n"), ("From line 4,997:", " 4997", " 4998", " 4999", "-5000"), ""),
        ("", NUMBERS, ("From line 1:", "+1", "+2", "+3", "+4"), file_diff.CUT),
        ("a\n", "a\r\n", (), "Only its line endings or its encoding changed."),
        ("a".encode("utf-16"), b"\x1b\xff", ("From line 1:", "-a", "+\\x1b\\xff"), ""),
        ("a", b"\0\1", (), file_diff.NOT_TEXT),
        ("a" * 70_000, "b", (), "Handrail has no copy of the old version, so there is nothing to compare."),
    ],
    ids=["deep in a long file", "cut", "line endings", "encodings", "binary", "no copy"],
)
def test_a_diff_says_what_it_leaves_out(folder, old, new, first_lines, note):
    folder.write("file", old)
    folder.begin(largest_file_bytes=60_000)
    folder.write("file", new)
    folder.end()
    (change,) = folder.history.changes(folder.session).files
    diff = file_diff.diff_of(change, folder.history)
    assert (diff.lines[:5], diff.note) == (first_lines, note) and len(diff.lines) <= 1000


def test_the_status_follows_a_file_through_several_changes(folder):
    folder.begin()
    folder.write("list.txt", "the agent's")
    folder.record()
    folder.write("list.txt", "the person's")
    folder.record(PERSON)
    folder.end()
    changes = folder.history.changes(folder.session).files
    os.utime(folder / "list.txt", (5, 5))
    assert statuses_of(changes) == ["changed_since", "in_place"]
    folder.undo(changes[1:])
    assert statuses_of(changes) == ["in_place", "undone"]
    folder.undo()
    assert statuses_of(changes) == ["undone", "undone"]
