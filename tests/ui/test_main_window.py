import contextlib
import io

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from app import paths, theme
from app.log_view.thumbnails import thumbnail
from app.main_window.monitor_picker import MonitorPicker
from app.main_window.window import MainWindow
from safety.geometry import Size
from safety.journal.writer import SessionLog
from safety.limits import Usage
from safety.session import Ending
from safety.view.picture import Picture
from tests.support.widgets import DISGUISE, button, click, named, retype, words


def past_session(task, ending):
    """Returns its id and the name of its picture. Without an ending, it dies in the middle of its one step."""
    output = io.BytesIO()
    Image.new("RGB", (1280, 720)).save(output, "JPEG")
    with contextlib.closing(SessionLog(paths.journal_folder(), task, [], lambda _: None)) as log:
        image = log.store(Picture(output.getvalue(), Size(1280, 720)))
        step = {"step": 1, "sentence": "Click in Mousepad", "points": [[640, 360]], "image": image}
        log.record("intent", **step)
        if ending:
            log.record("outcome", **step, status="done", result="OK")
            log.finish(ending, Usage())
    return log.id, image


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
    click(window.findChild(MonitorPicker), "2:  800 × 900")
    with qtbot.waitSignal(window.start_requested) as asked:
        click(window, "Start session")
    (request,) = asked.args
    assert (request.task, request.monitor, request.options) == ("Sort the rows", 2, {"model": "claude-opus-5-6"})


def test_past_sessions_open_in_the_log_even_where_no_session_could_run(show, qtbot):
    past_session(DISGUISE, Ending("finished", None, "<h1>All sorted</h1>"))
    past_session("Cut off", None)
    window = show(MainWindow())
    assert "There is no screen" in words(window)
    choose(window, qtbot, 1)
    assert "<h1>All sorted</h1>" in words(window) and "Click in Mousepad. Done" in words(window)
    assert "\u202e" not in words(window)
    choose(window, qtbot, 0)
    assert "Handrail was ended during this session" in words(window) and "May have happened" in words(window)


@pytest.mark.parametrize(
    ("ending", "offer"),
    [(Ending.stopped("corner"), "Continue…"), (Ending("limit", "max_steps", "The limit was reached."), "Extend…")],
)
def test_it_says_what_ended_a_session_and_offers_to_go_on(ending, offer, show, qtbot):
    window = show(MainWindow())
    window.show_ended(past_session("Task", ending)[0], ending, can_follow_up=True)
    assert ending.message in words(window)
    with qtbot.waitSignal(window.follow_up_requested):
        click(window, offer)


def test_a_thumbnail_marks_the_click_and_a_missing_file_gives_none():
    picture = thumbnail(past_session("Task", None)[1], [[640, 360]], 1).toImage()
    assert picture.pixelColor(64 + 6, 36) == QColor(theme.RUNNING) and picture.pixelColor(20, 36) == QColor("black")
    assert thumbnail("gone.jpg", [], 1) is None
