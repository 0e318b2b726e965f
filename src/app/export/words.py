"""A consequential action and a check, as a report and the terminal word them."""

from safety.journal.digest import Consequence
from safety.text import one_line

STATUS = {"done": "Done", "refused": "Refused", "unknown": "May have happened"}
NOTHING = "Nothing was sent, bought, deleted or run, as far as Handrail could tell."
INTACT = "Every event and image is as it was written."
LIMIT = "Someone with your rights could rewrite the record together with its hashes, or remove a whole session."
_ALLOWED_BY = {
    "person": "allowed by you",
    "allowed_ahead": "allowed by you ahead",
    "app_allowed": "you allowed this app, which cannot be read",
    "settings": "not asked, by your settings",
}


def verdict(one: Consequence) -> str:
    if one.status == "refused":
        return "Not done, though allowed" if one.allowed_by else STATUS[one.status]
    return f"{STATUS[one.status]}, {_ALLOWED_BY.get(one.allowed_by or '', 'not asked')}"


def stakes(one: Consequence) -> list[tuple[str, str]]:
    """Label and text."""
    found = [("Command", one.command), *one.entered, ("Selected", ", ".join(one.selected))]
    found.append(("Target", "could not be read" * (one.category == "unreadable")))
    return [(one_line(label), one_line(text.replace("\n", "↵"))) for label, text in found if text]
