"""History, and the review of one session."""

import json
import sqlite3
import threading
from datetime import date

import pytest
from PySide6.QtCore import QDate, QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from agent.answers import NO_ANSWER
from app.config import paths
from app.gui.common import theme
from app.gui.main_window.window import MainWindow
from app.gui.overlay.status_bar import StatusBar
from app.gui.review.integrity_badge import IntegrityBadge
from app.gui.review.summary import SummaryPane
from app.gui.timeline import images
from app.gui.timeline.picture import EXPIRED, MISSING, PicturePane
from app.gui.timeline.text_pane import TEXT_EXPIRED, TextPane
from app.gui.timeline.view import Timeline
from app.history.user_journal import open_journal
from safety.journal import events
from safety.journal.images import image_path
from safety.journal.reader import Journal
from safety.session.state import Ending
from tests.support.journal_records import read_step
from tests.support.past_sessions import picture, recording
from tests.support.session_config import config
from tests.support.widgets import DISGUISE, button, click, named, retype, words

Key = Qt.Key
ALT = Qt.KeyboardModifier.AltModifier
BLANK = picture()
CHANGED = picture((800, 400, 960, 480), (96, 96, 160, 128))


@pytest.fixture
def mail():
    with recording("Answer the mail", Ending.stopped("hotkey")) as past:
        past.send(BLANK)
        past.log.record(events.Remark(text="<i>I will open it.</i>"))
        past.act("Open the letter", before=BLANK, after=CHANGED, role="link", name=DISGUISE, why="It is harmless.")
        past.act("Type", action="type", input={"text": "Dear Grace"}, points=[], before=CHANGED, after=CHANGED)
        past.log.record(events.Paused(cause="person"))
        past.log.record(events.Resumed())
        past.act("Click Delete", answer=False, category="delete")
        past.act("Click Send", answer=True, before=CHANGED, after=BLANK, entered=[["To", "<b>grace</b>"]])
    return past


@pytest.fixture
def opened(show, qtbot):
    def opened(tab=0):
        window = show(MainWindow())
        with qtbot.waitActive(window):
            window.activateWindow()
        named(window, "Past sessions").setCurrentRow(0)
        named(window, "Review").setCurrentIndex(tab)
        return window

    return opened


def press(key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)


def column(view, number=0):
    return [view.model().index(row, number).data() for row in range(view.model().rowCount())]


def facts(window):
    return named(window, "About this step").toPlainText()


def pictures(window):
    return [pane for pane in window.findChildren(PicturePane) if pane.isVisible()]


def dialog(window):
    (found,) = [one for one in window.findChildren(QDialog) if one.isVisible()]
    return found


def test_the_summary_is_from_the_record_and_leads_to_the_step(mail, opened):
    window = opened()
    refused, done = column(named(window, "Sent, paid or deleted"))
    assert "with the hotkey" in words(window) and "Apps used: Mail" in words(window)
    assert "Click Delete. Refused" in refused and "Click Send. Done, allowed by you" in done
    assert "To: <b>grace</b>" in named(window, "About this action").toPlainText()
    click(window, "Show in the timeline")
    assert facts(window).startswith("Click Send") and "You allowed it" in facts(window)


def test_arrow_keys_step_and_one_selection_drives_every_pane(mail, opened):
    window = opened()
    press(Key.Key_L, ALT)
    for fact in ("Link “<b>Cancel</b>", "It is harmless.", "<i>I will open it.</i>"):
        assert fact in facts(window)
    assert "\u202e" not in facts(window)
    assert [pane.accessibleName() for pane in pictures(window)] == ["Before", "After: changes are outlined"]
    press(Key.Key_Right)
    assert "Dear Grace" in facts(window) and pictures(window)[1].accessibleName() == "After: nothing changed"
    press(Key.Key_Down)
    assert "Paused: you took over" in facts(window) and "Resumed at" in facts(window)
    assert named(window, "Screenshots").currentIndex().row() == named(window, "Place in the session").value() == 3
    press(Key.Key_Left)
    assert "Dear Grace" in facts(window)
    press(Key.Key_End)
    assert facts(window).startswith("Stopped")
    press(Key.Key_Left, ALT)
    assert named(window, "Sessions").hasFocus()


