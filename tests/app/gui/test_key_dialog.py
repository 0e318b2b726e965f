import pytest
from PySide6.QtWidgets import QLineEdit

from app.config.api_keys import ApiKeys
from app.gui.key_dialog.dialog import KeyDialog
from app.session.request import SessionRequest
from tests.support.claude import DUMMY_KEY
from tests.support.widgets import click, named, retype, words

pytestmark = pytest.mark.usefixtures("ready_fork_server")


@pytest.fixture
def keys():
    return ApiKeys(None)


@pytest.fixture
def dialog(show, qtbot, bridge, keys, claude):
    dialog = show(KeyDialog(bridge, keys, SessionRequest("", base_url=claude.url)))
    qtbot.waitUntil(lambda: "no keyring" in words(dialog) and "8 hours" in words(dialog))
    return dialog


@pytest.mark.parametrize(("key", "problem"), [("two words", "not an API key"), ("wrong-dummy", "was not accepted")])
def test_a_bad_key_is_neither_kept_nor_shown(key, problem, dialog, qtbot, keys, claude):
    retype(named(dialog, "API key"), key)
    click(dialog, "Test and save")
    qtbot.waitUntil(lambda: problem in words(dialog), timeout=30_000)
    assert key not in words(dialog) and named(dialog, "API key").echoMode() == QLineEdit.EchoMode.Password
    assert keys.find(f"anthropic@127.0.0.1:{claude.server_port}") is None and dialog.take_key() is None


def test_a_pasted_key_is_trimmed_tested_and_kept(dialog, qtbot, keys, claude):
    field = named(dialog, "API key")
    retype(field, f"  {DUMMY_KEY} ")
    with qtbot.waitSignal(dialog.accepted, timeout=30_000):
        click(dialog, "Test and save")
    assert dialog.take_key() == keys.find(f"anthropic@127.0.0.1:{claude.server_port}") == DUMMY_KEY and not field.text()
