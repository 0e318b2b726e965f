"""The status bar and the tray icon."""

import itertools

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QLabel, QPushButton

from app.gui.overlay.status_bar import StatusBar
from app.gui.questions.approval import ApprovalDialog
from app.gui.tray import Tray
from safety.approval.grants import CountedGrant
from safety.approval.questions import Approval
from safety.geometry import Monitor, Point, Rect
from safety.journal.records import Event, timestamp
from safety.session.file_protection import FileStatus
from safety.session.state import PauseCause, State
from safety.session.ui import Status
from tests.support.session_config import config
from tests.support.widgets import DISGUISE, button, click, words


@pytest.fixture
def bar(show):
    return show(StatusBar(config()))


@pytest.mark.parametrize(
    ("status", "shown"),
    [
        (Status(State.PAUSED, pause_cause=PauseCause.PERSON, countdown=2), "Paused, resuming in 2 s"),
        (Status(State.PAUSED, pause_cause=PauseCause.HOLDING), "held down"),
        (Status(State.RUNNING, doing="Rate limit. Trying again", countdown=3), "Trying again in 3 s"),
        (Status(State.RUNNING, files=FileStatus(None, 3, "/a/b")), "3 files changed"),
        (Status(State.PAUSED, pause_cause=PauseCause.ASKED, is_idle=True), "until you press Resume"),
        (Status(State.PAUSED, pause_cause=PauseCause.ASKED, cost_usd=None), "0 steps  ·  0 s\n"),
    ],
)
def test_the_bar_says_what_is_going_on(status, shown, bar):
    bar.show_status(status)
    assert shown in words(bar)


def test_no_words_lie_under_a_button(bar):
    bar.show_status(Status(State.AWAITING_APPROVAL, files=FileStatus(None, 2, "/a/b")))
    parts = [one for one in bar.findChildren(QLabel) + bar.findChildren(QPushButton) if one.isVisible()]
    assert "2 files changed" in words(bar)
    assert not [pair for pair in itertools.combinations(parts, 2) if pair[0].geometry().intersects(pair[1].geometry())]


@pytest.mark.parametrize("is_idle", [False, True], ids=["working", "resting while the person works"])
def test_the_bar_is_one_short_row_and_the_rest_is_a_click_away(is_idle, bar):
    bar.show_status(Status(State.PAUSED, pause_cause=PauseCause.PERSON, countdown=2))
    state = State.PAUSED if is_idle else State.RUNNING
    bar.show_status(Status(state, steps=12, seconds=75, cost_usd=0.31, is_idle=is_idle))
    size = bar.size()
    assert words(bar) == ("Resting" if is_idle else "Working")
    assert size.height() < button(bar, "Stop").height() + 10 and size.width() < 6 * button(bar, "Pause").width()
    click(bar, "More")
    assert "12 steps  ·  1 min 15 s  ·  $0.31" in words(bar)
    click(bar, "Less")
    assert bar.size() == size


@pytest.mark.parametrize("in_the_way", [[], [Rect(0, 0, 4000, 200)]], ids=["at the top", "at the bottom"])
def test_pause_and_stop_stay_in_place_as_the_bar_grows(in_the_way, bar, qtbot):
    def places():
        qtbot.wait(1)  # for the layout
        return [button(bar, name).mapToGlobal(QPoint()) for name in ("Pause", "Stop")]

    bar.show_status(Status(State.RUNNING))
    assert bar.move_off(in_the_way) == bool(in_the_way)
    before = places()
    height = bar.height()
    bar.show_status(Status(State.PAUSED, pause_cause=PauseCause.PERSON, countdown=2))
    assert places() == before and bar.height() > height
    click(bar, "More")
    assert places() == before


def test_its_buttons_follow_the_state(bar, qtbot):
    with qtbot.waitSignal(bar.pause_pressed):
        click(bar, "Pause")
    bar.show_status(Status(State.PAUSED, pause_cause=PauseCause.ASKED))
    with qtbot.waitSignals([bar.resume_pressed, bar.stop_pressed]):
        qtbot.wait(450)  # sooner, it would be the first click again
        click(bar, "Resume")
        click(bar, "Stop")


def test_it_unfolds_into_the_log_where_text_stays_text(bar):
    step = {"step": 1, "action": "left_click", "input": {}, "sentence": DISGUISE, "points": [], "image": None}
    bar.add_event(Event(1, timestamp(), "remark", {"text": "<i>I will click.</i>"}))
    bar.add_event(Event(2, timestamp(), "intent", step))
    assert "I will click" not in words(bar)
    click(bar, "More")
    assert "<i>I will click.</i>" in words(bar) and "In progress" in words(bar)
    bar.add_event(Event(3, timestamp(), "outcome", step | {"status": "refused", "result": "Not done. It moved."}))
    assert '<b>Cancel</b> "$(id)"\\n\\u202eredro. Not done: It moved.' in words(bar)


