"""What pressing a control in a web page does, by the evidence around it. It applies where the name does not tell.

Strong evidence counts for any button that is not known to be harmless. Weak evidence counts only for one that submits a
form, or whose name leaves its meaning to the page.
"""

import re
from dataclasses import replace

from safety.desktop.elements import Element
from safety.desktop.page_evidence import CHECKED, PageEvidence
from safety.policy import meaning
from safety.policy.amounts import amounts_in
from safety.policy.concerns import Concern, act, deletion
from safety.policy.page_words import (
    CHOICE_TYPES,
    fields_for,
    is_covered,
    is_neutral,
    name_is,
    says,
    sentences_of,
)
from safety.policy.target import Spot

_MOST_FIELDS_OF_A_MESSAGE = 4
_LONGEST_PRICE_BUTTON = 5  # words
# A page's script can act on a tick at once, so a box that pays or deletes is asked about there too.
_ASKED_AT_THE_SUBMIT = ("agree", "send", "share", "account")
# Sites spell their addresses in English, whatever their language.
_ACCOUNT_ADDRESS = re.compile(r"\b(my-?)?(accounts?|profile|settings|security|admin|preferences)\b", re.IGNORECASE)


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
        concern = None
    else:
        concern = _by_strong_evidence(page, spot) or _by_weak_evidence(control, page, spot)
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
    """What the boxes that are ticked in a form say, for a button that may submit it."""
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
    return concerns


def _because(concern: Concern, evidence: str) -> Concern:
    return replace(concern, reason=f"{concern.reason} {evidence}")


def _is_price(control: Element) -> bool:
    is_short = len(control.name.split()) <= _LONGEST_PRICE_BUTTON
    is_one_amount = len(amounts_in(control.name)) == 1 and not name_is("range", control.name)
    return control.role == "button" and is_short and is_one_amount and not name_is("harmless", control.name)


def _is_harmless(control: Element, page: PageEvidence) -> bool:
    # A question as a name unfolds its answer.
    if name_is("harmless", control.name) or control.name.endswith(("?", "？")) or page.landmark == "search":
        return True
    if page.landmark == "navigation" and not page.submits:
        return True
    # A link leads somewhere, unless it is dressed as the button that goes on.
    return control.role != "button" and not is_neutral(control.name)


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
    if any(says("charge", one) and not says("no_charge", one) for one in sentences):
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


def _by_weak_evidence(control: Element, page: PageEvidence, spot: Spot) -> Concern | None:
    has_neutral_name = is_neutral(control.name) or not control.name
    if not (page.submits or has_neutral_name):
        return None
    if concern := _about_money(page, spot) or _about_others(control, page):
        return concern
    if meaning.says_for_ever(page.nearby):
        return _because(replace(act("discard"), is_permanent=True), "The page says that it cannot be undone.")
    if _is_search(page):
        return None
    is_saving = meaning.is_saving(control.name)
    if is_saving and _ACCOUNT_ADDRESS.search((spot.reading.address or "").partition("?")[0]):
        return _because(act("account"), "The page's address is that of an account's settings.")
    if page.submits and not is_covered(page.language):
        return Concern("submit", "This submits a form, in a language that Handrail has no word lists for.")
    is_unread = not (page.fields or page.heading or page.nearby)
    if page.submits and (is_unread or not has_neutral_name):
        return Concern("submit", "This submits a form, and Handrail cannot tell what that commits you to.")
    if name_is("commit", control.name) and control.role == "button" and not _is_reply(control, page):
        return Concern("submit", "This confirms something, and Handrail cannot tell what.")
    return None


def _about_money(page: PageEvidence, spot: Spot) -> Concern | None:
    if amounts_in(spot.reading.question):
        return _because(act("money"), "The dialog names an amount.")
    if spot.has_card:
        return _because(act("buy"), "A payment card was entered on this site.")
    sentences = [one for one in sentences_of(page) if not says("no_charge", one)]
    priced = [one for one in sentences if amounts_in(one)]
    if any(says("cost", one) or one.endswith(("?", "？")) for one in priced):
        return _because(act("buy"), "The page names a cost.")
    if priced and any(says("saved_card", one) for one in sentences):
        return _because(act("buy"), "The page names an amount and a way to pay.")
    if priced and says("last_step", page.heading):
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
