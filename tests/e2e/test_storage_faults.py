"""The commands on a real file system that is full or read-only. Mounting one needs root."""

import contextlib
import errno
import json
import subprocess

import pytest

from safety.errors import JournalError
from safety.journal.reader import Journal
from tests.support.journal_records import files_holding, picture, session, step, typing
from tests.support.mcp_client import McpClient
from tests.support.waiting import wait_for


@pytest.fixture
def disk(handrail):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", handrail.home]).returncode:
        pytest.skip("A file system cannot be mounted.")
    yield handrail.home
    subprocess.run(["umount", "--lazy", handrail.home], check=True)


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError) as raised:
        while True:
            filler.write(bytes(4096))
    assert raised.value.errno == errno.ENOSPC


def listed(handrail):
    return {one["id"]: one["outcome"] for one in handrail.json("sessions", "list")}


@pytest.mark.parametrize("has_reserve", [True, False])
def test_on_a_full_disk_sessions_can_be_listed_and_deleted(handrail, disk, has_reserve):
    """With the reserve, a long session with no image to give room. Without it, a short one with an image."""
    folder = disk / "journal"
    with session(folder) as kept:
        step(kept, 1, picture(1))
    with session(folder, "about xyzzy") as doomed:
        for number in range(1, 150 if has_reserve else 2):
            image = None if has_reserve else picture(2, padding=200_000)
            step(doomed, number, image, **typing(f"{number} xyzzy " * 200))
    if not has_reserve:
        (folder / "reserve").unlink()
    fill(disk)

    assert listed(handrail) == {kept.id: "finished", doomed.id: "finished"}
    assert json.loads(handrail.call("sessions", "show", doomed.id, "--json").stdout)["events"]
    fill(disk)
    deletion = handrail.call("sessions", "delete", doomed.id)
    assert deletion.returncode == 0, deletion.stderr
    assert listed(handrail) == {kept.id: "finished"}
    assert handrail.call("sessions", "verify", kept.id).returncode == 0

    (disk / "filler").unlink()
    with contextlib.closing(Journal(folder)) as journal:
        journal.apply_retention(keep_days=30, keep_gib=2)
    assert not files_holding(folder, "xyzzy") and (folder / "reserve").exists()


def test_the_session_that_met_the_full_disk_can_be_listed_and_deleted(handrail, disk):
    with session(disk / "journal", outcome=None) as log:
        for number in range(1, 30):
            step(log, number, picture(number))
        fill(disk)
        with pytest.raises(JournalError, match="disk has room"):
            step(log, 30, **typing("more " * 1000))
    fill(disk)
    assert listed(handrail) == {log.id: "interrupted"}
    deletion = handrail.call("sessions", "delete", "last")
    assert deletion.returncode == 0, deletion.stderr
    assert listed(handrail) == {}


def test_on_a_full_disk_old_images_are_still_removed(disk):
    with session(disk / "journal") as log:
        step(log, 1, picture(1))
    fill(disk)
    with contextlib.closing(Journal(disk / "journal")) as journal:
        journal.apply_retention(keep_days=0, keep_gib=2)
        assert journal.verify(log.id) is None and not list(disk.glob("journal/images/*"))


@pytest.mark.long
@pytest.mark.parametrize("fault", ["read-only", "used, then read-only", "a file"])
def test_a_home_that_cannot_be_written_is_named_in_one_line(handrail, disk, screen, fault):
    if fault == "used, then read-only":
        with session(disk / "journal"):
            (disk / "run").mkdir()
    if fault == "a file":
        (disk / "file").touch()
        handrail.env["HANDRAIL_HOME"] = str(disk / "file")
    else:
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)

    for command in ([], ["--tray"], ["run", "Anything"], ["practice"], ["sessions", "delete", "last"]):
        result = handrail.call(*command)
        assert result.returncode and result.stderr.count("\n") == 1 and str(disk) in result.stderr, (command, result)
    for command in (["stop"], ["status"], ["sessions", "list"], ["doctor"]):
        assert handrail.call(*command).stderr.count("\n") <= 1, command
    with contextlib.closing(McpClient([handrail.command, "mcp"], screen.env | handrail.env)) as agent:
        assert str(disk) in agent.is_refused("screenshot")


def test_started_from_a_menu_it_says_so_in_a_window(handrail, screen, human):
    (handrail.home / "run").touch()
    app = screen.start(handrail.command, env=handrail.env)
    screen.activate("Handrail cannot start")
    human.press("Return")
    assert wait_for(app.poll, "the exit") == 1
