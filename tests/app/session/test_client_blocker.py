import pytest

from app.session.client_blocker import ClientBlocker
from safety.errors import HandrailError
from safety.session.state import Ending


@pytest.mark.parametrize(
    ("ending", "was_idle", "has_screen", "stays_blocked"),
    [
        (Ending("finished", None, ""), False, True, False),
        (Ending("declined", None, ""), False, True, True),
        (Ending.stopped("hotkey"), True, True, True),
        (Ending.stopped("screen_lock"), False, True, True),
        (Ending.stopped("screen_lock"), True, True, False),
        (Ending("limit", "max_steps", ""), False, True, False),
        (Ending("limit", "max_steps", ""), False, False, True),
    ],
)
def test_which_endings_block_clients(tmp_path, ending, was_idle, has_screen, stays_blocked):
    blocker = ClientBlocker(tmp_path if has_screen else None)
    blocker.admit()
    blocker.after_session(ending, was_client_session=True, was_idle=was_idle)
    assert blocker.is_blocked is stays_blocked


@pytest.mark.parametrize(
    ("ending", "stays_blocked"),
    [
        (Ending("failed", "error", ""), False),
        (Ending.stopped("watchdog"), False),
        (Ending.stopped("screen_lock"), False),
        (Ending.stopped("hotkey"), True),
        (Ending("declined", None, ""), True),
    ],
)
def test_before_the_consent_only_the_person_blocks_clients(tmp_path, ending, stays_blocked):
    blocker = ClientBlocker(tmp_path)
    blocker.admit()
    blocker.after_session(ending, was_client_session=True, has_started=False)
    assert blocker.is_blocked is stays_blocked


def test_agents_may_ask_again_after_the_folder_could_not_be_written(tmp_path):
    blocker = ClientBlocker(tmp_path / "run")
    with pytest.raises(HandrailError, match="cannot write"):
        blocker.admit()
    (tmp_path / "run").mkdir()
    blocker.admit()
    assert blocker.is_blocked


def test_a_kill_during_a_session_leaves_clients_blocked(tmp_path):
    ClientBlocker(tmp_path).admit()
    with pytest.raises(HandrailError, match="only they can"):
        ClientBlocker(tmp_path).admit()
