"""“Connect an agent”, on config files in a temporary home."""

import json

import pytest
from PySide6.QtWidgets import QApplication

from app.connect.clients import CLIENTS
from app.gui.connect.dialog import ConnectDialog
from tests.support.widgets import button, click, named, words


@pytest.fixture
def settings():
    path = CLIENTS["gemini"].file()
    path.parent.mkdir()
    path.write_text('{"theme": "dark"}')
    return path


@pytest.fixture
def open_for(show):
    def open_for(client):
        dialog = show(ConnectDialog())
        named(dialog, "Agent").setCurrentText(client)
        return dialog

    return open_for


def test_one_click_connects_and_another_disconnects(open_for, settings):
    dialog = open_for("Gemini CLI")
    assert "Not connected" in words(dialog) and '+     "BeforeTool": [' in words(dialog)
    click(dialog, "Connect")
    assert list(json.loads(settings.read_text())) == ["theme", "mcpServers", "hooks"]
    assert "Connected" in words(dialog) and "Restart Gemini CLI" in words(dialog)
    assert not button(dialog, "Update").isEnabled()
    click(dialog, "Disconnect")
    assert settings.read_text() == '{"theme": "dark"}' and "Disconnected" in words(dialog)


def test_the_boxes_change_the_config_and_show_it_later(open_for, settings):
    dialog = open_for("Gemini CLI")
    click(dialog, "Connect")
    button(dialog, "A stop also halts its own tools").click()
    button(dialog, "On a virtual desktop, with the programs in Settings").click()
    click(dialog, "Update")
    saved = json.loads(settings.read_text())
    assert "hooks" not in saved and saved["mcpServers"]["handrail"]["args"][-3:] == [
        "--desktop",
        "virtual",
        "--sandbox",
    ]
    later = open_for("Gemini CLI")
    assert not button(later, "Update").isEnabled() and not button(later, "A stop also halts its own tools").isChecked()


def test_a_file_that_changed_since_it_was_shown_needs_a_second_click(open_for, settings):
    dialog = open_for("Gemini CLI")
    settings.write_text('{"theme": "light"}')
    click(dialog, "Connect")
    assert "has changed" in words(dialog) and settings.read_text() == '{"theme": "light"}'
    click(dialog, "Connect")
    assert json.loads(settings.read_text())["theme"] == "light" and "has changed" not in words(dialog)


def test_a_broken_file_is_named_and_the_config_can_still_be_copied(open_for, settings):
    settings.write_text("{")
    dialog = open_for("Gemini CLI")
    assert f"{settings} cannot be used" in words(dialog)
    click(dialog, "Copy")
    assert json.loads(QApplication.clipboard().text())["mcpServers"]["handrail"]["trust"]


def test_any_config_can_be_copied_by_hand(open_for):
    dialog = open_for("Codex")
    button(dialog, "Copy the config by hand").click()
    click(dialog, "Copy")
    assert QApplication.clipboard().text().startswith("[mcp_servers.handrail]")
    click(open_for("Another agent"), "Copy")
    assert json.loads(QApplication.clipboard().text())["mcpServers"]["handrail"]["args"][0] == "mcp"
