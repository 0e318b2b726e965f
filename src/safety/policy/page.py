"""What pressing a control in a web page does, by the evidence around it. It applies where the name does not tell.

Strong evidence counts for any button that is not known to be harmless. Weak evidence counts for one that submits a
form, or whose name leaves its meaning to the page. For a button with a phrase of its own, such as "Count me in", only
the page's sentences count, since the fields around it may belong to something else.
"""

import re
from dataclasses import replace

from safety.desktop.elements import Element
from safety.desktop.page_evidence import CHECKED, PageEvidence
from safety.policy import meaning
from safety.policy.amounts import amounts_in, has_masked_card
from safety.policy.concerns import Concern, act, deletion
from safety.policy.page_words import (
    CHOICE_TYPES,
    fields_for,
    is_covered,
    is_neutral,
    is_storing,
    is_yes,
    name_is,
    says,
    sentences_of,
    words_in,
)
from safety.policy.target import Spot

_MOST_FIELDS_OF_A_MESSAGE = 4
_MOST_FIELDS_OF_A_CONTACT = 3
# These are in words.
_LONGEST_PRICE_BUTTON = 5
_SHORTEST_PHRASE = 1.5  # one word is more likely a size, a colour or a tool
_SHORTEST_STATEMENT = 5
_QUESTION_MARKS = ("?", "？")
# A page's script can act on a tick at once, so a box that pays or deletes is asked about there too.
_ASKED_AT_THE_SUBMIT = ("agree", "send", "share", "account")
# Sites spell their addresses in English, whatever their language.
_ACCOUNT_ADDRESS = re.compile(r"\b(my-?)?(accounts?|profile|settings|security|admin|preferences)\b", re.IGNORECASE)
_IN_UNKNOWN_LANGUAGE = Concern("submit", "This submits a form, in a language that Handrail has no word lists for.")


def page_concern(control: Element, spot: Spot) -> Concern | None:
    """For the control that `spot.reading.page` is about."""
    page = spot.reading.page
    if page is None or control.opens_menu:
        return None
    if control.role == "checkbox":
        concern = None if _waits_for_submit(page) else _switching(control, page)
    elif _is_price(control):
        concern = _because(act("buy"), "The button shows a price.")
    elif _is_harmless(control, page):
        concern = _paying_all_the_same(control, page)
    elif page.submits or is_neutral(control.name) or not control.name:
        concern = _by_strong_evidence(page, spot) or _by_weak_evidence(control, page, spot)
    else:
        concern = _by_strong_evidence(page, spot) or _by_own_phrase(control, page, spot)
    return concern and replace(concern, control=control)


def may_commit_in_page(control: Element, page: PageEvidence) -> bool:
    """Whether pressing it could be an act at all. A field stands for the form that Enter in it submits."""
    if control.opens_menu:
        return False
    if control.role == "checkbox":
        return not _waits_for_submit(page)
    pressed = Element("button", "") if control.is_one_line_field else control
    return not (_is_harmless(pressed, page) or _is_search(page))


def is_on_the_way(named: Concern, control: Element, page: PageEvidence | None) -> bool:
    """Whether a control whose name raises a concern only prepares the act, which is asked about when it comes."""
    if page is None:
        return False
    if control.role == "link":
        return named.kind == "account" and name_is("sign_up", control.name)
    return control.role == "checkbox" and _waits_for_submit(page) and named.kind in _ASKED_AT_THE_SUBMIT


def _waits_for_submit(page: PageEvidence) -> bool:
    return page.in_form and not page.switches


def ticked_concerns(control: Element, page: PageEvidence | None) -> list[Concern]:
    """What the ticked boxes and the chosen command of a form say, for a button that may submit it."""
    if page is None or control.role != "button" or not page.in_form or control.opens_menu:
        return []
    if not page.submits and name_is("harmless", control.name):
        return []
    concerns = []
    for field in page.fields:
        if field.type in CHOICE_TYPES and field.value == CHECKED:
            found = meaning.meaning_of(field.name)
            concern = act(found.kind) if found else _switching(Element("checkbox", field.name), PageEvidence())
            if concern:
                concerns.append(replace(concern, control=control, is_permanent=bool(found and found.is_permanent)))
    return concerns + _chosen_commands(control, page)


def _chosen_commands(control: Element, page: PageEvidence) -> list[Concern]:
    """A list of rows has a drop-down of commands, such as "Delete selected", and a button such as "Apply"."""
    if name_is("harmless", control.name) or not (page.submits or is_neutral(control.name)):
        return []
    chosen = filter(None, (meaning.meaning_of(field.value) for field in page.fields if field.type == "select"))
    # "Pay by card" in a drop-down is only a way to pay.
    commands = [found for found in chosen if found.kind not in ("buy", "money")]
    return [replace(act(found.kind, control), is_permanent=found.is_permanent) for found in commands]


def choice_concern(item: Element) -> Concern | None:
    """For an item of a page's own menu or list, which takes effect as soon as it is chosen."""
    return act("share", item) if says("audience", item.name) else None


def _because(concern: Concern, evidence: str) -> Concern:
    return replace(concern, reason=f"{concern.reason} {evidence}")


