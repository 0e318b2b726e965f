"""Choosing a provider, its model and its key in the windows."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from app.config.api_keys import ApiKeys
from app.config.settings_file import load_settings
from app.gui.key_dialog.dialog import KeyDialog
from app.gui.main_window.start_page import StartPage
from app.gui.questions.approval import ApprovalDialog
from app.gui.settings_window.window import SettingsWindow
from app.session.request import SessionRequest
from safety.approval.questions import Approval
from tests.support.claude import DUMMY_KEY
from tests.support.gemini import Gemini
from tests.support.local_model import GRID_MODEL, PIXEL_MODEL, LocalModel
from tests.support.providers import SERVERS
from tests.support.session_config import config
from tests.support.widgets import DISGUISE, button, click, named, retype, words

pytestmark = pytest.mark.usefixtures("ready_fork_server")

URL_VARIABLES = {"anthropic": "ANTHROPIC_BASE_URL", "openai": "OPENAI_BASE_URL", "gemini": "GOOGLE_GEMINI_BASE_URL"}


@pytest.fixture
def file(handrail_home):
    return handrail_home / "settings.toml"


@pytest.fixture
def local(file):
    with LocalModel() as server:
        file.write_text(f"local_url = '{server.url}'\n")
        yield server


@pytest.fixture
def until(qtbot):
    return lambda window, text: qtbot.waitUntil(lambda: text in words(window), timeout=30_000)


def pick(window, name, text):
    box = named(window, name)
    assert box.findText(text) >= 0
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def test_the_start_page_offers_each_providers_models_and_asks_a_local_server_for_its_own(local, show, qtbot, until):
    page = show(StartPage(ApiKeys()))
    page.apply_settings(load_settings())
    pick(page, "Provider", "Gemini")
    assert page.request().options == {"provider": "gemini", "model": "gemini-3.8-flash"}
    pick(page, "Provider", "Local server")
    qtbot.waitUntil(lambda: named(page, "Model").count() == 2)
    assert page.request().options == {"provider": "local"}
    pick(page, "Model", PIXEL_MODEL)
    local.stop()
    pick(page, "Provider", "Local server")
    until(page, "Start the model server")
    assert page.request().options == {"provider": "local", "model": PIXEL_MODEL}
    page.fill_in(SessionRequest("Again", options={"provider": "openai", "model": "mine"}))
    assert page.request().options == {"provider": "openai", "model": "mine"} and "server" not in words(page)


@pytest.mark.parametrize("provider", URL_VARIABLES)
def test_a_connection_is_tested_with_that_providers_key(provider, file, show, until, monkeypatch):
    file.write_text(f"provider = '{provider}'")
    with SERVERS[provider]() as server:
        monkeypatch.setenv(URL_VARIABLES[provider], server.url)
        keys = ApiKeys({"HANDRAIL_LOCAL_API_KEY": DUMMY_KEY})
        keys.keep(provider, DUMMY_KEY)  # for the provider's own host
        window = show(SettingsWindow(keys=keys))
        click(window, "Test connection")
        until(window, "There is no key")
        keys.keep(f"{provider}@127.0.0.1:{server.server_port}", DUMMY_KEY)
        click(window, "Test connection")
        until(window, f"It offers {load_settings().model}.")


def test_a_local_model_is_chosen_from_the_servers_list_and_saved(local, show, until):
    window = show(SettingsWindow())
    pick(window, "Provider", "Local server")
    click(window, "Save")
    assert "must not be empty" in words(window)
    click(window, "Test connection")
    until(window, "It lists 2 models")
    pick(window, "Model", GRID_MODEL)
    pick(window, "Provider", "OpenAI")
    assert named(window, "Model").currentText() == "GPT-6.2 Sol"
    pick(window, "Provider", "Local server")
    click(window, "Save")
    assert (load_settings().provider, load_settings().model) == ("local", GRID_MODEL)


def test_the_window_lives_while_a_server_is_slow_and_shows_its_names_as_text(local, show, qtbot, until):
    asked = threading.Event()
    gate = threading.Event()
    local.listing = lambda: (asked.set(), gate.wait(30), {"data": [{"id": DISGUISE}]})[-1]
    window = show(SettingsWindow())
    pick(window, "Provider", "Local server")
    click(window, "Test connection")
    qtbot.waitUntil(asked.is_set)
    assert "Testing…" in words(window)
    gate.set()
    until(window, "<b>Cancel</b>")
    assert "\u202e" not in words(window) + named(window, "Model").itemText(0)
    retype(named(window, "Address of the local server"), "nowhere")
    click(window, "Test connection")
    assert "must be a web address" in words(window) and "Connected" not in words(window)


def test_the_key_dialog_keeps_the_key_for_the_requests_provider_alone(show, qtbot, bridge):
    with Gemini() as server:
        keys = ApiKeys()
        request = SessionRequest("", options={"provider": "gemini"}, base_url=server.url)
        dialog = show(KeyDialog(bridge, keys, request))
        qtbot.waitUntil(lambda: "no keyring" in words(dialog))
        assert dialog.windowTitle() == "Gemini API key" and f"sent to 127.0.0.1:{server.server_port}" in words(dialog)
        retype(dialog.findChild(QLineEdit), DUMMY_KEY)
        with qtbot.waitSignal(dialog.accepted, timeout=30_000):
            click(dialog, "Test and save")
    assert keys.find(f"gemini@127.0.0.1:{server.server_port}") == DUMMY_KEY
    assert not keys.find("gemini") and not keys.find("anthropic")


def test_with_bad_settings_the_key_dialog_sends_nothing(file, show, bridge):
    file.write_text("provider = 'llama'")
    dialog = show(KeyDialog(bridge, ApiKeys(), SessionRequest("")))
    assert "provider in" in words(dialog) and not button(dialog, "Test and save").isEnabled()


def test_a_safety_checks_words_are_shown_as_text(show, qtbot):
    approval = Approval("Click", "Confirm this.", 60, provider_says=DISGUISE, then=("Press Enter",))
    dialog = show(ApprovalDialog(approval, config().monitor.rect))
    assert "<b>Cancel</b>" in words(dialog) and "Press Enter" in words(dialog) and "\u202e" not in words(dialog)
    with qtbot.waitSignal(dialog.answered) as answered:
        qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert not answered.args[0].is_yes
