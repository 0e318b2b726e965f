"""What the names, labels and text of a web page say, by the lists under [page] and [field] in resources/words."""

import functools
import re
from typing import Literal

from safety.desktop.page_evidence import FormField, PageEvidence
from safety.policy import meaning
from safety.policy.amounts import has_iban
from safety.policy.cards import card_numbers
from safety.policy.word_forms import length_in_words, spell, spell_name
from safety.policy.word_lists import phrases, word_files

FieldKind = Literal["amount", "payee", "bank", "card", "new_password", "recipient", "subject"]

_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s+(?=\D)|(?<=[。！？])")
_WORDS_OF_A_HINT = re.compile(r"[-_.\[\]]+|(?<=[a-z])(?=[A-Z])")
_AUTOCOMPLETE: dict[FieldKind, re.Pattern[str]] = {
    "card": re.compile(r"\bcc-"),
    "amount": re.compile(r"\btransaction-amount\b"),
    "new_password": re.compile(r"\bnew-password\b"),
}
CHOICE_TYPES = ("checkbox", "radio")

_spelled = functools.lru_cache(maxsize=256)(spell)


def says(word_list: str, text: str) -> bool:
    """Whether a text has a phrase of that list under [page]."""
    return bool(text) and phrases(f"page.{word_list}").occur_in(_spelled(text))


def name_is(word_list: str, name: str) -> bool:
    return phrases(f"page.{word_list}").occur_in(spell_name(name))


def is_neutral(name: str) -> bool:
    """Whether a name takes its meaning from the page, as "Continue" and "Save" do."""
    return name_is("neutral", name) or name_is("commit", name) or meaning.is_affirmative(name)


def is_yes(name: str) -> bool:
    return phrases("answer.yes").occur_in(spell_name(name))


def is_storing(name: str) -> bool:
    """Whether a name says that the form's values are kept, as "Save" and "Update" do."""
    return meaning.is_saving(name) or name_is("update", name)


def words_in(text: str) -> float:
    return length_in_words(_spelled(text))


def sentences_of(page: PageEvidence) -> list[str]:
    """Those of the heading and the text nearby, each once."""
    sentences = dict.fromkeys(part.strip() for part in _SENTENCE_END.split(f"{page.heading}\n{page.nearby}"))
    return [sentence for sentence in sentences if sentence]


def is_covered(language: str) -> bool:
    """Whether there are word lists for it. A page that names no language is taken to have them."""
    return not language or re.split("[-_]", language.lower())[0] in word_files()


def is_field_for(kind: FieldKind, field: FormField) -> bool:
    if field.type in CHOICE_TYPES:
        return False
    if kind in _AUTOCOMPLETE and _AUTOCOMPLETE[kind].search(field.hints):
        return True
    if (kind == "bank" and has_iban(field.value)) or (kind == "card" and card_numbers(field.value)):
        return True
    # A page's own names for these are too often parts of other words' names, such as "page-title".
    hints = "" if kind in ("recipient", "subject", "payee") else _WORDS_OF_A_HINT.sub(" ", field.hints)
    return any(phrases(f"field.{kind}").occur_in(_spelled(words)) for words in (field.name, hints) if words)


def fields_for(kind: FieldKind, page: PageEvidence) -> list[FormField]:
    return [field for field in page.fields if is_field_for(kind, field)]
