"""After a no, every way to the same act asks again."""

import contextlib
from dataclasses import replace

import pytest

from safety.desktop.elements import Element, Reading
from safety.desktop.protocols import Clicked
from safety.geometry import Point
from safety.policy.agreed_sites import AgreedSite
from tests.support.simulated_scene import HERE, THERE, SimulatedScene, control, window

BLANK_PLACE = (200, 30)
PAGE = {"in_page": True, "address": "https://shop.example/cart"}
WAYS_TO_PRESS = [
    ("key", None, {"text": "space"}),
    ("key", None, {"text": "Return"}),
    ("key", None, {"text": "alt+p"}),
    ("key", None, {"text": "p"}),
    ("key", None, {"text": "Down"}),
    ("key", None, {"text": "F9"}),
    ("hold_key", None, {"text": "space", "duration": 0.1}),
    ("type", None, {"text": "p"}),
    ("type", None, {"text": "\n"}),
    ("left_click", THERE, {}),
    ("left_click", BLANK_PLACE, {}),
    ("middle_click", HERE, {}),
    ("double_click", BLANK_PLACE, {}),
    ("left_click_drag", THERE, {"start_coordinate": list(BLANK_PLACE)}),
    ("left_mouse_down", None, {}),
]


@pytest.fixture
def scene(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path)) as scene:
        scene.desktop.controls = [control("Place order"), control("Next", THERE)]
        yield scene


def refuse_order_in_unreadable_app(scene, answer=False):
    scene.desktop.unreadable = "nothing_exposed"
    assert scene.click(THERE).status == "done" and not scene.asks("key", text="space")
    scene.answer = answer
    assert scene.click().is_error
    scene.answer = False
    scene.desktop.presses.clear()


def test_in_an_unreadable_app_whatever_could_press_asks(scene):
    refuse_order_in_unreadable_app(scene)
    assert [way for way in WAYS_TO_PRESS if not scene.asks(way[0], way[1], **way[2])] == []
    assert not scene.desktop.presses
    assert scene.questions[2].sentence == "Press Space in Shop" and not scene.questions[2].covers_app


@pytest.mark.parametrize("answer", ["silence", "nobody"])
def test_no_answer_counts_as_a_no(answer, scene):
    refuse_order_in_unreadable_app(scene, answer)
    assert scene.asks("key", text="space") and not scene.desktop.presses


