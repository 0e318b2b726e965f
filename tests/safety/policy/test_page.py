"""A control in a web page is judged by the evidence around it, and the question says what is at stake."""

import pytest

from safety.desktop.elements import Element, Reading
from safety.desktop.page_evidence import CHECKED, FormField, PageEvidence
from safety.policy.amounts import amounts_in, has_iban
from safety.policy.concerns import strictest
from safety.policy.pressing import pressing
from safety.policy.stakes import headline, stakes_of
from safety.policy.target import Spot
from tests.support.simulated_scene import MAIN

CHARGE = "Your Visa will be charged €498.99."
TRANSFER = (FormField("Payee", value="Ada Ltd"), FormField("Amount", value="250.00"))
MAIL = (
    FormField("To", "email", value="ada@example.org"),
    FormField("Subject", value="Figures"),
    FormField("Body", "textarea", value="See below"),
)


def spot_with(name, *fields, role="button", submits=True, dialog="", **around):
    page = PageEvidence(submits=submits and role == "button", in_form=submits, fields=fields, **around)
    return Spot(MAIN, Reading(Element(role, name), question=dialog, address="https://shop.example/", page=page))


def concern_of(spot):
    return strictest(pressing(spot.element, spot))


@pytest.mark.parametrize(
    ("spot", "kind"),
    [
        (spot_with("Continue", nearby=CHARGE), "buy"),
        (spot_with("Continue", nearby=CHARGE, submits=False), "buy"),
        (spot_with("Continue", nearby=CHARGE, role="link"), "buy"),
        (spot_with("Send", nearby=CHARGE), "buy"),
        (spot_with("Weiter", nearby="Der Betrag von 89,90 € wird abgebucht.", language="de"), "buy"),
        (spot_with("Next", FormField("Number", hints="cc-number")), "buy"),
        (spot_with("0,99 €", submits=False), "buy"),
        (spot_with("Next", *TRANSFER), "money"),
        (spot_with("Save", FormField("Account", value="DE89 3704 0044 0532 0130 00")), "account"),
        (spot_with("Save", FormField("One", "password"), FormField("Two", "password")), "account"),
        (spot_with("Go", *MAIL), "send"),
        (spot_with("Save", nearby="Anyone with the link can view this."), "share"),
        (spot_with("Let other people find me", role="checkbox", submits=False), "share"),
        (spot_with("Add", FormField("Access rights", "select", value="Maintainer")), "account"),
        (spot_with("Public profile", role="checkbox", submits=False), "share"),
        (spot_with("Next", FormField("I accept the terms", "checkbox", value=CHECKED)), "agree"),
        (spot_with("Proceed", nearby="This cannot be undone."), "discard"),
        (spot_with("Jatka", heading="Tilaus", language="fi"), "submit"),
        (spot_with("Next"), "submit"),
        (spot_with("Call my ride", nearby="€18.40\nPersonal •••• 4421", submits=False), "buy"),
        (spot_with("Continue", heading="Totals", nearby="Order total\n€12.00"), "buy"),
        (spot_with("Go for gold", nearby="€12 a month", submits=False), "buy"),
        (spot_with("Get it tomorrow", nearby=CHARGE, role="link"), "buy"),
        (spot_with("Continue", nearby=CHARGE, role="other"), "buy"),
        (spot_with("Download", nearby=CHARGE, submits=False), "buy"),
        (spot_with("Checkout", FormField("Card number", value="4111 1111 1111 1111")), "buy"),
        (spot_with("Read for 30 coins", submits=False), "buy"),
        (spot_with("Off we go", nearby="Your story will be visible to everyone.", submits=False), "share"),
        (spot_with("Apply", FormField("Action", "select", value="Delete selected")), "delete"),
        (spot_with("Yes", heading="Team", nearby="Remove Ben from the team?", submits=False), "delete"),
        (spot_with("Yes, I'm sure", heading="Objects"), "submit"),
        (spot_with("Update", FormField("Name"), FormField("Current password", "password")), "account"),
        (spot_with("Save", FormField("Email", "email", value="new@example.org")), "account"),
        (spot_with("Hyväksy", FormField("Saaja", value="Oy Esimerkki"), language="fi", submits=False), "submit"),
    ],
)
def test_what_the_page_shows_to_be_an_act_asks(spot, kind):
    assert concern_of(spot).kind == kind


