"""What a session opened and what Handrail could not judge, as the terminal, the review and the report word it."""

from collections.abc import Sequence
from dataclasses import replace

from app.history import session_files, site_words
from app.history.session_files import SessionFiles
from safety.journal.digest import Consequence, Digest
from safety.journal.note_digest import NoteChange
from safety.journal.page_digest import PageDigest, UnreadBrowser
from safety.journal.unjudged import Cause, Unjudged
from safety.text import one_line

CONSEQUENCES = "Sent, paid or deleted"
OPENED = "Opened, as far as Handrail saw"
UNJUDGED = "What Handrail could not judge"
NOTES = "Notes for later sessions"
NONE_RECOGNISED = "Handrail recognised no payment, message, deletion or command."
_NONE_BUT_FILES = "Handrail recognised no payment, message or command. For files, see the list of changes."
_NOTHING = "Nothing was sent, paid, deleted or run, as far as Handrail could tell."
_NOT_RECORDED = "This log is from an earlier Handrail, which noted only the sites that got input."
_MOST_STEPS = 12
_MOST_FILES = 20
_LONGEST_NOTE = 300
_CAUSES: dict[Cause, str] = {
    "unreadable": "the app could not be read",
    "unnamed": "the control had no name",
    "no_answer": "the app did not answer",
    "language": "a form was submitted in a language that Handrail has no word lists for",
    "submit": "something was submitted or confirmed, and Handrail could not tell what",
    "unforeseen": "Handrail could not foresee what the input would reach",
}


def opened(pages: PageDigest) -> list[str]:
    lists = {"Sites": pages.sites, "Local files": pages.files}
    lines = [f"{name}: {', '.join(map(one_line, entries))}" for name, entries in lists.items() if entries]
    lines += map(_unread_line, pages.unread)
    return lines if pages.is_recorded else [*lines, _NOT_RECORDED]


def sites(found: Digest) -> list[str]:
    """What each site was given, and then what was only opened."""
    given = {one.site for one in found.sites}
    others = [*(site for site in found.pages.sites if site not in given), *found.pages.files]
    only_opened = [f"{OPENED}: {', '.join(map(one_line, others))}"] if others else []
    doubts = opened(replace(found.pages, sites=(), files=()))
    return [*site_words.as_text(found.sites).splitlines(), *only_opened, *doubts]


def apps_used(found: Digest) -> str:
    return f"Apps used: {one_line(', '.join(found.apps)) or 'none'}"


def unjudged(found: Digest) -> list[str]:
    return list(map(_unjudged_line, found.unjudged))


def notes(found: Digest) -> list[str]:
    return list(map(_note_line, found.notes))


def without_consequences(found: Digest, files: SessionFiles) -> str:
    """What stands in place of an empty list of what was sent, paid or deleted."""
    opening = _NONE_BUT_FILES if files.may_have_removed else NONE_RECOGNISED
    if found.unjudged:
        return f"{opening} It could not judge every step, so there may have been one."
    if found.sites:
        return f"{opening} Text was given to a site, which can read it before any button is pressed."
    if found.has_gaps:
        return f"{opening} It does not know all that happened in the browser."
    return opening if files.may_have_removed else _NOTHING


def title(one: Consequence) -> str:
    """What was at stake, where that was read, and else the action."""
    return one_line(one.headline or one.sentence)


def sections(found: Digest) -> dict[str, list[str]]:
    """The lines under each heading that has any."""
    every = {
        UNJUDGED: unjudged(found),
        NOTES: notes(found),
        OPENED: opened(found.pages),
        site_words.HEADING: site_words.as_text(found.sites).splitlines(),
    }
    return {heading: lines for heading, lines in every.items() if lines}


def as_text(found: Digest, files: SessionFiles) -> list[str]:
    """A paragraph for each section."""
    every = sections(found) | {session_files.HEADING: files.lines(_MOST_FILES)}
    return ["\n  ".join([f"{heading}:", *lines]) for heading, lines in every.items() if lines]


def _note_line(change: NoteChange) -> str:
    done, perhaps = ("Deleted", "May have deleted") if change.text is None else ("Wrote", "May have written")
    text = f": {one_line(' '.join(change.text.split()), _LONGEST_NOTE)}" if change.text else ""
    return f"{done if change.is_certain else perhaps} “{one_line(change.name)}”{text}"


def _unread_line(browser: UnreadBrowser) -> str:
    app = one_line(browser.app)
    if browser.was_ever_read:
        return f"{app} could not be read at step {browser.step}, so some of its sites may be missing."
    return f"{app} could not be read, so its sites are unknown."


def _unjudged_line(one: Unjudged) -> str:
    place = f" in {one_line(one.app)}" if one.app else ""
    return f"{_steps(one.steps)}{place}: {_CAUSES[one.cause]}."


def _steps(numbers: Sequence[int]) -> str:
    rest = f" and {len(numbers) - _MOST_STEPS:,} more" if len(numbers) > _MOST_STEPS else ""
    return f"{'Step' if len(numbers) == 1 else 'Steps'} {', '.join(map(str, numbers[:_MOST_STEPS]))}{rest}"
