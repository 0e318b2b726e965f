"""What the window remembers and offers from day to day."""

import shlex

import pytest
from PySide6.QtCore import Qt, QTranslator
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from app.config import autostart, paths
from app.config.settings import GROUPS, INFO, Settings
from app.config.settings_file import load_settings
from app.gui import alerts
from app.gui.connect.dialog import ConnectDialog
from app.gui.main_window.window import MainWindow
from app.gui.settings_window.window import SettingsWindow
from safety.session.state import Ending, PauseCause, State
from safety.session.ui import Status
from tests.support.past_sessions import recording
from tests.support.widgets import button, click, named, words


def offered(window, name):
    menu = button(window, name).menu()
    menu.aboutToShow.emit()
    return menu.actions()


def test_the_welcome_comes_until_it_is_skipped_and_not_to_those_who_have_used_handrail(show, handrail_home):
    def opened():
        window = show(MainWindow())
        window.welcome_if_due()
        return window

    assert "Welcome to Handrail" in words(opened())
    with recording("Drill", Ending.stopped("corner")):
        pass
    click(opened(), "Skip all this")
    assert named(opened(), "Task")
    paths.window_file().unlink()
    assert named(opened(), "Task")


def test_saved_tasks_the_size_and_the_model_outlast_the_window(show):
    task = 'Pay "R&D", @once\n日本 = [1]'
    first = show(MainWindow())
    named(first, "Task").setPlainText(task)
    click(first, "Save task")
    named(first, "Model").setCurrentText("Claude Opus 5.6")
    first.resize(770, 590)
    size = first.size()
    first.close()

    second = show(MainWindow())
    assert second.size() == size and named(second, "Model").currentText() == "Claude Opus 5.6"
    (saved,) = offered(second, "Saved")
    saved.trigger()
    assert "R&&D" in saved.text() and named(second, "Task").toPlainText() == task
    click(second, "Remove from saved")
    assert not offered(show(MainWindow()), "Saved")[0].isEnabled()
    paths.settings_file().write_text('provider = "openai"')
    assert named(show(MainWindow()), "Provider").currentText() == "OpenAI"


def test_a_damaged_memory_is_passed_over(show):
    paths.window_file().parent.mkdir()
    paths.window_file().write_bytes(b'[General]\nchoices="{\\"monitor\\": []}"\nsaved_tasks=5\ngeometry=\xff{')
    window = show(MainWindow())
    offered(window, "Examples")[0].trigger()
    assert button(window, "Start session").isEnabled()


def test_the_hotkey_is_recorded_and_the_start_at_login_is_set(show, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    window = show(SettingsWindow())
    named(window, "Sections").setCurrentRow(GROUPS.index(INFO["hotkey"].group))
    recorder = button(window, "Record")
    recorder.click()
    QTest.keyClick(recorder, Qt.Key.Key_S, Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier)
    assert named(window, "Stop hotkey").text() == "ctrl+alt+s"
    recorder.click()
    QTest.keyClick(recorder, Qt.Key.Key_Escape)
    named(window, "Sections").setCurrentRow(GROUPS.index(INFO["sound"].group))
    for box in ("Start Handrail in the tray when I log in", "Play the system's alert sound"):
        button(window, box).click()
    click(window, "Save")
    assert (load_settings().hotkey, load_settings().sound) == ("ctrl+alt+s", True)
    line = (tmp_path / ".config/autostart/handrail.desktop").read_text().partition("\nExec=")[2]
    assert shlex.split(line)[-2:] == [str(paths.program()), "--tray"]
    autostart.turn(on=False)
    assert not autostart.is_on()


def test_alerts_come_for_an_unanswered_question_and_an_end_that_the_person_did_not_make(qtbot, monkeypatch):
    class Tray:
        def showMessage(self, _title, words, *_):
            heard.append(words)

    heard = []
    monkeypatch.setattr(alerts, "UNANSWERED_MS", 1)
    monkeypatch.setattr(QApplication, "beep", lambda: heard.append("beep"))
    loud = alerts.Alerts(Tray(), Settings(sound=True))
    for _ in range(2):
        loud.on_status(Status(State.AWAITING_APPROVAL, pause_cause=PauseCause.APPROVAL))
    qtbot.waitUntil(lambda: heard == ["beep", "The agent is waiting for you."])
    loud.on_ended(Ending.stopped("hotkey"))
    alerts.Alerts(Tray(), Settings(notifications=False)).on_ended(Ending("finished", None, "Private"))
    loud.on_ended(Ending("finished", None, "Private"))
    assert heard[2:] == ["beep", "The session has ended: Finished."]


def whole_main_window():
    with recording("Task", Ending("finished", None, "Done")) as past:
        past.act("Click in Mousepad", status="done")
    window = MainWindow()
    window.show_ended(past.id, Ending("finished", None, "Done"), can_follow_up=True)
    window.open_welcome()
    window._open_history()
    return window


@pytest.mark.parametrize("make", [whole_main_window, SettingsWindow, ConnectDialog])
def test_every_control_has_a_name_and_the_window_fits_a_small_screen(make, show):
    def name_of(part):
        own = part.accessibleName() or (isinstance(part, QAbstractButton) and part.text())
        return (
            own
            or (part.parent().focusProxy() is part and name_of(part.parent()))
            or (part.focusProxy() and name_of(part.focusProxy()))
        )

    window = show(make())
    controls = [
        part
        for part in window.findChildren(QWidget)
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus and part.window() is window
    ]
    assert len(controls) > 3 and [part for part in controls if not name_of(part)] == []
    least = window.minimumSizeHint()
    assert least.width() <= 1350 and least.height() <= 690


def test_the_windows_words_go_through_translation(show, qapp):
    class Shouting(QTranslator):
        def translate(self, context, words, *_):
            return f"«{words}»" if context == "Handrail" else words

    qapp.installTranslator(translator := Shouting())
    try:
        window = show(MainWindow())
        assert "«What should the agent do?»" in words(window)
        assert all(one.text().startswith("«") for one in window.findChildren(QAbstractButton) if one.isVisible())
    finally:
        qapp.removeTranslator(translator)
