"""The sites of a session, as the terminal, the review window and the report word them."""

from safety.journal.site_digest import Given, SiteDigest
from safety.text import one_line

HEADING = "Text given to sites"
AGREED_BY = {
    "allowed_sites": "one of your allowed sites",
    "trusted_sites": "one of your trusted sites",
    "front_tab": "open when you allowed the session",
    "task": "named in your task",
    "added": "added by you when you allowed the session",
    "answer": "allowed by you for this session",
    "always": "allowed by you always",
}
_LONGEST_TEXT = 300
_WITHOUT_TEXT = {
    "pasted": "pasted something that Handrail did not read",
    "dropped": "dropped something",
    "uploaded": "chose a file to upload",
    "opened": "opened a line that was edited in the address bar",
}


def title(one: SiteDigest) -> str:
    how = AGREED_BY.get(one.agreed_by or "")
    return one_line(f"{one.site} ({how})" if how else one.site)


def lines(one: SiteDigest) -> list[str]:
    return [f"Step {given.step}: {_deed(given)}" for given in one.given]


def as_text(sites: tuple[SiteDigest, ...]) -> str:
    """Each site, with what it got indented below it."""
    return "\n".join(line for one in sites for line in (title(one), *(f"    {line}" for line in lines(one))))


def _deed(given: Given) -> str:
    text = one_line(given.text.replace("\n", "↵"), _LONGEST_TEXT)
    deed = f"{one_line(given.way)} “{text}”" if text else _WITHOUT_TEXT.get(given.way, one_line(given.way))
    return deed if given.is_certain else f"{deed}, perhaps only in part"
