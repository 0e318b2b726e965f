import io
import time

import pytest
from PIL import Image
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QPushButton

from app.gui.common import theme
from app.gui.questions.presenter import QuestionPresenter
from safety.approval.questions import Answer, Approval, Handover, ModelQuestion
from safety.geometry import Rect, Size
from safety.view.picture import Picture
from tests.support.widgets import DISGUISE, button, click, named, retype, words


def approval(**changes):
    return Approval(**{"sentence": 'Click the button "Send" in Mail', "reason": "This sends.", "seconds": 60} | changes)


@pytest.fixture
def answers():
    return []


@pytest.fixture
def presenter():
    presenter = QuestionPresenter(Rect(0, 0, 800, 600))
    yield presenter
    presenter.clear()


@pytest.fixture
def put(presenter, answers, qtbot):
    def put(question):
        presenter.show_question(question, answers.append)
        with qtbot.waitSignal(presenter.window.yes_enabled):
            return presenter.window

    return put


def test_it_shows_what_is_at_stake_as_plain_text(put):
    texts = {"purpose": "<i>Because</i>", "command": "rm -r '<b>'", "dialog": "Sure?"}
    shown = words(
        put(approval(**texts, entered=((DISGUISE, "1\n2"),), selected=("a.txt", "b\n.txt"), selected_count=2))
    )
    for fact in (*texts.values(), "This sends.", "agent's own words", "Selected (2)", "a.txt\nb\\n.txt"):
        assert fact in shown
    assert '<b>Cancel</b> "$(id)"\\n\\u202eredro:  1\\n2' in shown


def test_it_counts_down_unless_the_person_is_away(put, qtbot):
    dialog = put(approval(seconds=2.5))
    qtbot.waitUntil(lambda: "No answer in 1 s" in words(dialog))
    assert "waits until you are back" in words(put(approval(seconds=None)))


def test_the_target_is_outlined_in_the_picture(put):
    data = io.BytesIO()
    Image.new("RGB", (200, 100), "black").save(data, "JPEG")
    dialog = put(approval(picture=Picture(data.getvalue(), Size(200, 100)), outline=Rect(120, 40, 40, 20)))
    shown = named(dialog, "The window, with the target outlined").grab().toImage()
    left = (shown.width() - 200) // 2
    assert [shown.pixelColor(left + x, 50).name() for x in (60, 117, 140)] == ["#000000", theme.RUNNING, "#000000"]


def test_long_texts_leave_the_answers_on_the_screen(put):
    long = "word " * 3000
    dialog = put(approval(sentence=long, purpose=long, command=long, dialog=long, selected=(long,) * 900, ahead=long))
    assert dialog.height() <= 600 and not button(dialog, "Allow once").visibleRegion().isEmpty()


@pytest.mark.parametrize("yes", ["Allow once", "Allow up to"])
def test_each_yes_is_dead_at_first(yes, presenter, answers, qtbot):
    began = time.monotonic()
    presenter.show_question(approval(ahead="this"), answers.append)
    qtbot.waitUntil(lambda: click(presenter.window, yes) or bool(answers))
    assert time.monotonic() - began >= 0.7 and answers[0].is_yes


def test_no_key_reaches_a_yes(put, answers, qtbot):
    dialog = put(approval(ahead="this"))
    assert not any(one.isDefault() or one.autoDefault() for one in dialog.findChildren(QPushButton))
    for key in [Qt.Key.Key_A, Qt.Key.Key_U, Qt.Key.Key_Y, Qt.Key.Key_Right, Qt.Key.Key_Tab] * 12:
        qtbot.keyClick(dialog.focusWidget(), key)
        assert dialog.focusWidget() not in (button(dialog, "Allow once"), button(dialog, "Allow up to"))
    qtbot.wait(200)  # a mnemonic clicks only after an animation
    assert not answers