@pytest.mark.parametrize(
    "spot",
    [
        spot_with("Back", nearby=CHARGE, submits=False),
        spot_with("Terms of sale", nearby=CHARGE, role="link"),
        spot_with("When will I be charged?", nearby=CHARGE, submits=False),
        spot_with("Continue", nearby="You will not be charged yet."),
        spot_with("Proceed to checkout", heading="Basket", nearby="Total €40.00"),
        spot_with("Add to cart", heading="Desk lamp", nearby="€40.00"),
        spot_with("Next", FormField("Street"), FormField("Town"), heading="Delivery address"),
        spot_with("Go", FormField("Words", "search")),
        spot_with("Sign in", FormField("Name"), FormField("Password", "password")),
        spot_with("I accept the terms", role="checkbox"),
        spot_with("Ship to this address", heading="Address book"),
        spot_with("Continue", heading="Your basket", nearby="Total €40.00"),
        spot_with("Blue", heading="Lamp", nearby="€40.00, or €4 a month", submits=False),
        spot_with("Select", heading="Pro", nearby="€12, billed monthly", submits=False),
        spot_with("Download", heading="Receipt", nearby="€12 was charged to your card.", submits=False),
        spot_with("Work it out", FormField("Amount", value="€900"), heading="Loan calculator"),
        spot_with("Continue", FormField("Way to pay", "select", value="Pay on delivery"), heading="Step 2"),
        spot_with("Next", FormField("I accept the terms", "checkbox"), heading="Your details"),
    ],
    ids=lambda spot: spot.element.name,
)
def test_a_step_on_the_way_does_not(spot):
    assert concern_of(spot) is None


@pytest.mark.parametrize(
    ("spot", "words"),
    [
        (spot_with("Continue", nearby=f"Lamp €40.00\n{CHARGE}"), "Pay €498.99 here"),
        (spot_with("Pay €12.00 to Ada Ltd"), "Pay €12.00 to Ada Ltd here"),
        (spot_with("Place order", nearby="Lamp\n€40.00\nTotal\n€44.50"), "Pay €44.50 here"),
        (spot_with("Next", *TRANSFER), "Move 250.00 to Ada Ltd here"),
        (spot_with("Send", *MAIL), "Send “Figures” to ada@example.org here"),
        (spot_with("Save", nearby="Anyone can view this."), "Change who can see something here: Anyone can view this."),
    ],
)
def test_the_headline_names_what_is_at_stake(spot, words):
    concern = concern_of(spot)
    assert headline(concern, stakes_of(concern, spot), "here") == words


@pytest.mark.parametrize(
    ("spot", "words"),
    [
        (spot_with("Place order", FormField("Tip", value="5"), nearby="Total €45.00"), "Pay €45.00 here"),
        (spot_with("Place order", FormField("Tip", value="5"), nearby="Pizza €40.00"), ""),
        (spot_with("Place order", FormField("Recipient", value="Gran"), nearby="Total €45.00"), "Pay €45.00 here"),
        (spot_with("Place order", nearby="Free delivery over €50"), ""),
        (spot_with("Place order", nearby="Your balance\n€5,000.00"), ""),
        (spot_with("Place order", nearby="Lamp €40.00\nTotal savings €4.00"), ""),
        (spot_with("Continue", nearby="We will charge you €49 to Visa 4242."), "Pay €49 here"),
        (spot_with("Subscribe", nearby="€10 a Month"), "Pay €10 here"),
        (spot_with("Refund", nearby="Total €45.00"), "€45.00 is at stake here: “Refund”"),
        (spot_with("Pay", nearby="To\nAda Ltd\nAmount\n€740.00"), "Pay €740.00 to Ada Ltd here"),
        (spot_with("Share", FormField("Everyone", "radio"), heading="Who can see it?", nearby="Everyone"), ""),
    ],
)
def test_the_headline_claims_no_more_than_the_page_says(spot, words):
    concern = concern_of(spot)
    assert headline(concern, stakes_of(concern, spot), "here") == words


def test_recipients_that_are_cut_are_marked_as_cut():
    (field,) = PageEvidence(fields=(FormField("To", value="ada@example.org, " * 20),)).cut().fields
    assert field.value.endswith("…")


def test_an_item_of_a_pages_menu_that_opens_something_to_all_asks():
    spot = Spot(MAIN, Reading(Element("menu_item", "Anyone with the link"), in_page=True))
    assert concern_of(spot).kind == "share"


def test_among_several_amounts_none_is_called_the_price():
    spot = spot_with("Place order", nearby="Lamp €40.00\nDesk €120.00")
    concern = concern_of(spot)
    stakes = stakes_of(concern, spot)
    assert dict(stakes) == {"Amounts on the page": "€40.00, €120.00"}
    assert headline(concern, stakes, "here") == ""


@pytest.mark.parametrize(
    "amount", ["$1,299.00", "1.299,00 €", "1 299,00 zł", "CHF 1'299.50", "3,300円", "R$ 20", "499 kr", "0.5 BTC"]
)
def test_an_amount_is_found_as_it_is_written(amount):
    assert [found[0] for found in amounts_in(f"Due: {amount} today")] == [amount]


@pytest.mark.parametrize("text", ["€0.00", "Room 12", "12 TLS servers", "Prices in €"])
def test_other_numbers_are_no_amounts(text):
    assert not amounts_in(text)


def test_a_bank_account_is_known_by_its_check_digits():
    assert has_iban("de89 3704 0044 0532 0130 00")
    assert not has_iban("DE88 3704 0044 0532 0130 00")
