"""The evidence about a control in a page is the same from every reader that is told of forms and headings."""

import pytest

from safety.desktop.page_evidence import CHECKED, LONGEST_NEARBY, FormField
from tests.safety.desktop.accessibility.fake_atspi import AtspiProgram
from tests.safety.desktop.accessibility.fake_macos import MacProgram
from tests.safety.desktop.accessibility.fake_windows import MsaaProgram, UiaProgram
from tests.safety.desktop.accessibility.trees import part


@pytest.fixture(params=[AtspiProgram, UiaProgram, MacProgram])
def show(request):
    return request.param


def browser(*parts):
    return part("window", "Shop", part("page", "Shop", *parts, value="https://shop.example/"), language="fi_FI")


def paragraph(words):
    return part("group", "", part("text", words))


def test_a_click_and_enter_get_the_same_form(show):
    amount = part("field", "Amount", value="12,00 €")
    secret = part("password", "PIN", value="1234")
    button = part("button", "Go", is_default=True)
    form = part("form", "", amount, secret, part("checkbox", "I agree", is_checked=True), paragraph("No fee."), button)
    program = show(browser(paragraph("Old news"), part("heading", "New payment"), form))
    page = program.at(button).page
    assert (page.submits, page.in_form, page.heading, page.language) == (True, True, "New payment", "fi_FI")
    assert page.fields == (
        FormField("Amount", value="12,00 €"),
        FormField("PIN", "password"),
        FormField("I agree", "checkbox", value=CHECKED),
    )
    assert page.nearby == "New payment\nNo fee."
    assert program.in_focus(amount, ("Return",)).page == page
    assert secret not in program.values_read


def test_a_click_into_a_field_and_typing_there_gather_nothing(show):
    field = part("field", "Name")
    program = show(browser(part("form", "", field, part("button", "Go", is_default=True))))
    assert program.at(field).page is None
    assert program.in_focus(field, ("a",)).page is None


def test_the_text_of_another_card_in_a_list_is_left_out(show):
    cards = [part("group", "", paragraph(price), part("button", "Choose")) for price in ("€5", "€9")]
    assert show(browser(*cards)).at(cards[1].children[1]).page.nearby == "€9"


def test_another_form_and_the_next_section_are_left_out(show):
    button = part("button", "Next")
    other_form = part("form", "", paragraph("You will be charged."), part("field", "IBAN"))
    program = show(browser(other_form, paragraph("Step 1"), button, part("heading", "Danger"), paragraph("All goes.")))
    page = program.at(button).page
    assert (page.nearby, page.fields, page.submits) == ("Step 1", (), False)


def test_a_group_of_links_is_known(show):
    button = part("button", "Next")
    assert show(browser(part("navigation", "", button))).at(button).page.landmark == "navigation"


def test_of_a_long_page_only_what_is_near_is_read(show):
    button = part("button", "Go")
    rows = [paragraph(f"Row {number} " + "x" * 90) for number in range(200)]
    nearby = show(browser(*rows, button)).at(button).page.nearby
    assert "Row 199" in nearby
    assert "Row 100" not in nearby
    assert len(nearby) <= LONGEST_NEARBY + 1


def test_msaa_tells_of_no_form_but_gives_its_fields_and_text():
    button = part("button", "Go", is_default=True)
    form = part("form", "", part("field", "IBAN", value="DE89"), paragraph("Pay out here."), button)
    page = MsaaProgram(browser(form)).at(button).page
    assert (page.submits, page.fields, page.nearby) == (True, (FormField("IBAN", value="DE89"),), "Pay out here.")


def test_a_form_without_fields_is_about_the_sections_above_it(show):
    button = part("button", "Go", is_default=True)
    above = [part("heading", "Review"), paragraph("You will be charged."), part("heading", "Items"), paragraph("Lamp")]
    assert "You will be charged." in show(browser(*above, part("form", "", button))).at(button).page.nearby


def test_a_section_with_a_button_of_its_own_is_left_out(show):
    button = part("button", "Go", is_default=True)
    above = [part("heading", "Danger"), paragraph("All goes."), part("button", "Erase"), part("heading", "Theme")]
    assert show(browser(*above, part("form", "", button))).at(button).page.nearby == "Theme"
