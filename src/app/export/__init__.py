"""A session as one file: a report to read, JSON Lines for programs, or a table."""

from pathlib import Path

from safety.errors import HandrailError
from safety.journal.reader import Journal

FORMATS = ("html", "jsonl", "csv")


def export(journal: Journal, session_id: str, format: str, path: Path, *, with_content: bool) -> None:
    """Whole or not at all, and for the owner only. Content is images and typed text. Raises HandrailError."""
    raise HandrailError("Export is not available yet.")
