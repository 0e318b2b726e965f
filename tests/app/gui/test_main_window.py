import pytest
from PySide6.QtCore import Qt

from app.gui.main_window.monitor_picker import MonitorPicker
from app.gui.main_window.window import MainWindow
from safety.session.state import Ending
from tests.support.past_sessions import recording
from tests.support.widgets import DISGUISE, button, click, named, retype, words


def past_session(task, ending):
    """Without an ending, it dies in the middle of its one step."""
    with recording(task, ending) as past:
        past.act("Click in Mousepad", status="done" if ending else None)
    return past.id


def choose(window, qtbot, row):
    sessions = named(window, "Past sessions")
    place = sessions.visualItemRect(sessions.item(row)).center()
    qtbot.mouseClick(sessions.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_a_session_needs_a_task_and_takes_the_chosen_model_and_monitor(screen, show, qtbot, monkeypatch):
    screen.split_into_monitors(800, 800)
    monkeypatch.setenv("DISPLAY", screen.name)
    window = show(MainWindow())
    assert not button(window, "Start session").isEnabled()
    retype(named(window, "Task"), "Sort the rows")
    named(window, "Model").setCurrentText("Claude Opus 5.6")
    click(window.findChild(MonitorPicker), "Monitor 2")
    with qtbot.waitSignal(window.start_requested) as asked:
        click(window, "Start session")
    (request,) = asked.args
    assert (request.task, request.monitor, request.options) == (
        "Sort the rows",
        2,
        {"provider": "anthropic", "model": "claude-opus-5-6"},
    )


def test_past_sessions_open_in_the_log_even_where_no_session_could_run(show, qtbot):
    past_session(DISGUISE, Ending("finished", None, "<h1>All sorted</h1>"))
    past_session("Cut off", None)
    window = show(MainWindow())
    assert "There is no screen" in words(window)
    choose(window, qtbot, 1)
    assert "<h1>All sorted</h1>" in words(window) and "\u202e" not in words(window)
    named(window, "Review").setCurrentIndex(1)
    assert "Click in Mousepad. Done" in words(window) and "\u202e" not in words(window)
    choose(window, qtbot, 0)
    assert "Handrail was ended during this session" in words(window)
    named(window, "Review").setCurrentIndex(1)
    assert "Click in Mousepad. May have happened" in words(window)


@pytest.mark.parametrize(
    ("ending", "offer"),
    [(Ending.stopped("corner"), "Continue…"), (Ending("limit", "max_steps", "The limit was reached."), "Extend…")],
)
def test_it_says_what_ended_a_session_and_offers_to_go_on(ending, offer, show, qtbot):
    window = show(MainWindow())
    window.show_ended(past_session("Task", ending), ending, can_follow_up=True)
    assert ending.message in words(window)
    with qtbot.waitSignal(window.follow_up_requested):
        click(window, offer)
