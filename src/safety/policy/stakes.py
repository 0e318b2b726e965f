"""What an act in a web page puts at stake, as text: the amount and the payee, the recipients, who will see it."""

import re
from itertools import pairwise
from typing import NamedTuple

from safety.desktop.elements import Selection
from safety.desktop.page_evidence import CHECKED, FormField
from safety.desktop.program_kinds import is_kind
from safety.policy import meaning
from safety.policy.amounts import amounts_in
from safety.policy.concerns import Concern
from safety.policy.page_words import FieldKind, fields_for, is_field_for, says, sentences_of
from safety.policy.target import Spot
from safety.text import one_line

_LONGEST = 200
_FILES_IN_A_HEADLINE = 2
_LONGEST_NAME = 60
_TELLING_LISTS = ("charge", "loss", "delivery", "binding")
# "to" in the listed languages that put it before a name, and then up to five words that begin with a capital.
_PAYEE = re.compile(r"\s+(?:to|an|à|a|para|aan|naar|till|dla|pro)\s+((?:[A-ZÀ-ÞĀ-Ž][\w&'’-]*\s?){1,5})")


class Stake(NamedTuple):
    """One thing that is at stake, such as "Amount" and "€12.00"."""

    label: str
    text: str


AMOUNT = "Amount"
PAYEE = "Payee"
RECIPIENTS = "Recipients"
SUBJECT = "Subject"
AUDIENCE = "Who will see it"


def stakes_of(concern: Concern, spot: Spot) -> tuple[Stake, ...]:
    """Only what the control, its dialog, its form or the text beside it says. It is empty where they say nothing."""
    if not concern.is_consequential or spot.reading.is_from_pixels:
        return ()
    page = spot.reading.page
    name = concern.control.name if concern.control else ""
    sentences = sentences_of(page) if page else []
    found: dict[str, str] = {}
    if concern.kind in ("buy", "money", "submit"):
        found |= _payment(name, [*sentences, spot.reading.question], spot)
    if concern.kind in ("buy", "money", "account", "submit"):
        found["Bank account"] = _values("bank", spot)
    if concern.kind in ("send", "share", "submit"):
        found[RECIPIENTS] = _values("recipient", spot)
        found[SUBJECT] = _values("subject", spot)
        found[AUDIENCE] = _audience(name, sentences, page.fields if page else ())
    if page:
        ticked = [field.name for field in page.fields if field.value == CHECKED and meaning.meaning_of(field.name)]
        found["Ticked"] = "; ".join(ticked)
        found["The page says"] = next((one for one in sentences if any(says(kind, one) for kind in _TELLING_LISTS)), "")
    return tuple(Stake(label, one_line(text, _LONGEST)) for label, text in found.items() if text)


def headline(concern: Concern, stakes: tuple[Stake, ...], place: str) -> str:
    """The act in a few words, such as "Pay €12.00 to Ada Ltd on shop.example". Empty where too little is known."""
    known = dict(stakes)
    payee = f" to {known[PAYEE]}" if PAYEE in known else ""
    name = one_line(concern.control.name, _LONGEST_NAME) if concern.control else ""
    is_paying = concern.kind == "buy" and not says("receiving", name)
    if AMOUNT in known and (is_paying or (concern.kind == "money" and payee)):
        verb = "Pay" if concern.kind == "buy" else "Move"
        return f"{verb} {known[AMOUNT]}{payee} {place}"
    if AMOUNT in known and concern.kind in ("buy", "money"):  # it may as well be a refund, or a new limit
        return f"{known[AMOUNT]} is at stake {place}" + (f": “{name}”" if name else "")
    if concern.kind == "send" and RECIPIENTS in known:
        subject = f" “{known[SUBJECT]}”" if SUBJECT in known else ""
        return f"Send{subject} to {known[RECIPIENTS]} {place}"
    if concern.kind == "share" and AUDIENCE in known:
        return f"Change who can see something {place}: {known[AUDIENCE]}"
    return ""