def test_space_plays_to_the_end_of_what_needed_attention(mail, opened, qtbot):
    window = opened(1)
    click(window, "Only what needed attention (4)")
    marks = [row.rpartition(". ")[2] for row in column(named(window, "Action log"))]
    assert marks == ["Pause", "Refused by you", "Allowed by you", "Stop"] and "Paused" in facts(window)
    named(window, "Action log").setFocus()
    press(Key.Key_Down)
    press(Key.Key_Space)
    assert button(window, "Pause")
    qtbot.waitUntil(lambda: facts(window).startswith("Stopped"), timeout=20_000)
    assert button(window, "Play")


def test_the_click_is_drawn_over_the_image_and_the_changes_are_found(mail, opened):
    before = pictures(opened(1))[0]
    drawn = before.grab().toImage()
    colours = {drawn.pixel(x, y) for x in range(drawn.width()) for y in range(drawn.height())}
    assert QColor(theme.RUNNING).rgb() in colours
    assert image_path(paths.journal_folder(), BLANK.name).read_bytes() == BLANK.data
    regions = sorted(region.getRect() for region in images.changed_regions(BLANK.name, CHANGED.name))
    assert regions == [(96, 96, 64, 32), (800, 400, 160, 80)]


def test_the_summary_shows_a_large_picture_and_the_whole_of_it_on_request(mail, opened):
    window = opened()
    (pane,) = pictures(window)
    assert pane.accessibleName() == "The screen afterwards" and pane.height() > window.height() / 3
    click(window, "Full picture")
    (whole,) = pictures(dialog(window))
    assert whole.width() > pane.width() and not whole.accessibleDescription()


def test_a_session_that_sent_nothing_shows_its_last_picture(opened):
    with recording("Look around") as past:
        past.act("Open the letter", before=BLANK, after=CHANGED)
    assert [pane.accessibleName() for pane in pictures(opened())] == ["The last picture of the screen"]


@pytest.mark.parametrize(("recorded", "shown"), [("Claude Code", "Claude Code"), ("mcp", "Unnamed agent")])
def test_a_connected_agent_goes_by_its_name_and_has_no_cost(recorded, shown, opened):
    with recording("Look around", model=f"{recorded} (MCP)", host=f"{recorded} (MCP)") as past:
        past.send(BLANK, cost_usd=None)
    said = words(opened())
    assert shown in said and "MCP" not in said and "cost" not in said and "$" not in said


@pytest.mark.parametrize(("message", "is_agents"), [("All done.", True), (NO_ANSWER, False)])
def test_only_the_agents_words_are_called_its_answer(message, is_agents, opened):
    with recording("Look around", Ending("finished", None, message)):
        pass
    assert ("agent's own answer" in words(opened())) == is_agents


def test_what_was_sent_lists_only_what_left_and_where_to(mail, opened):
    window = opened(2)
    (sent,) = column(named(window, "Screenshots and texts that were sent"))
    assert f"Screenshot 1 to {config().host}" in sent and f"1 screenshot went to {config().host} in 1 request" in words(
        window
    )


@pytest.mark.parametrize("tab", [1, 2])
@pytest.mark.parametrize("has_expired", [False, True])
def test_a_text_from_the_screen_is_shown_plain_in_place_of_a_picture(opened, tab, has_expired):
    with recording("Read the page") as past:
        read_step(past.log, 1, "<b>Total</b>\n12\u202e")
    with open_journal() as journal:
        journal.apply_retention(keep_days=0 if has_expired else 30, keep_gib=1)
    window = opened(tab)
    (pane,) = [pane for pane in window.findChildren(TextPane) if pane.isVisible()]
    shown = named(pane, "Text from the screen").toPlainText()
    assert shown == (TEXT_EXPIRED if has_expired else "<b>Total</b>\n12\\u202e") and not pictures(window)
    assert tab == 1 or "0 screenshots and 1 screen text went to host.example" in words(window)


