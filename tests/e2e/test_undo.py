"""A task changes a protected folder, and the commands list it and take it back."""

import json

import pytest

from tests.support.claude import do
from tests.support.protected_folder import tree_of
from tests.support.waiting import wait_for

pytestmark = pytest.mark.small_screen


def test_what_a_killed_session_did_is_listed_undone_and_redone(handrail, claude, notepad, screen):
    (papers := screen.home / "Documents").mkdir()
    (papers / "notes.txt").write_text("only-copy")
    before = tree_of(papers)
    claude.will([do("left_click", notepad.at("button")), do("hold_key", text="shift", duration=100)])
    handrail.run()
    wait_for(screen.held_by_agent, "the key to go down")
    (papers / "notes.txt").write_text("overwritten")
    (papers / "new.txt").write_text("new")
    wait_for(lambda: "new.txt" in handrail.output and "notes.txt" in handrail.output, "the live log")
    handrail.process.kill()
    handrail.process.wait()
    after = tree_of(papers)

    rows = json.loads(handrail.call("sessions", "changes", "last", "--json").stdout)
    assert {row["path"]: (row["change"], row["by"], row["restorable"]) for row in rows} == {
        str(papers / "notes.txt"): ("modified", "agent", True),
        str(papers / "new.txt"): ("created", "agent", True),
    }
    assert handrail.call("sessions", "undo", "last", str(papers / "other.txt")).returncode == 2
    for command, tree in (("undo", before), ("redo", after)):
        assert (handrail.call("sessions", command, "last").returncode, tree_of(papers)) == (0, tree)
    assert [path.read_text() for path in screen.home.glob("**/Trash/files/*")] == ["new"]
    assert handrail.call("sessions", "delete", "last").returncode == 0
    assert not handrail.files_holding("only-copy")
