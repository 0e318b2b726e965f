import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from app.consent.dialog import ConsentDialog
from tests.support.terms import LIMITS, terms
from tests.support.widgets import DISGUISE, button, click, named, retype, words


@pytest.fixture
def open_dialog(show, qtbot):
    def open_dialog(last=None, is_unencrypted=False, **changes):
        dialog = show(ConsentDialog(terms(**changes), last, is_unencrypted))
        qtbot.waitUntil(button(dialog, "Allow").isEnabled)
        return dialog

    return open_dialog


def test_it_says_what_is_agreed_to_and_how_to_stop(open_dialog):
    dialog = open_dialog(is_unencrypted=True)
    for fact in ("Do the task", "Monitor 1", "127.0.0.1:1, unencrypted", "claude-sonnet-5-6", "Ctrl+Alt+Shift+K"):
        assert fact in words(dialog)
    assert "Less strict" not in words(dialog) and dialog.windowFlags() & Qt.WindowType.WindowStaysOnTopHint


def test_yes_is_dead_at_first(show, qtbot):
    began = time.monotonic()
    dialog = show(ConsentDialog(terms(), None, False))

    def click_takes():
        click(dialog, "Allow")
        return dialog.allowed_limits is not None

    qtbot.waitUntil(click_takes)
    assert time.monotonic() - began >= 0.7 and dialog.allowed_limits == LIMITS


def test_no_key_reaches_allow_from_anywhere_in_the_dialog(open_dialog, qtbot):
    dialog = open_dialog()
    assert not any(one.isDefault() or one.autoDefault() for one in dialog.findChildren(QPushButton))
    for _ in range(12):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_A, Qt.Key.Key_Y, Qt.Key.Key_Right, Qt.Key.Key_Tab):
            qtbot.keyClick(dialog.focusWidget(), key)
            assert dialog.focusWidget() is not button(dialog, "Allow")
    qtbot.wait(200)  # a mnemonic clicks only after an animation
    assert dialog.allowed_limits is None


@pytest.mark.parametrize("way", ["escape", "close", "button"])
def test_each_way_out_means_no(way, open_dialog, qtbot):
    dialog = open_dialog()
    with qtbot.waitSignal(dialog.finished):
        if way == "escape":
            qtbot.keyClick(dialog, Qt.Key.Key_Escape)
        else:
            dialog.close() if way == "close" else click(dialog, "Don't allow")
    assert dialog.allowed_limits is None


def test_limits_can_be_edited_and_a_raised_one_is_pointed_out(open_dialog):
    dialog = open_dialog(last=terms().as_record())
    retype(named(dialog, "Steps"), "900")
    retype(named(dialog, "Cost ($)"), "0.5")
    assert "step limit rose from 500 to 900" in words(dialog) and "cost limit rose" not in words(dialog)
    click(dialog, "Allow")
    assert dialog.allowed_limits == replace(LIMITS, max_steps=900, max_cost_usd=0.5)


def test_a_task_cannot_disguise_itself_or_push_the_buttons_off_the_screen(open_dialog):
    dialog = open_dialog(task=DISGUISE + "\nmore" * 3000)
    assert '<b>Cancel</b> "$(id)"\n\\u202eredro' in words(dialog) and dialog.height() < 700


def test_practice_is_labelled_as_a_script(open_dialog):
    shown = words(open_dialog(model=None, host=None))
    assert "not an AI" in shown and "Nothing is sent" in shown
