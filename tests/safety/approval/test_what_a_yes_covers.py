"""A yes outlasts all but the person's own input and a change of its target, and covers the act's confirmation."""

import contextlib
from dataclasses import replace

import pytest

from safety.approval.time_in_text import is_same_but_for_time
from safety.desktop.elements import Selection
from safety.desktop.protocols import Clicked, KeyPressed, Moved
from safety.geometry import Point
from tests.support.simulated_scene import HERE, MAIN, THERE, SimulatedScene, control, window

POPUP = window(2, (100, 10, 100, 50), is_menu=True)
MENU_OVER_HERE = window(3, (10, 110, 60, 40), is_menu=True)
NOTIFICATION = window(4, (150, 0, 80, 30), is_menu=True, app="Notifier", pid=12)


@pytest.fixture
def scene(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path)) as scene:
        scene.desktop.controls = [control("Place order")]
        yield scene


def arrange(scene, **changes):
    return lambda: vars(scene.desktop).update(changes)


@pytest.mark.parametrize(("before", "after"), [([POPUP], []), ([], [NOTIFICATION]), ([NOTIFICATION], [POPUP])])
@pytest.mark.parametrize("action", ["click", "key", "text"])
def test_popups_that_come_and_go_elsewhere_do_not_void_it(before, after, action, scene):
    scene.desktop.windows = [MAIN, *before]
    scene.desktop.focused_control = control("Card", role="text_field")
    scene.look()
    scene.meanwhile = arrange(scene, windows=[MAIN, *after])
    match action:
        case "click":
            result = scene.click()
        case "key":
            result = scene.key("ctrl+q")
        case "text":
            result = scene.do("type", text="4111 1111 1111 1111")
    assert result.status == "done" and len(scene.questions) == 1


def test_nor_does_a_popup_that_had_the_focus(scene):
    bubble = replace(POPUP, is_menu=False)
    arrange(scene, windows=[MAIN, bubble], focus=bubble)()
    scene.look()
    scene.meanwhile = arrange(scene, windows=[MAIN], focus=MAIN)
    assert scene.click().status == "done"


def test_a_window_over_the_target_voids_it(scene):
    scene.meanwhile = arrange(scene, windows=[MAIN, replace(MENU_OVER_HERE, is_menu=False)])
    scene.desktop.pixels.paste("grey", (0, 0, 50, 50))
    assert scene.click().is_error and not scene.desktop.presses


@pytest.mark.parametrize("event", [Clicked(Point(5, 5), True), KeyPressed(frozenset("x"))])
def test_the_persons_input_after_their_yes_voids_it(event, scene):
    scene.meanwhile = lambda: scene.person_later(scene.thinking_s + 0.3, event)
    assert "The person has used the computer" in scene.click().text and not scene.desktop.presses


@pytest.mark.parametrize("action", ["click", "key"])
def test_a_menu_that_closed_under_a_mere_move_voids_the_plan_and_is_named(action, scene):
    scene.desktop.controls = []
    scene.desktop.windows = [MAIN, MENU_OVER_HERE]
    scene.look()
    scene.desktop.windows = [MAIN]
    scene.person(Moved(Point(90, 90), 50))
    result = scene.click() if action == "click" else scene.key("Down")
    assert "pop-up has closed" in result.text and "person" not in result.text and not scene.desktop.presses


def test_a_button_that_handrail_let_go_is_not_blamed_on_the_person(scene):
    scene.do("mouse_move", THERE)
    scene.do("left_mouse_down")
    scene.loop.call_soon(scene.supervisor.pause)
    scene.loop.call_later(1, scene.supervisor.resume)
    scene.loop.run_for(3)
    result = scene.click(THERE)
    assert result.is_error and "let go" in result.text and "person" not in result.text