def test_an_image_removed_by_retention_says_so_and_is_no_flaw(mail, opened, qtbot):
    with open_journal() as journal:
        journal.apply_retention(keep_days=30, keep_gib=1e-9)
    window = opened(1)
    assert [pane.accessibleDescription() for pane in pictures(window)] == [EXPIRED, EXPIRED]
    qtbot.waitUntil(lambda: window.findChild(IntegrityBadge).accessibleName() == "Log intact")


def test_a_missing_image_says_so_and_the_badge_names_it_without_holding_up_the_window(mail, opened, qtbot, monkeypatch):
    threads = []
    verify = Journal.verify
    monkeypatch.setattr(Journal, "verify", lambda *given: threads.append(threading.current_thread()) or verify(*given))
    image_path(paths.journal_folder(), CHANGED.name).unlink()
    window = opened(1)
    assert [pane.accessibleDescription() for pane in pictures(window)] == ["", MISSING]
    qtbot.waitUntil(lambda: "(step 1) is missing" in words(window))
    assert threads and threading.main_thread() not in threads
    window.findChild(IntegrityBadge).click()
    assert dialog(window).windowTitle() == "Log changed" and "proves nothing against" in words(dialog(window))


@pytest.mark.parametrize("damage", ["{", "{}", '{"step": "x", "sentence": 1, "monitor": 1, "message": 1}'])
def test_a_damaged_record_still_opens(damage, mail, opened, qtbot):
    with sqlite3.connect(paths.journal_folder() / "journal.sqlite") as database:
        database.execute("UPDATE events SET data = ? WHERE seq IN (1, 5) OR kind = 'ended'", (damage,))
    database.close()
    window = opened(1)
    assert "Event 5 cannot be read" in words(window) and "Click Send" in words(window)
    qtbot.waitUntil(lambda: "Event 1 was changed" in words(window))
    click(window, "Run again…")
    assert named(window, "Task").toPlainText() == "Answer the mail"


