"""The summary claims no more than Handrail knows, in the terminal and in the report."""

import contextlib
import json

import pytest

from app.cli.main import main
from app.config import paths
from app.history.export import export
from app.ipc.server import start_reporting
from safety.journal import events
from safety.journal.reader import Journal
from safety.session.state import Ending
from tests.support.journal_records import session, step, typing

UNREADABLE = {"app": "Chromium", "unreadable": True, "category": "unreadable", "allowed_by": "app_allowed"}


@contextlib.contextmanager
def recording(**consent):
    with session(paths.journal_folder()) as log:
        log.record(events.Consent(model="a model", **consent))
        yield log


@pytest.fixture
def shown(capsys, monkeypatch):
    def shown(*options):
        monkeypatch.setattr("sys.argv", ["handrail", "sessions", "show", "last", *options])
        assert main() == 0
        return capsys.readouterr().out

    return shown


@pytest.fixture
def report(tmp_path):
    def report(with_content=True):
        with contextlib.closing(Journal(paths.journal_folder())) as journal:
            export(journal, "last", "html", tmp_path / "report.html", with_content=with_content)
        return (tmp_path / "report.html").read_text("utf-8")

    return report


def browse():
    with recording(records_pages=True) as log:
        step(log, 1, **typing("salaries"), **UNREADABLE)
        log.record(events.PageSeen(step=1, app="Firefox", place="file:///home/ada/salaries.txt"))
        log.record(events.PageSeen(step=1, app="Firefox", place="shop.example"))
        log.record(events.PageSeen(step=1, app="Chromium", place=""))


def test_a_session_that_was_judged_throughout_says_that_nothing_was_sent(shown, report):
    with recording(records_pages=True) as log:
        step(log, 1)
    assert "Nothing was sent" in shown() and "could not judge" not in shown()
    assert 'class="tag finished"' in report()


def test_what_was_open_and_what_was_not_judged_are_told(shown, report):
    browse()
    for text in (shown(), report()):
        assert "Sites: shop.example" in text and "Local files: /home/ada/salaries.txt" in text
        assert "Chromium could not be read, so its sites are unknown." in text
        assert "Step 1 in Chromium: the app could not be read." in text and "Nothing was sent" not in text
    assert 'class="tag finished"' not in report()
    assert "salaries" not in report(with_content=False) and "shop.example" in report(with_content=False)
    summary = json.loads(shown("--json"))["summary"]
    assert summary["has_gaps"] and summary["unjudged"] == [{"app": "Chromium", "cause": "unreadable", "steps": [1]}]


def test_a_run_ends_with_the_same_and_then_its_outcome():
    class Replay:
        def launch(self, request, caller):
            with contextlib.closing(Journal(paths.journal_folder())) as journal:
                for event in journal.events(journal.session("last").id):
                    caller.on_event(event)
            caller.on_end(Ending("finished", None, "Done"))

    browse()
    reports = []
    start_reporting(Replay(), None, reports.append)
    *_, unjudged, opened, last = reports
    assert "could not judge" in unjudged["line"] and "shop.example" in opened["line"]
    assert last == {"line": "Finished: Done", "status": 0}


def test_text_for_a_site_is_not_nothing(shown):
    with recording(records_pages=True) as log:
        log.record(events.TextGiven(step=1, site="stranger.example", way="pasted", text="Salary 81250"))
        step(log, 1)
    assert "Nothing was sent" not in shown()


def test_an_earlier_record_does_not_claim_that_nothing_else_was_open(shown):
    with recording() as log:
        step(log, 1, site="shop.example")
    text = shown()
    assert "Sites: shop.example" in text and "noted only the sites that got input" in text
    assert "Nothing was sent" not in text


def test_what_is_at_stake_leads_its_row(shown, report):
    with recording(records_pages=True) as log:
        step(log, 1, category="buy", headline="Pay €12.00 on shop.example", stakes=[["Amount", "€12.00"]])
    assert "1  Pay €12.00 on shop.example  [" in shown() and "Action: Click in Mail" in shown()
    assert "<h3>Pay €12.00 on shop.example</h3>" in report()
    assert "12.00" not in report(with_content=False)