@pytest.mark.parametrize(
    ("before", "after", "elapsed_s", "is_same"),
    [
        ("Seats held for 9:58", "Seats held for 9:48", 10, True),
        ("Seats held for 10:02", "Seats held for 9:57", 5, True),
        ("Till 12:59:58", "Till 1:00:03", 5, True),
        ("Till 09:59:58", "Till 10:00:03", 5, True),
        ("It is 23:59", "It is 00:00", 4, True),
        ("Logging out in 5 seconds.", "Logging out in 1 second.", 4, True),
        ("Noch 1 Minute 2 Sekunden", "Noch 57 Sekunden", 5, True),
        ("30秒後に終了", "25秒後に終了", 5, True),
        ("In 5 minutes", "In 4 minutes", 3, True),
        ("Restart (30)", "Restart (25)", 5, True),
        ("Delete (3)", "Delete (5)", 2, False),
        ("Delete (30)", "Delete (3)", 5, False),
        ("Delete 3 files?", "Delete 4 files?", 1, False),
        ("Book 2 seats", "Book 3 seats", 5, False),
        ("Pay $49 within 20 s", "Pay $45 within 16 s", 4, False),
        ("Book for 14:00", "Book for 15:00", 5, False),
        ("Book for 14:00", "Book for 14:15", 40, False),
        ("Book for 14:00", "Book for 14:15", 15, False),
        ("Delete 3 sections", "Delete 8 sections", 5, False),
        ("Buy 2 minibikes", "Buy 3 minibikes", 5, False),
        ("Buy 30 minutes", "Buy 60 minutes", 40, False),
    ],
)
def test_only_the_passing_of_time_is_no_difference(before, after, elapsed_s, is_same):
    assert is_same_but_for_time(before, after, elapsed_s) == is_same


@pytest.mark.parametrize(("later", "status"), [("$49 within 27 s", "done"), ("$99 within 27 s", "refused")])
def test_a_countdown_in_the_dialog_does_not_void_it_but_a_new_price_does(later, status, scene):
    scene.desktop.controls = [control("Pay", question="Pay $49 within 30 s")]
    scene.meanwhile = arrange(scene, controls=[control("Pay", question=f"Pay {later}")])
    assert scene.click().status == status


@pytest.mark.parametrize("has_row_changed", [False, True])
def test_a_control_with_a_new_id_is_the_same_only_if_the_window_looks_the_same(has_row_changed, scene):
    def rebuild():
        scene.desktop.controls = [control("Place order", id="new")]
        if has_row_changed:
            scene.desktop.pixels.paste("black", (100, 126, 106, 134))  # as large as one digit

    scene.meanwhile = rebuild
    assert scene.click().is_error == has_row_changed


@pytest.mark.parametrize(("silent_s", "words"), [(7, "OK"), (60, "the program is not answering")])
def test_a_slow_program_is_waited_for(silent_s, words, scene):
    def hang():
        scene.desktop.unreadable = "no_answer"
        scene.loop.call_later(silent_s, arrange(scene, unreadable=None))

    scene.meanwhile = hang
    assert words in scene.click().text and len(scene.questions) == 1


@pytest.mark.parametrize(("name", "questions"), [("Next", 1), ("Place order", 2)])
def test_a_yes_in_a_hung_app_holds_once_it_answers_unless_more_is_at_stake(name, questions, scene):
    scene.desktop.unreadable = "no_answer"
    scene.meanwhile = arrange(scene, unreadable=None, controls=[control(name)])
    assert scene.click().status == "done" and len(scene.questions) == questions


@pytest.mark.parametrize("shows_other_record", [False, True])
def test_a_yes_waits_for_a_drop_down_that_closed_with_the_focus(shows_other_record, scene):
    opener = control("More", THERE)
    scene.desktop.controls = [opener]
    scene.click(THERE)
    scene.desktop.controls = [opener, control("Delete")]
    scene.meanwhile = arrange(scene, controls=[opener])
    assert "open that again" in scene.click().text
    if shows_other_record:
        scene.desktop.pixels.paste("black", (100, 20, 140, 30))
    scene.click(THERE)
    scene.desktop.controls = [opener, control("Delete", id="new")]
    assert scene.asks("left_click", HERE) == shows_other_record


@pytest.mark.parametrize("has_scrolled", [False, True])
@pytest.mark.parametrize("menu_closes", [False, True])
def test_where_the_persons_clicks_can_be_missed_the_picture_decides(has_scrolled, menu_closes, scene):
    scene.context.may_miss_clicks = True

    def meanwhile():
        if has_scrolled:
            scene.desktop.pixels.paste("black", (100, 40, 200, 100))
        if menu_closes:
            scene.desktop.controls = []

    scene.meanwhile = meanwhile
    assert scene.click().is_error == (has_scrolled or menu_closes)
    if menu_closes:
        scene.look()
        scene.click(THERE)
        scene.desktop.controls = [control("Place order")]
        assert scene.asks("left_click", HERE) == has_scrolled