def _is_price(control: Element) -> bool:
    is_short = len(control.name.split()) <= _LONGEST_PRICE_BUTTON
    is_one_amount = len(amounts_in(control.name)) == 1 and not name_is("range", control.name)
    is_offer = name_is("for_a_price", control.name) or not name_is("harmless", control.name)
    return control.role == "button" and is_short and is_one_amount and is_offer


def _is_harmless(control: Element, page: PageEvidence) -> bool:
    # A question as a name unfolds its answer.
    if name_is("harmless", control.name) or control.name.endswith(_QUESTION_MARKS) or page.landmark == "search":
        return True
    if page.landmark == "navigation" and not page.submits:
        return True
    # A link leads somewhere, unless it is dressed as the button that goes on.
    return control.role != "button" and not (is_neutral(control.name) or name_is("call_to_action", control.name))


def _paying_all_the_same(control: Element, page: PageEvidence) -> Concern | None:
    """Names such as "Download" and "Checkout" are harmless on most pages, and pay on some."""
    if control.role != "button" or not name_is("may_pay", control.name):
        return None
    if any(amounts_in(one) for one in _charges(page)):
        return _because(act("buy"), "The page speaks of a charge.")
    if any(field.value for field in fields_for("card", page)):
        return _because(act("buy"), "The form takes a payment card.")
    return None


def _charges(page: PageEvidence) -> list[str]:
    return [one for one in sentences_of(page) if says("charge", one) and not says("no_charge", one)]


def _switching(control: Element, page: PageEvidence) -> Concern | None:
    if says("audience", control.name) or says("audience", page.heading):
        return act("share")
    if says("recurring", control.name):
        return act("money")
    if says("security", control.name) or says("security", page.heading):
        return act("account")
    return None


def _by_strong_evidence(page: PageEvidence, spot: Spot) -> Concern | None:
    sentences = sentences_of(page)
    if _charges(page):
        return _because(act("buy"), "The page speaks of a charge.")
    if fields_for("card", page):
        return _because(act("buy"), "The form takes a payment card.")
    has_amount = bool(fields_for("amount", page)) or any(amounts_in(field.value) for field in page.fields)
    if has_amount and (fields_for("payee", page) or fields_for("bank", page)):
        return _because(act("money"), "The form has an amount and a payee.")
    if fields_for("bank", page):
        return _because(act("account"), "The form takes a bank account.")
    if fields_for("new_password", page) or sum(field.type == "password" for field in page.fields) > 1:
        return _because(act("account"), "The form sets a password.")
    # "Deleted after 30 days" is a standing rule, and no effect of a button.
    if any(says("loss", one) and not says("standing", one) for one in sentences):
        is_for_good = meaning.says_for_ever(page.nearby)
        return _because(deletion("gone" if is_for_good else None), "The page says that something will be gone.")
    if any(says("delivery", one) for one in sentences):
        return _because(act("send"), "The page says that others will get it.")
    if any(says("binding", one) for one in sentences):
        return _because(act("agree"), "The page says that this binds you.")
    if amounts_in(spot.reading.question) and not is_covered(page.language):
        return _because(act("money"), "The dialog names an amount.")
    return None


def _by_own_phrase(control: Element, page: PageEvidence, spot: Spot) -> Concern | None:
    """For a button that submits no form, under a name that no list has."""
    # A page that is driven by scripts has fields and a button, but no form.
    if not is_covered(page.language) and _has_entries(page) and not _is_search(page):
        return _IN_UNKNOWN_LANGUAGE
    if words_in(control.name) < _SHORTEST_PHRASE:
        return _by_way_to_pay(page) if has_masked_card(page.nearby) else None
    if concern := _by_price(page, spot) or _by_warning(page):
        return concern
    if any(says("audience", one) and words_in(one) >= _SHORTEST_STATEMENT for one in sentences_of(page)):
        return _because(act("share"), "The page says who will see it.")
    return None


def _has_entries(page: PageEvidence) -> bool:
    return any(field.value and field.type not in (*CHOICE_TYPES, "select") for field in page.fields)


def _by_weak_evidence(control: Element, page: PageEvidence, spot: Spot) -> Concern | None:
    has_neutral_name = is_neutral(control.name) or not control.name
    if says("calculator", page.heading) and not spot.has_card:
        return None
    if concern := _about_money(page, spot) or _about_others(control, page) or _by_warning(page):
        return concern
    if concern := _by_question(control, page):
        return concern
    if _is_search(page):
        return None
    if concern := _about_account(control, page, spot):
        return concern
    if not is_covered(page.language) and (page.submits or _has_entries(page)):
        return _IN_UNKNOWN_LANGUAGE
    is_unread = not (page.fields or page.heading or page.nearby)
    if page.submits and (is_unread or not has_neutral_name):
        return Concern("submit", "This submits a form, and Handrail cannot tell what that commits you to.")
    is_confirming = name_is("commit", control.name) or (page.submits and not page.fields and is_yes(control.name))
    if is_confirming and control.role == "button" and not _is_reply(control, page):
        return Concern("submit", "This confirms something, and Handrail cannot tell what.")
    return None


