"""Seeded random operations on files are undone and redone exactly, also by a process that is killed."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import sys

import pytest

from safety.changes.history import FileHistory
from tests.support.protected_folder import AGENT, ProtectedFolder, trash_into

NAMES = ["a", "A", "b", "c.txt", "März", os.fsdecode(b"\xff")]


def operate(chance, root):
    """One operation on random paths. Returns them, or fewer where it does not apply."""
    one, other = (root.joinpath(*chance.choices(NAMES, k=chance.choice([1, 1, 2, 3]))) for _ in range(2))
    existing = [os.path.join(parent, name) for parent, *names in os.walk(root) for name in sum(names, [])]  # noqa: PTH118, RUF017
    if existing and chance.random() < 0.7:
        one = root / chance.choice(sorted(existing))
    if any(parent.is_symlink() for path in (one, other) for parent in path.parents):
        return []
    is_link = one.is_symlink()
    with contextlib.suppress(OSError):
        match chance.choice(["write", "write", "append", "folder", "move", "move", "delete", "mode", "link", "time"]):
            case "write" if not is_link:
                one.parent.mkdir(parents=True, exist_ok=True)
                one.write_bytes(chance.choice([b"", b"same", chance.randbytes(20)]))
            case "append" if not is_link:
                with one.open("ab") as file:
                    file.write(b"more")
            case "folder":
                other.mkdir(parents=True)
            case "move":
                one.rename(other)
            case "delete":
                shutil.rmtree(one) if one.is_dir() and not is_link else one.unlink()
            case "mode" if not is_link:
                one.chmod(chance.choice([0o700, 0o750, 0o755]))
            case "link":
                other.symlink_to(chance.choice(["a", "../trash", "nowhere"]))
            case "time" if not is_link:
                os.utime(one, (1e9, 1e9 + chance.randrange(1000)))
    return [one, other]


@contextlib.contextmanager
def changed_at_random(home, seed):
    """Yields the folder, and its tree before and after."""
    chance = random.Random(seed)
    with contextlib.closing(ProtectedFolder(home)) as folder:
        for _ in range(30):
            operate(chance, folder.path)
        before = folder.tree()
        folder.begin()
        for _ in range(30):
            paths = operate(chance, folder.path)
            if paths and chance.random() < 0.7:
                folder.record(AGENT, *paths)
        folder.end()
        yield folder, before, folder.tree()


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.long)], ids=str)
def test_undo_and_redo_give_the_same_trees(tmp_path, seeds):
    for seed in seeds:
        (home := tmp_path / str(seed)).mkdir()
        with changed_at_random(home, seed) as (folder, before, after):
            assert before != after
            for replay, expected in [(folder.undo, before)] * 2 + [(folder.redo, after)] * 2 + [(folder.undo, before)]:
                assert (seed, replay(), folder.tree()) == (seed, {}, expected)


def undo_in_a_process(home, folder, changes_before_the_kill):
    """It is killed just before that change to the disk. Returns whether it was."""
    if not (child := os.fork()):
        changes = itertools.count()

        def kill_at_the_moment(event, arguments):
            is_change = event in (
                "os.rename",
                "os.remove",
                "os.rmdir",
                "os.mkdir",
                "os.chmod",
                "os.utime",
                "os.symlink",
            )
            if is_change and next(changes) == changes_before_the_kill:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            history = FileHistory(home / "undo", trash_into(folder.trash))
            sys.addaudithook(kill_at_the_moment)
            history.undo(folder.session)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_an_undo_that_is_killed_at_any_of_fifty_moments_can_be_run_again(tmp_path):
    kills = 0
    for seed in range(200):
        if kills == 50:
            break
        (home := tmp_path / str(seed)).mkdir()
        with changed_at_random(home, seed) as (folder, before, after):
            kills += undo_in_a_process(home, folder, random.Random(seed).randrange(30))
            assert (seed, folder.undo(), folder.tree()) == (seed, {}, before)
            assert (seed, folder.redo(), folder.tree()) == (seed, {}, after)
    assert kills == 50