def test_it_moves_only_for_what_is_under_it(bar):
    under = bar.geometry().center()
    assert not bar.move_off([Rect(30, 30, 1, 1)])
    assert bar.move_off([Rect(under.x(), under.y(), 1, 1)]) and not bar.geometry().contains(under)


def test_the_tray_icons_differ_in_shape_and_not_only_in_colour():
    tray = Tray()
    shapes = []
    for state in State:
        tray.show_status(Status(state))
        grey = tray.icon().pixmap(22, 22).toImage().convertToFormat(QImage.Format.Format_Grayscale8)
        shapes.append({(x, y) for x in range(22) for y in range(22) if grey.pixelColor(x, y).value() > 200})
    assert all(len(one ^ other) > 20 for index, one in enumerate(shapes) for other in shapes[:index])


def test_the_tray_menu_offers_what_the_state_allows():
    tray = Tray()

    def offered(status):
        tray.show_status(status)
        return [item.text() for item in tray.contextMenu().actions() if item.isEnabled() and item.text()]

    assert offered(Status()) == ["Open Handrail", "Quit"]
    assert offered(Status(State.RUNNING)) == ["Stop", "Pause", "Show log", "Quit"]
    assert offered(Status(State.PAUSED, pause_cause=PauseCause.ASKED)) == ["Stop", "Resume", "Show log", "Quit"]


def test_what_is_allowed_ahead_is_counted_and_can_be_revoked(bar, qtbot):
    bar.show_status(Status(State.RUNNING))
    height = bar.height()
    bar.show_status(Status(State.RUNNING, counted_grants=(CountedGrant("q1", 'the button "Send" in Mail', 39),)))
    assert 'Allowed 39 more: the button "Send" in Mail' in words(bar) and bar.height() > height
    with qtbot.waitSignal(bar.revoke_pressed) as revoked:
        click(bar, "Revoke")
    bar.show_status(Status(State.RUNNING))
    assert revoked.args == ["q1"] and "Allowed" not in words(bar) and bar.height() == height


@pytest.mark.parametrize("cause", PauseCause)
def test_each_pause_says_why(cause, bar):
    before = words(bar)
    bar.show_status(Status(State.PAUSED, pause_cause=cause, steps=1))
    assert words(bar) != before


def test_a_click_on_pause_counts_once_whether_or_not_a_menu_swallows_it(bar):
    heard = []
    bar.pause_pressed.connect(lambda: heard.append("pause"))
    bar.resume_pressed.connect(lambda: heard.append("resume"))
    pause = button(bar, "Pause")
    bar.pressed_at(Point(*pause.mapToGlobal(pause.rect().center()).toTuple()))
    bar.show_status(Status(State.PAUSED, pause_cause=PauseCause.ASKED))
    click(bar, "Resume")
    assert heard == ["pause"]


def test_the_bar_does_not_rise_over_a_menu_that_the_person_may_have_opened(bar, monkeypatch):
    raised = []
    monkeypatch.setattr(bar, "raise_", lambda: raised.append(True))
    bar.show_status(Status(State.PAUSED, pause_cause=PauseCause.PERSON))
    bar.show_status(Status(State.RUNNING))
    assert not raised
    click_of_agent = {"step": 1, "action": "left_click", "input": {}, "sentence": "Click", "points": [], "image": None}
    bar.add_event(Event(1, timestamp(), "intent", click_of_agent))
    assert raised


def test_a_click_on_the_tray_menu_is_no_click_on_the_bar_under_it(show, qtbot):
    tray = Tray()
    bar = show(StatusBar(config()))
    stop = button(bar, "Stop")
    place = stop.mapToGlobal(stop.rect().center())
    menu = tray.contextMenu()
    menu.show()
    menu.move(place - menu.rect().center())
    with qtbot.assertNotEmitted(bar.stop_pressed):
        bar.pressed_at(Point(place.x(), place.y()))
        menu.hide()
        bar.pressed_at(Point(place.x(), place.y()))


def test_the_bar_keeps_off_a_dialog_that_is_moved_under_it(bar, show, qtbot):
    dialog = QDialog()
    dialog.resize(120, 80)
    bar.make_way_for(show(dialog))
    dialog.move(bar.geometry().center())
    qtbot.waitUntil(lambda: not bar.geometry().intersects(dialog.frameGeometry()))


@pytest.mark.parametrize("size", [(800, 600), (683, 384)])
def test_on_a_small_screen_the_bar_is_one_row_beside_a_question_and_unfolds_again_afterwards(size, show, qtbot):
    screen = Rect(0, 0, *size)
    bar = show(StatusBar(config(monitor=Monitor(1, "Small", screen))))
    click(bar, "More")
    unfolded = bar.size()
    long = "A line\n" * 20
    dialog = show(ApprovalDialog(Approval(long, "This sends.", 60, text=long, command=long, purpose=long), screen))
    bar.make_way_for(dialog)
    qtbot.waitUntil(lambda: not bar.geometry().intersects(dialog.frameGeometry()))
    assert button(bar, "Stop") and dialog.frameGeometry().bottom() < screen.bottom
    dialog.withdraw()
    assert bar.size() == unfolded
