"""How many questions a purchase or a clean-up takes, and what they and the record say."""

import contextlib
from dataclasses import replace

import pytest

from safety.desktop.elements import Selection
from safety.desktop.page_evidence import FormField, PageEvidence
from safety.policy.agreed_sites import AgreedSite
from tests.support.simulated_scene import HERE, MAIN, THERE, SimulatedScene, control

SHOP = "https://shop.example/pay"


@pytest.fixture
def scene(tmp_path):
    with contextlib.closing(SimulatedScene(tmp_path, agreed_sites=(AgreedSite("shop.example", "front_tab"),))) as scene:
        yield scene


def in_shop(name, role="button", **page):
    return control(name, role=role, address=SHOP, in_page=True, page=PageEvidence(**page))


def charging(amount):
    return in_shop("Continue", submits=True, nearby=f"Your Visa will be charged {amount}.")


def test_the_amount_leads_the_question_and_stays_in_the_record(scene):
    scene.desktop.controls = [charging("€498.99")]
    assert scene.click().status == "done"
    (question,) = scene.questions
    assert question.headline == "Pay €498.99 on shop.example"
    assert question.target_area == scene.desktop.controls[0].element.rect
    assert any(question.headline in str(event.data) for event in scene.events if event.kind == "question")


def test_a_price_that_changes_during_the_question_voids_the_yes(scene):
    scene.desktop.controls = [charging("€4.99")]
    scene.meanwhile = lambda: setattr(scene.desktop, "controls", [charging("€499.00")])
    assert scene.click().status != "done"
    assert not scene.desktop.presses


@pytest.mark.parametrize("name", ["Pay now", "Replace"])
def test_paying_and_overwriting_ask_each_time(scene, name):
    scene.desktop.controls = [control(name)]
    scene.answer = 5
    scene.click()
    scene.click()
    assert [question.ahead for question in scene.questions] == ["", ""]


def test_a_yes_ahead_covers_the_trash_by_any_control_but_no_deletion_for_good(scene):
    scene.desktop.controls = [control("Move to Trash"), control("Trash", THERE)]
    scene.answer = 5
    assert scene.asks("left_click", scene.desktop.controls[0].element.rect.centre)
    assert not scene.asks("left_click", THERE)
    scene.desktop.controls = [control("Delete permanently", THERE)]
    assert scene.asks("left_click", THERE)


@pytest.mark.parametrize(
    ("name", "selected", "headline"),
    [
        ("Delete", Selection(("a.txt",), 1), "Delete “a.txt” in Thunar"),
        ("Move to Trash", Selection(("a", "b", "c"), 9), "Move “a”, “b” and 7 more to the trash in Thunar"),
        ("Delete", Selection(), ""),
    ],
)
def test_the_files_lead_a_question_about_deleting_them(scene, name, selected, headline):
    thunar = replace(MAIN, app="Thunar", names=("Thunar",))
    vars(scene.desktop).update(windows=[thunar], focus=thunar, selected=selected, controls=[control(name)])
    scene.look()
    scene.click()
    assert [question.headline for question in scene.questions] == [headline]


def test_a_yes_ahead_for_save_does_not_reach_another_form(scene):
    scene.answer = 5
    scene.desktop.controls = [in_shop("Save", submits=True, heading="Ben", fields=(FormField("Role", "select"),))]
    assert scene.asks("left_click", HERE)
    assert not scene.asks("left_click", HERE)
    scene.desktop.controls = [in_shop("Save", submits=True, heading="Payouts", fields=(FormField("IBAN"),))]
    assert scene.asks("left_click", HERE)


@pytest.mark.parametrize(
    ("name", "heading", "asks"), [("Continue", "Lamp", True), ("Back", "Lamp", False), ("Continue", "Tour", False)]
)
def test_after_a_no_another_button_that_goes_on_from_there_asks(scene, name, heading, asks):
    other = control(name, THERE, address=SHOP, in_page=True, page=PageEvidence(heading=heading))
    scene.desktop.controls = [in_shop("Buy now", heading="Lamp"), other]
    scene.answer = False
    assert scene.asks("left_click", HERE)
    assert scene.asks("left_click", THERE) is asks


def fill(scene, name, text, role="text_field", address=SHOP):
    scene.desktop.focused_control = replace(in_shop(name, role), address=address)
    return scene.asks("type", text=text)


def test_a_whole_card_on_a_new_site_takes_one_question(scene):
    other = "https://other.example/"
    assert fill(scene, "Card number", "4111 1111 1111 1111", address=other)
    assert not fill(scene, "Expiry date", "04/29", address=other)
    assert not fill(scene, "Security code", "123", "password_field", address=other)
    assert len(scene.questions) == 1


def test_a_cards_yes_covers_neither_a_password_nor_another_site(scene):
    fill(scene, "Card number", "4111 1111 1111 1111")
    assert fill(scene, "Password", "hunter2", "password_field")
    assert fill(scene, "Security code", "123", "password_field", address="https://other.example/")


def test_after_a_card_a_neutral_button_on_that_site_asks(scene):
    scene.desktop.controls = [in_shop("Next", submits=True, heading="Step 3", fields=(FormField("Note"),))]
    scene.click()
    assert not scene.questions
    fill(scene, "Card number", "4111 1111 1111 1111")
    scene.click()
    assert "A payment card was entered on this site" in scene.questions[-1].reason
