"""A limit on the size of files fails a write as a full disk does, and needs no right to mount one."""

import resource

import pytest

from tests.support.claude import do

pytestmark = pytest.mark.small_screen


def test_a_full_disk_ends_the_session_before_an_unrecorded_action(handrail, claude, notepad):
    typing = [do("type", text=letter) for letter in "abcdefghijklmnopqrstuvwxyz"]

    def once_nearly_full():
        room = (handrail.home / "journal" / "journal.sqlite-wal").stat().st_size + 120_000
        resource.prlimit(handrail.process.pid, resource.RLIMIT_FSIZE, (room, room))
        return notepad.at("line")

    claude.will([do("left_click", once_nearly_full), *typing])
    handrail.run()
    handrail.exits(1)
    assert "Check that the disk has room" in handrail.output
    intended = "".join(intent["input"].get("text", "") for intent in handrail.events("intent"))
    assert 0 < len(intended) < len(typing) and notepad["line"] == intended
    assert handrail.call("sessions", "verify", "last").returncode == 0
