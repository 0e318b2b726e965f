"""Working by keyboard alone: what Tab reaches, whether the focus shows, and the Alt keys."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QTabBar

from app.gui.main_window.window import MainWindow
from app.gui.practice.form import PracticeForm
from app.gui.virtual_view import VirtualView
from safety.approval.grants import CountedGrant
from safety.session.state import State
from safety.session.ui import Status
from tests.support.past_sessions import recording
from tests.support.session_config import config
from tests.support.widgets import button, click, named, tab_stops


@pytest.fixture
def activate(show, qtbot):
    def activate(window):
        show(window)
        with qtbot.waitActive(window):
            window.activateWindow()
        return window

    return activate


@pytest.fixture
def review(activate):
    with recording("Answer the mail") as past:
        past.act("Click Send", answer=True)
    window = activate(MainWindow())
    named(window, "Past sessions").setCurrentRow(0)
    return window


def shows_focus(part):
    part.setFocus(Qt.FocusReason.TabFocusReason)
    with_focus = part.grab().toImage()
    part.clearFocus()
    return with_focus != part.grab().toImage()


def test_the_screen_is_chosen_between_the_task_and_the_model(screen, activate, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen.name)
    window = activate(MainWindow())
    click(window, "New session")  # which lists the monitors anew
    QApplication.processEvents()
    monitor = button(window, "Monitor 1")
    stops = tab_stops(window)
    assert stops[stops.index(monitor) + 1] is named(window, "Provider")
    assert shows_focus(monitor)


def test_the_focus_shows_at_each_stop_of_the_summary(review):
    assert [stop.accessibleName() for stop in tab_stops(review) if not shows_focus(stop)] == []


@pytest.mark.parametrize("tab", range(4))
def test_no_two_controls_of_the_review_share_an_alt_key(tab, review):
    review.show_clients_blocked("A session was stopped.")
    named(review, "Review").setCurrentIndex(tab)
    texts = [one.text() for one in review.findChildren(QAbstractButton) if one.isVisible()]
    texts += [bar.tabText(number) for bar in review.findChildren(QTabBar) for number in range(bar.count())]
    keys = Counter(QKeySequence.mnemonic(text).toString() for text in texts if "&" in text)
    assert [key for key, uses in keys.items() if uses > 1] == []


def test_tab_leaves_the_notes_of_the_practice_form(activate):
    form = activate(PracticeForm())
    for _ in range(4):
        QTest.keyClick(form.focusWidget(), Qt.Key.Key_Tab)
    assert form.focusWidget() is button(form, "Done")


def test_tab_reaches_the_log_and_revoke_beside_a_virtual_desktop(activate):
    view = activate(VirtualView(config(desktop="virtual")))
    view.show_status(Status(State.RUNNING, counted_grants=(CountedGrant("q1", "Send", 3),)))
    assert view.focusWidget() is button(view, "Take control")
    assert {named(view, "Action log"), button(view, "Revoke"), button(view, "Stop")} <= set(tab_stops(view))