def test_history_searches_filters_and_opens(mail, opened, qtbot):
    with recording(f"Pay {DISGUISE}") as past:
        past.send(cost_usd=1)
        past.act("Click Pay", answer=True, category="buy", status="interrupted")
    window = opened()

    def lists(name, *expected, number=0):
        def matches():
            rows = column(named(window, name), number)
            assert len(rows) == len(expected) and all(map(str.__contains__, rows, expected))

        qtbot.waitUntil(matches)

    press(Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    lists("Sessions", 'Pay <b>Cancel</b> "$(id)" \\u202eredro', "Answer the mail")
    retype(QApplication.focusWidget(), "grace")
    lists("Sessions", "Answer the mail")
    named(window, "Search").clear()
    named(window, "Outcome").setCurrentText("Finished")
    lists("Sessions", "Claude Sonnet 5.6", number=2)
    named(window, "Period").setCurrentText("Between…")
    named(window, "Last day").setDate(QDate.currentDate().addDays(-2))
    lists("Sessions")
    named(window, "Period").setCurrentText("Any time")
    press(Key.Key_P, ALT)
    lists("Sent, paid or deleted", "Click Pay. May have happened", "Click Send. Done", "Click Delete. Refused")
    press(Key.Key_C, ALT)
    lists("Cost per day", "$1.25", number=1)
    QTest.keyClick(named(window, "Cost per day"), Key.Key_Return)
    lists("Sessions", "Pay", "Answer the mail")
    assert named(window, "First day").date().toPython() == date.today()
    press(Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    press(Key.Key_Return)
    assert named(window, "Task").toPlainText() == "Answer the mail"


def test_delete_asks_first_and_enter_keeps(mail, opened, qtbot):
    window = opened()
    click(window, "Delete…")
    QTest.keyClick(dialog(window), Key.Key_Return)
    assert named(window, "Past sessions").count() == 1 and named(window, "Review").isEnabled()
    click(window, "Delete…")
    with qtbot.waitSignal(window.deleted):
        click(dialog(window), "Delete for good")
    qtbot.waitUntil(lambda: "0 sessions" in words(window))
    assert "Answer the mail" not in words(window) and not list(paths.journal_folder().rglob("*.jpg"))


@pytest.mark.parametrize("leaves_out", [False, True])
def test_export_writes_the_chosen_format(leaves_out, mail, opened, qtbot, tmp_path):
    window = opened()
    click(window, "Export…")
    asking = dialog(window)
    button(asking, "JSON Lines: every event, for programs").click()
    button(asking, "Leave out images, screen texts and typed text").setChecked(leaves_out)
    click(asking, "Save as…")
    chooser = asking.findChild(QFileDialog)
    chooser.findChild(QLineEdit).setText(str(tmp_path / "out"))
    chooser.accept()
    qtbot.waitUntil(lambda: "Exported to" in words(window), timeout=20_000)
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert "Dear Grace" not in str(lines) if leaves_out else "Dear Grace" in str(lines)


def test_run_again_offers_the_task_and_its_model_and_starts_nothing(opened, qtbot):
    with recording("Sort the rows", model="claude-opus-5-6"):
        pass
    window = opened()
    with qtbot.assertNotEmitted(window.start_requested):
        click(window, "Run again…")
    with qtbot.waitSignal(window.start_requested) as asked:
        click(window, "Start session")
    assert (asked.args[0].task, asked.args[0].options) == (
        "Sort the rows",
        {"provider": "anthropic", "model": "claude-opus-5-6"},
    )


def test_every_page_fits_a_small_screen_and_tab_reaches_every_control_by_its_name(mail, opened):
    def check(page):
        QApplication.processEvents()
        assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700
        reached = set()
        for _ in range(40):
            QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        for part in reached:
            assert part.accessibleName() or (isinstance(part, QAbstractButton) and part.text()), part
        buttons = [one for one in page.findChildren(QAbstractButton) if one.isVisible() and one.isEnabled()]
        assert {one for one in buttons if one.text()} <= reached

    window = opened()
    for name in ("Review", "History"):
        for tab in range(3):
            named(window, name).setCurrentIndex(tab)
            check(window)
        click(window, "History")


def test_the_live_log_is_the_same_timeline_follows_the_end_and_takes_no_focus(mail, show):
    with open_journal() as journal:
        events = journal.events(mail.id)
    bar = show(StatusBar(config()))
    bar.come_forward()
    timeline = bar.findChild(Timeline)
    assert all(part.focusPolicy() == Qt.FocusPolicy.NoFocus for part in timeline.findChildren(QWidget))
    question = next(place for place, event in enumerate(events) if event.kind == "question")
    for event in events[: question + 1]:
        bar.add_event(event)
    assert facts(bar).startswith("You were asked: Click Delete")
    for event in events[question + 1 : question + 3]:
        bar.add_event(event)
    assert facts(bar).startswith("Click Delete") and "You were asked" not in words(bar)
    QTest.mouseClick(named(bar, "Place in the session"), Qt.MouseButton.LeftButton, pos=QPoint(1, 10))
    for event in events[question + 3 :]:
        bar.add_event(event)
    assert facts(bar).startswith("You allowed Claude Sonnet")


def test_a_finished_session_has_no_tick_over_what_was_not_judged(opened):
    with recording("Fill in the form") as past:
        past.act("Press Tab", action="key", input={"text": "Tab"}, category="unreadable", allowed_by="app_allowed")
    window = opened()
    icons = [label.pixmap().toImage() for label in window.findChild(SummaryPane).findChildren(QLabel)]
    assert theme.icon("mark_unknown").pixmap(20, 20).toImage() in icons
    assert theme.icon("mark_approved").pixmap(20, 20).toImage() not in icons
    assert "Step 1 in Mail" in named(window, "What Handrail could not judge").toPlainText()