ONE_FILE = Selection(("a.txt",), 1)
CONFIRMATIONS = {
    "quit": ("ctrl+q", Selection(), "Close window and quit Shop?", "Quit Shop", True),
    "unsaved work": ("ctrl+q", Selection(), "Save the changes before closing?", "Don't Save", False),
    "quit, and lose work": ("ctrl+q", Selection(), "Quit? Your unsaved changes will be lost.", "Quit", False),
    "no dialog": ("ctrl+q", Selection(), "", "Quit", False),
    "for good, as asked": ("shift+Delete", ONE_FILE, 'Permanently delete "a.txt"?', "Delete", True),
    "for good, after the trash": ("Delete", ONE_FILE, 'Permanently delete "a.txt"?', "Delete", False),
    "another file": ("shift+Delete", ONE_FILE, 'Permanently delete "b.txt"?', "Delete", False),
    "the same count": ("shift+Delete", Selection((), 3), "Permanently delete the 3 files?", "Delete", True),
    "more files": ("shift+Delete", ONE_FILE, "Permanently delete a.txt and 40 others?", "Delete", False),
    "files that nobody named": ("shift+Delete", ONE_FILE, "Permanently delete the files?", "Delete", False),
    "for good, after a maybe": ("shift+Delete", Selection(), "Delete it permanently?", "Delete", False),
    "the same words": ("Delete sheet", Selection(), "Do you want to delete the selected sheet?", "Yes", True),
    "other words": ("Delete sheet", Selection(), "Do you want to delete the workbook?", "Yes", False),
    "a further act": ("Delete", Selection(), "Also delete the backups?", "Delete", False),
    "the menu's quit": ("Quit", Selection(), "Close window and quit Shop?", "Quit Shop", True),
    "a bare question": ("Send", Selection(), "Send this message?", "Send", True),
    "a polite one": ("Delete", Selection(), "Are you sure you want to delete this item?", "Yes", True),
    "another way to quit": ("Log Out", Selection(), "Log out Ada?", "Restart", False),
    "a wider choice": ("Delete", Selection(), "Delete the event?", "Delete series", False),
    "a wider choice for files": ("shift+Delete", ONE_FILE, 'Delete "a.txt"?', "Delete on the server", False),
    "only the button's word": ("Delete", Selection(), "Remove Holiday photos?", "Delete", False),
    "an account": ("Delete", Selection(), "Delete your account?", "Delete", False),
    "a warning before sending": ("Send", Selection(), "This is not encrypted. Send it?", "Send", False),
    "a warning before installing": ("Install", Selection(), "Install it? The publisher is unknown.", "Install", False),
    "a warning before quitting": ("ctrl+q", Selection(), "1 download will be canceled. Exit?", "Exit", False),
    "a purchase": ("Place order", Selection(), "Place order?", "Place order", False),
}


def act_then_open_dialog(scene, act, question, button):
    scene.desktop.controls = [control(act)]
    assert (scene.key(act) if "+" in act or scene.desktop.selected.names else scene.click()).status == "done"
    scene.desktop.controls = [control(button, question=question)]
    scene.desktop.selected = Selection()
    scene.look()


@pytest.mark.parametrize(("act", "selected", "question", "button", "covers"), CONFIRMATIONS.values(), ids=CONFIRMATIONS)
def test_a_yes_covers_the_confirmation_of_the_same_act_only(act, selected, question, button, covers, scene):
    if selected.count:
        thunar = replace(MAIN, app="Thunar", names=("thunar",))
        arrange(scene, windows=[thunar], focus=thunar, selected=selected)()
    act_then_open_dialog(scene, act, question, button)
    assert scene.asks("left_click", HERE) != covers
    assert ("confirms_step" in scene.events[-1].data) == covers


def test_a_yes_to_closing_a_window_does_not_cover_shutting_down(scene):
    desktop = replace(MAIN, app="explorer", names=("explorer",))
    arrange(scene, windows=[desktop], focus=desktop)()
    act_then_open_dialog(scene, "alt+F4", "Shut Down Windows What do you want the computer to do?", "OK")
    assert scene.asks("left_click", HERE)


@pytest.mark.parametrize("between", ["a confirmation", "a key", "the person's click", "a minute", "a no"])
def test_it_does_so_only_straight_after(between, scene):
    act_then_open_dialog(scene, "ctrl+q", "Quit?", "Quit")
    match between:
        case "a confirmation":
            assert not scene.asks("left_click", HERE)
        case "a key":
            scene.key("Tab")
        case "the person's click":
            scene.person(Clicked(Point(5, 5), True))
        case "a minute":
            scene.loop.run_for(61)
        case "a no":
            scene.answer = False
            scene.key("ctrl+w")
    scene.look()
    assert scene.asks("left_click", HERE)


def test_one_dialogs_yes_does_not_cover_the_next_files_dialog(scene):
    for _ in range(2):
        scene.desktop.controls = [control("Replace", question="Replace the existing file?")]
        assert scene.asks("left_click", HERE)