def _by_warning(page: PageEvidence) -> Concern | None:
    if meaning.says_for_ever(page.nearby):
        return _because(replace(act("discard"), is_permanent=True), "The page says that it cannot be undone.")
    return None


def _by_question(control: Element, page: PageEvidence) -> Concern | None:
    """A page may ask "Remove this member?" in its own text, where a program would open a dialog."""
    questions = " ".join(one for one in sentences_of(page) if one.endswith(_QUESTION_MARKS))
    found = meaning.meaning_of_answer(control.name, questions) if questions and not _has_entries(page) else None
    if found is None:
        return None
    return _because(replace(act(found.kind), is_permanent=found.is_permanent), "It answers a question on the page.")


def _about_account(control: Element, page: PageEvidence, spot: Spot) -> Concern | None:
    if not is_storing(control.name):
        return None
    if any(field.type == "password" for field in page.fields):
        return _because(act("account"), "The form asks for a password before it is saved.")
    if len(page.fields) <= _MOST_FIELDS_OF_A_CONTACT and any(field.type in ("email", "tel") for field in page.fields):
        return _because(act("account"), "The form saves an email address or a phone number.")
    if _ACCOUNT_ADDRESS.search((spot.reading.address or "").partition("?")[0]):
        return _because(act("account"), "The page's address is that of settings or of an administrator's page.")
    return None


def _priced(page: PageEvidence) -> list[str]:
    return [one for one in sentences_of(page) if amounts_in(one) and not says("no_charge", one)]


def _by_price(page: PageEvidence, spot: Spot) -> Concern | None:
    if amounts_in(spot.reading.question):
        return _because(act("money"), "The dialog names an amount.")
    priced = _priced(page)
    if any(says("cost", one) or one.endswith(_QUESTION_MARKS) for one in priced):
        return _because(act("buy"), "The page names a cost.")
    if priced and says("last_step", page.heading):
        return _because(act("buy"), "The page asks you to check an amount.")
    return _by_way_to_pay(page)


def _by_way_to_pay(page: PageEvidence) -> Concern | None:
    sentences = [one for one in sentences_of(page) if not says("no_charge", one)]
    if _priced(page) and any(says("saved_card", one) or has_masked_card(one) for one in sentences):
        return _because(act("buy"), "The page names an amount and a way to pay.")
    return None


def _about_money(page: PageEvidence, spot: Spot) -> Concern | None:
    if spot.has_card:
        return _because(act("buy"), "A payment card was entered on this site.")
    if concern := _by_price(page, spot):
        return concern
    has_total = bool(_priced(page)) and any(says("total", one) for one in sentences_of(page))
    # With nothing left to fill in, a total is the last step, unless it is the cart's.
    if has_total and page.submits and not page.fields and not says("range", page.heading):
        return _because(act("buy"), "The page asks you to check an amount.")
    has_amount = any(amounts_in(field.value) and not name_is("range", field.name) for field in page.fields)
    if fields_for("amount", page) or (has_amount and not _is_search(page)):
        return _because(act("money"), "The form takes an amount.")
    return None


def _about_others(control: Element, page: PageEvidence) -> Concern | None:
    """Who gets something, sees it, or gets into an account."""
    texts = [field for field in page.fields if field.type not in (*CHOICE_TYPES, "select")]
    has_text_area = any(field.type == "textarea" for field in texts)
    has_recipient = any(_may_be_a_person(field.type, field.value) for field in fields_for("recipient", page))
    if has_recipient or (has_text_area and fields_for("subject", page) and not is_neutral(control.name)):
        return _because(act("send"), "The form has a recipient or a subject.")
    if has_text_area and len(texts) <= _MOST_FIELDS_OF_A_MESSAGE:
        is_message = any(meaning.is_message_box(field.name) for field in texts)
        is_only_field = (
            page.submits and len(texts) == 1 and bool(texts[0].value) and not meaning.is_saving(control.name)
        )
        if is_message or is_only_field or name_is("commit", control.name) or not is_neutral(control.name):
            return _because(act("send"), "The form holds a message.")
    chosen = [field.value for field in page.fields if field.type == "select"]
    labels = [page.heading, *chosen, *(field.name for field in page.fields if field.type not in CHOICE_TYPES)]
    if any(says("audience", one) for one in (*labels, *sentences_of(page))):
        return _because(act("share"), "The page says who will see it.")
    if any(says("recurring", one) for one in labels):
        return _because(act("money"), "The form is about payments that recur, or their limit.")
    if any(says("security", one) for one in labels):
        return _because(act("account"), "The form is about who gets into an account.")
    return None


def _may_be_a_person(field_type: str, value: str) -> bool:
    """A field named "To" also takes the end of a journey, or of a range of dates."""
    return field_type == "email" or "@" in value


def _is_search(page: PageEvidence) -> bool:
    return any(field.type == "search" for field in page.fields)


def _is_reply(control: Element, page: PageEvidence) -> bool:
    """Without a message beside it, "Reply" only opens the box for one."""
    return not page.submits and meaning.is_message_box(control.name)
