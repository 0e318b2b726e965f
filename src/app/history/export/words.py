"""A consequential action and a check, as a report and the terminal word them."""

from app.history.log_rows import REFUSALS
from safety.journal.digest import Consequence
from safety.journal.refusers import Refuser
from safety.text import one_line

STATUS = {"done": "Done", "refused": "Not done", "unknown": "May have happened"}
INTACT = "Every event, image and screen text is as it was written."
LIMIT = "Someone with your rights could rewrite the log together with its hashes, or remove a whole session."
_NAMES_IN_A_SUMMARY = 10
_ALLOWED_BY = {
    "person": "allowed by you",
    "allowed_ahead": "allowed by you ahead",
    "app_allowed": "you allowed this app, which cannot be read",
    "with_card": "allowed by you with the card's number",
    "settings": "not asked, by your settings",
}


def verdict(one: Consequence) -> str:
    if one.status == "refused":
        if one.allowed_by and one.refused_by in (None, "circumstances"):
            return "Not done, though allowed"
        return REFUSALS[one.refused_by] if one.refused_by else STATUS[one.status]
    if one.confirms_step:
        return f"{STATUS[one.status]}, allowed by you with step {one.confirms_step}"
    return f"{STATUS[one.status]}, {_ALLOWED_BY.get(one.allowed_by or '', 'not asked')}"


def refusals(counts: dict[Refuser, int]) -> str:
    """Who refused how many steps. Empty if none was refused."""
    return "  ·  ".join(f"{REFUSALS[refuser]}: {count}" for refuser, count in counts.items())


def selection(names: tuple[str, ...], count: int | None, most_names: int) -> tuple[str, list[str]]:
    """A heading, and the first names. A count is claimed only where it was read."""
    shown = [one_line(name) for name in names[:most_names]]
    if count is None:
        return "Selected, as far as can be read", shown + ["and more"] * (len(names) > len(shown))
    if count > len(shown):
        shown.append(f"and {count - len(shown):,} more" if shown else "The names cannot be read")
    return f"Selected ({count:,})", shown


def stakes(one: Consequence) -> list[tuple[str, str]]:
    """Label and text."""
    heading, names = selection(one.selected, one.selected_count, _NAMES_IN_A_SUMMARY)
    found = [
        *one.stakes,
        ("Action", one.sentence if one.headline else ""),
        ("Command", one.command),
        ("The program said", one.dialog),
        *one.entered,
        (heading, ", ".join(names)),
    ]
    # Only the reason tells the trash from a deletion for good, and names a program that was started.
    needs_reason = one.category == "delete" or (one.category == "command" and not one.command)
    found.append(("Effect", one.why if needs_reason else ""))
    found.append(("Target", "could not be read" * (one.category == "unreadable")))
    return [(one_line(label), one_line(text.replace("\n", "↵"))) for label, text in found if text]
