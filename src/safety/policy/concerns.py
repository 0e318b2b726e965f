"""Reasons to ask the person first."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from safety.desktop.elements import Element
from safety.policy.meaning import Kind
from safety.policy.site_names import UNKNOWN_SITE, WEB_SEARCH
from safety.text import one_line

ConcernKind = (
    Kind
    | Literal["command", "script", "password", "card", "unreadable", "unnamed", "no_answer", "unforeseen", "every"]
    | Literal["safety_check", "lost_files", "submit", "site"]
)

_LONGEST_PATH = 300
_WOULD: dict[Kind, str] = {
    "buy": "buy or pay for something",
    "money": "move money, or change an order or a payment",
    "delete": "delete something",
    "discard": "overwrite or discard something",
    "send": "send or publish something",
    "share": "change who can see or use something",
    "agree": "accept terms or grant trust",
    "account": "change an account or permissions",
    "install": "install or remove software",
    "upload": "choose a file to upload",
    "quit": "close, quit or shut down something",
}

# The gravest first. Those that one yes can cover for a whole text or app come after the acts.
_BY_GRAVITY = (
    *("command", "script", *_WOULD, "submit"),
    *("safety_check", "unforeseen", "unnamed", "password", "card", "no_answer", "every", "unreadable", "site"),
)

# Each payment has its own amount, and what is overwritten cannot be brought back.
_ASKED_EACH_TIME = ("buy", "money", "discard")

# What becomes of a deleted thing. "unknown" is for files, where the person would wonder.
Fate = Literal["trash", "gone", "unknown"]
_DELETING: dict[Fate | None, str] = {
    None: "This may delete something.",
    "trash": "This may delete something by moving it to the trash.",
    "gone": "This may delete something for good.",
    "unknown": "This may delete something. Handrail cannot tell whether it could be brought back.",
}


@dataclass(frozen=True)
class Concern:
    """One reason to ask before an action, such as that it may buy something."""

    kind: ConcernKind
    reason: str
    control: Element | None = None  # the one whose name gave rise to it
    command: str = ""
    is_permanent: bool = False  # it may be past undoing
    goes_to_trash: bool = False
    has_others: bool = False  # it stands for other concerns too, which a yes given ahead would not be about
    site: str = ""  # one that is not agreed yet, and that a yes agrees to

    @property
    def asks_in_every_mode(self) -> bool:
        return self.kind in ("command", "script")

    @property
    def is_consequential(self) -> bool:
        """Whether it is the act itself, as against a step on the way to one, or mere doubt."""
        return self.kind in (*_WOULD, "submit", "command", "script")

    @property
    def can_be_allowed_ahead(self) -> bool:
        is_of_a_control = self.control is not None and self.kind in (*_WOULD, "submit", "unnamed")
        is_offered = (is_of_a_control and self.kind not in _ASKED_EACH_TIME) or self.goes_to_trash
        return is_offered and not (self.is_permanent or self.has_others)


SCREENSHOT = Concern("unforeseen", "This takes a screenshot of the system's own, in which private apps show.")
PASSWORD = Concern("password", "This enters a password.")
NO_RULE = Concern("unforeseen", "Handrail has no rule for this tool, so it cannot tell what this would do.")
CARD_NUMBER = Concern(
    "card", "This enters what looks like a payment card's number. Allowing it covers its date and code too."
)
CARD_CODE = Concern("card", "This enters a payment card's security code.")


def act(kind: Kind, control: Element | None = None) -> Concern:
    return Concern(kind, f"This may {_WOULD[kind]}.", control)


def deletion(fate: Fate | None, control: Element | None = None, *, may_be_permanent: bool = False) -> Concern:
    is_permanent = may_be_permanent or fate == "gone"
    return Concern("delete", _DELETING[fate], control, is_permanent=is_permanent, goes_to_trash=fate == "trash")


def command(line: str, where: str) -> Concern:
    return Concern("command", f"This may run a command in {where}, with all your rights.", command=line)


def new_site(site: str) -> Concern:
    named = site if site in (WEB_SEARCH, UNKNOWN_SITE) else f'"{one_line(site, _LONGEST_PATH)}"'
    return Concern("site", f"This gives text to {named}, which is not among the agreed sites.", site=site)


def launch(program: str = "") -> Concern:
    """`program` is a path or a name, where one is known."""
    named = f'the program "{one_line(program, _LONGEST_PATH)}"' if program else "a program"
    return Concern("command", f"This may start {named}, with all your rights.")


def strictest(concerns: Iterable[Concern]) -> Concern | None:
    """The gravest concern, with the reasons of all. It can be allowed ahead only if each of them could."""
    ranked = sorted(concerns, key=_rank)
    if not ranked:
        return None
    first = ranked[0]
    # Of several ways to say what becomes of the same thing, the gravest is enough.
    told = [one for one in ranked if one is first or not one.kind == first.kind == "delete"]
    reasons = dict.fromkeys(one.reason for one in told)
    distinct = [reason for reason in reasons if not any(reason in other for other in reasons if other != reason)]
    return replace(
        first,
        reason=" ".join(distinct),
        site=next((one.site for one in ranked if one.site), ""),
        is_permanent=any(one.is_permanent for one in ranked),
        has_others=first.has_others
        or any(one.kind != first.kind or one.can_be_allowed_ahead < first.can_be_allowed_ahead for one in ranked),
    )


def _rank(concern: Concern) -> tuple[bool, bool, int]:
    """Of equals the one that was found first stays first."""
    return not concern.asks_in_every_mode, not concern.is_permanent, _BY_GRAVITY.index(concern.kind)