def files_headline(concern: Concern, selected: Selection, spot: Spot) -> str:
    """Such as "Move “a.txt”, “b.txt” and 2 more to the trash in Thunar". Empty where the files are not known."""
    if concern.kind != "delete" or not (selected.names and selected.count and is_kind(spot.window, "file_manager")):
        return ""
    names = [f"“{one_line(name, _LONGEST_NAME)}”" for name in selected.names[:_FILES_IN_A_HEADLINE]]
    others = selected.count - len(names)
    files = ", ".join(names) + (f" and {others} more" if others > 0 else "")
    return (
        f"Move {files} to the trash in {spot.window.display_name}"
        if concern.goes_to_trash
        else f"Delete {files} in {spot.window.display_name}"
    )


def _values(kind: FieldKind, spot: Spot) -> str:
    fields = fields_for(kind, spot.reading.page) if spot.reading.page else ()
    return ", ".join(field.value for field in fields if field.value)


def _payment(name: str, sentences: list[str], spot: Spot) -> dict[str, str]:
    """The amount from the surest source that names just one. A guess among several would mislead."""
    fields = spot.reading.page.fields if spot.reading.page else ()
    entered = [field.value for field in fields if field.value and is_field_for("amount", field)]
    # Without an amount or an account in the form, its "Recipient" or "To" is where a parcel or a train goes.
    payee = _values("payee", spot) if entered or _values("bank", spot) else _listed_payee(sentences, fields)
    charges = [one for one in sentences if says("charge", one) and not says("no_charge", one)]
    for source in ([name], charges, _totals(sentences)):
        if sole := _sole_amount(source, payee):
            return sole | {"Amount entered": ", ".join(entered)}
    texts = [*sentences, *(field.value for field in fields)]
    shown = dict.fromkeys(amount[0] for text in texts for amount in amounts_in(text))
    # Beside a price, an entered amount may be only the tip.
    if len(entered) == 1 and (payee or set(shown) <= set(entered)):
        return {AMOUNT: entered[0], PAYEE: payee}
    if len(shown) == 1 and not entered and (sole := _sole_amount(_without_limits(texts), payee)):
        return sole
    return {"Amount entered": ", ".join(entered), "Amounts on the page": ", ".join(shown), PAYEE: payee}


def _sole_amount(texts: list[str], payee: str) -> dict[str, str]:
    """Empty unless the texts name exactly one."""
    found = [amount for text in texts for amount in amounts_in(text)]
    if len({amount[0] for amount in found}) != 1:
        return {}
    named = [match for amount in found if (match := _PAYEE.match(amount.string, amount.end()))]
    # "€5 to Visa" names the card, and "€5 a Month" the period.
    names = (match[1].strip() for match in named if not (says("saved_card", match[1]) or says("cost", match[0])))
    return {AMOUNT: found[0][0], PAYEE: payee or next(names, "")}


def _without_limits(texts: list[str]) -> list[str]:
    """Leaves out a balance, a saving or a threshold. In a table, the word for it stands in the cell before."""
    pairs = zip(["", *texts], texts, strict=False)
    return [text for before, text in pairs if not (says("no_price", text) or says("no_price", before))]


def _listed_payee(sentences: list[str], fields: tuple[FormField, ...]) -> str:
    """A page that sums up a transfer has a line for each label, and one after it for the value."""
    if fields or not any(is_field_for("amount", FormField(one)) for one in sentences):
        return ""
    labels = (pair for pair in pairwise(sentences) if len(pair[0].split()) == 1)
    return next((value for label, value in labels if is_field_for("payee", FormField(label))), "")


def _totals(sentences: list[str]) -> list[str]:
    """In a table, the amount stands in the cell after the word."""
    pairs = zip(sentences, [*sentences[1:], ""], strict=True)
    totals = [pair for pair in pairs if says("total", pair[0]) and not says("no_price", pair[0])]
    return [one if amounts_in(one) else following for one, following in totals]


def _audience(name: str, sentences: list[str], fields: tuple[FormField, ...]) -> str:
    chosen = [field.name if field.value == CHECKED else field.value for field in fields if field.type != "textarea"]
    # A choice that was not made is among the sentences too, and a question names nobody.
    passed_over = {field.name for field in fields if field.value != CHECKED}
    stated = [one for one in reversed(sentences) if one not in passed_over and not one.endswith(("?", "？"))]
    return next((words for words in (name, *chosen, *stated) if says("audience", words)), "")