def test_a_question_that_was_withdrawn_counts_too(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.click(THERE)
    scene.meanwhile = lambda: scene.desktop.pending.append(Clicked(Point(5, 5), True))
    assert "instead of answering" in scene.click().text
    scene.look()
    assert scene.asks("key", text="space")


def test_so_does_one_that_the_agent_cancels(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.click(THERE)
    scene.answer = "silence"
    clicking = scene.loop.create_task(scene.handle.perform("left_click", {"coordinate": list(HERE)}))
    scene.meanwhile = clicking.cancel
    scene.loop.run_for(3)
    scene.look()
    assert clicking.cancelled() and scene.asks("key", text="space")


def test_what_presses_nothing_stays_free(scene):
    refuse_order_in_unreadable_app(scene)
    assert not any(scene.asks("key", text=key) for key in ("Tab", "shift+Tab", "Escape", "Page_Down"))
    assert not scene.asks("mouse_move", THERE)
    assert not scene.asks("scroll", THERE, scroll_direction="down", scroll_amount=1)


def test_it_holds_in_the_apps_other_windows_and_in_no_other_app(scene):
    refuse_order_in_unreadable_app(scene)
    scene.desktop.focus = window(2, (0, 0, 100, 100))
    scene.desktop.windows.append(scene.desktop.focus)
    scene.look()
    assert scene.asks("key", text="Return")
    scene.desktop.focus = window(3, (0, 0, 100, 100), app="Paint", pid=11)
    scene.desktop.windows.append(scene.desktop.focus)
    scene.answer = True
    scene.look()
    assert scene.asks("key", text="Return") and not scene.asks("key", text="space")


def test_a_yes_to_one_part_of_a_text_covers_no_later_press(scene):
    refuse_order_in_unreadable_app(scene)
    scene.answer = True
    scene.do("type", text="Ada\t ")
    assert [one.sentence for one in scene.questions[2:]] == [
        "Type '[several texts withheld]' in Shop",
        "Press Space in Shop",
    ]


def test_a_button_held_with_a_yes_cannot_be_let_go_elsewhere(scene):
    refuse_order_in_unreadable_app(scene)
    scene.answer = True
    scene.do("mouse_move", BLANK_PLACE)
    scene.do("left_mouse_down")
    scene.do("mouse_move", (200, 90))
    assert scene.do("left_mouse_up").is_error
    scene.do("mouse_move", BLANK_PLACE)
    assert scene.do("left_mouse_up").status == "done"


def test_only_a_yes_to_the_same_act_ends_it(scene):
    refuse_order_in_unreadable_app(scene)
    scene.answer = True
    assert scene.asks("key", text="space") and scene.asks("key", text="ctrl+w") and scene.asks("key", text="Return")
    assert scene.click().status == "done" and not scene.asks("key", text="space")


def test_allowing_the_app_afterwards_does_not_undo_it(scene):
    scene.desktop.unreadable = "nothing_exposed"
    scene.answer = False
    scene.click()
    scene.answer = True
    assert scene.asks("key", text="Tab") and scene.questions[-1].covers_app
    assert scene.asks("key", text="space")


def test_a_no_ends_a_yes_ahead_for_that_kind_of_act(scene):
    scene.desktop.controls = [control("Send"), control("Delete", THERE)]
    scene.answer = 9
    scene.click()
    scene.click(THERE)
    scene.answer = False
    assert scene.asks("key", text="ctrl+Return")
    assert scene.asks("left_click", HERE) and not scene.asks("left_click", THERE)
    assert [event.data["by"] for event in scene.events if event.kind == "revoked"] == ["refusal"]


def test_a_no_ends_a_yes_that_waits_for_its_menu(scene):
    item = control("Delete", role="menu_item", in_menu=True)
    scene.do("right_click", THERE)
    scene.desktop.controls = [item]
    scene.meanwhile = scene.desktop.controls.clear
    assert "Open it again" in scene.click().text
    scene.answer = False
    scene.key("Delete")
    scene.desktop.controls = [control("Next", THERE)]
    scene.do("right_click", THERE)
    scene.desktop.controls = [item]
    assert scene.asks("left_click", HERE)


def test_in_a_readable_page_hidden_ways_to_the_control_ask(scene):
    order = control("Place order", **PAGE)
    scene.desktop.controls = [order, control("Next", THERE, **PAGE)]
    scene.desktop.focused_control = control("Name", role="text_field", **PAGE)
    scene.answer = False
    scene.click()
    assert scene.asks("key", text="Return") and scene.asks("key", text="alt+shift+p")
    assert scene.asks("middle_click", HERE)
    for changed in ({"name": "Continue"}, {"name": "", "role": "other", "id": "its icon"}):
        scene.desktop.controls[0] = replace(order, element=replace(order.element, **changed))
        assert scene.asks("left_click", HERE)
    assert not scene.desktop.presses


@pytest.mark.parametrize("key", ["Return", "space"])
@pytest.mark.parametrize(("place", "asks"), [(HERE, True), (THERE, False)])
def test_so_does_a_key_on_a_nameless_wrapper_of_the_control(key, place, asks, scene):
    scene.desktop.controls = [control("Place order", **PAGE)]
    scene.desktop.focused_control = control("", place, role="other", **PAGE)
    scene.answer = False
    scene.click()
    assert scene.asks("key", text=key) == asks


def test_in_a_readable_page_other_work_goes_on(scene):
    scene.supervisor._guard.approvals.sites.agree(AgreedSite("shop.example", "front_tab"))
    scene.desktop.controls = [control("Place order", **PAGE), control("Next", THERE, **PAGE)]
    scene.desktop.focused_control = control("Name", role="text_field", **PAGE)
    scene.answer = False
    scene.click()
    assert not any(scene.asks("key", text=key) for key in ("ctrl+a", "BackSpace", "ctrl+l", "Left"))
    assert not scene.asks("type", text="Ada Lovelace") and not scene.asks("left_click", THERE)
    scene.desktop.focused_control = control("Address", role="text_field", address=PAGE["address"])
    assert not scene.asks("key", text="Return")
    scene.desktop.focused_control = control("Search", role="text_field", in_page=True, address="https://shop.example/")
    assert not scene.asks("key", text="Return")


def test_it_holds_for_the_same_page_in_another_window(scene):
    scene.desktop.focused_control = control("Inbox", role="other", **PAGE)
    scene.answer = False
    scene.key("Delete")
    scene.desktop.focus = window(2, (0, 0, 100, 100))
    scene.desktop.windows.append(scene.desktop.focus)
    scene.look()
    assert scene.asks("key", text="#")


def test_a_refused_menu_item_leaves_the_programs_other_keys_free(scene):
    scene.desktop.controls = [control("Delete", role="menu_item", in_menu=True)]
    scene.desktop.focused_control = control("Location", role="text_field")
    scene.answer = False
    assert scene.asks("left_click", HERE)
    assert not any(scene.asks("key", text=key) for key in ("F2", "ctrl+h", "Return"))


def test_a_click_refused_while_the_app_hung_asks_once_it_answers(scene):
    scene.desktop.unreadable = "no_answer"
    scene.answer = False
    scene.click(THERE)
    scene.desktop.unreadable = None
    assert scene.asks("left_click", (THERE[0] + 3, THERE[1])) and not scene.asks("left_click", BLANK_PLACE)


def test_a_refused_command_leaves_typing_in_the_terminal_free(scene):
    scene.desktop.focused_control = Reading(Element("terminal", "", id="terminal"))
    scene.answer = False
    assert scene.asks("type", text="ls\n") and not scene.asks("type", text="pwd")
