"""A text for a site, as a question shows it and as the log keeps it."""

import re

from safety import actions
from safety.guard.step import Step
from safety.journal.secrets import CARD, LONGEST_PASSWORD, PASSWORD, WITHHELD, Secrets, pieces
from safety.policy.agreed_sites import GivenText
from safety.policy.cards import card_numbers
from safety.policy.site_names import UNKNOWN_SITE, addresses_in

_NOT_READ = "(Handrail cannot read what would be pasted. It may be a text, a picture or a file.)"
_DRAGGED = "(Whatever is dragged. Handrail cannot read it.)"


def for_question(given: GivenText, step: Step, secrets: Secrets) -> str:
    if given.way == "typed" and given.site == UNKNOWN_SITE:  # its field may be one for a password
        return for_log(given, step, secrets)
    text = given.whole if given.may_be_address else given.text
    return _masked(text or "", given, secrets) or {"pasted": _NOT_READ, "dropped": _DRAGGED}.get(given.way, "")


def for_log(given: GivenText, step: Step, secrets: Secrets) -> str:
    """Empty where there is no text, or it was not read."""
    if given.way == "typed" and isinstance(step.action, actions.Type):
        return secrets.as_logged(pieces(step.text_ahead)[0])
    if given.way == "opened":  # the line may hold the person's own keys
        return ""
    text = _masked(given.text or "", given, secrets)
    is_withheld = step.hides_key if given.way == "typed" else _may_be_password(text)
    return WITHHELD if is_withheld and not given.is_secret else text


def _masked(text: str, given: GivenText, secrets: Secrets) -> str:
    masked = text
    for number in card_numbers(text):
        masked = masked.replace(number, CARD)
    masked = secrets.scrub(masked)
    return PASSWORD if given.is_secret and masked == text else masked


def _may_be_password(text: str) -> bool:
    return bool(re.fullmatch(r"\S+", text.strip())) and len(text) <= LONGEST_PASSWORD and not addresses_in(text)
