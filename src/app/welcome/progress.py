"""Whether the welcome is still due."""

from app import paths, remembered

_NAME = "is_welcome_due"


def is_due(*, has_sessions: bool) -> bool:
    """Decided once, since the drill leaves sessions behind."""
    due = remembered.recall(_NAME, not has_sessions and not paths.settings_file().exists())
    if due:
        remembered.keep(_NAME, value=True)
    return due


def note_as_seen() -> None:
    remembered.keep(_NAME, value=False)