@pytest.mark.parametrize("way", ["escape", "close", "button", "enter"])
def test_each_no_carries_the_note_and_stands(way, put, answers, qtbot):
    dialog = put(question := approval())
    retype(note := named(dialog, "Note to the agent"), "Use the draft")
    if way in ("escape", "enter"):
        qtbot.keyClick(note, Qt.Key.Key_Escape if way == "escape" else Qt.Key.Key_Return)
    else:
        dialog.close() if way == "close" else click(dialog, "Don't allow")
    click(dialog, "Allow once")
    assert answers == [Answer(question.id, is_yes=False, words="Use the draft")]


def test_a_yes_ahead_is_offered_only_where_the_guard_offers_it(put, answers):
    assert "times" not in words(put(approval()))
    dialog = put(question := approval(ahead='the button "Send" in Mail'))
    retype(named(dialog, "Times"), "40")
    click(dialog, "Allow up to")
    assert answers == [Answer(question.id, is_yes=True, times=40)]


@pytest.mark.parametrize(
    "question", [approval(), ModelQuestion("Which?"), Handover("Log in")], ids=lambda one: type(one).__name__
)
def test_each_has_stop_and_goes_without_an_answer_when_withdrawn(question, put, presenter, answers, qtbot):
    dialog = put(question)
    with qtbot.waitSignal(presenter.stop_pressed):
        click(dialog, "Stop")
    presenter.clear()
    assert not dialog.isVisible() and not answers


def test_the_models_question_takes_an_answer_that_is_not_empty(put, answers):
    dialog = put(question := ModelQuestion(DISGUISE))
    click(dialog, "Send answer")
    retype(named(dialog, "Your answer"), "The blue one")
    click(dialog, "Send answer")
    assert answers == [Answer(question.id, is_yes=True, words="The blue one")]


def test_only_hand_back_ends_a_hand_over(put, answers, qtbot):
    dialog = put(question := Handover("Log in"))
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    dialog.close()
    assert dialog.isVisible() and not answers
    click(dialog, "Hand back")
    assert answers == [Answer(question.id, is_yes=True)]


@pytest.mark.parametrize(("yes", "trusts_site"), [("Allow for this session", False), ("Always allow this site", True)])
def test_a_new_site_is_allowed_for_the_session_or_always(put, answers, yes, trusts_site):
    question = approval(site="shop.example", site_text="<b>Salary</b>", can_trust_site=True)
    dialog = put(question)
    assert "What shop.example would get" in words(dialog) and "<b>Salary</b>" in words(dialog)
    click(dialog, yes)
    assert answers == [Answer(question.id, is_yes=True, trusts_site=trusts_site)]


def test_what_is_at_stake_leads_as_plain_text(put):
    dialog = put(approval(headline="Pay €5 to <b>Ada</b>", stakes=(("Payee", "<b>Ada</b>"),)))
    assert named(dialog, "Action").toPlainText() == "Pay €5 to <b>Ada</b>"
    assert words(dialog).count("<b>Ada</b>") == 2
    assert 'Click the button "Send"' in words(dialog)


@pytest.mark.parametrize("top", [0, 200, 380, 560, 760])
def test_a_question_never_covers_its_target(put, top):
    target = Rect(350, top, 100, 30)
    dialog = put(approval(target_area=target, purpose="Many words. " * 300))
    assert not dialog.frameGeometry().intersects(QRect(*target))
    assert dialog.screen().geometry().contains(dialog.frameGeometry())


def test_the_close_up_keeps_its_height_when_a_scroll_bar_takes_some_of_its_width(put):
    output = io.BytesIO()
    Image.new("RGB", (900, 300)).save(output, "JPEG")
    close_up = named(
        put(approval(picture=Picture(output.getvalue(), Size(900, 300)))), "The window, with the target outlined"
    )
    height = close_up.height()
    assert height == pytest.approx(close_up.width() / 3, abs=4)
    close_up.resize(close_up.width() - 30, height)
    assert close_up.height() == height
