"""Whether the welcome is still due."""

from app.config import paths
from app.gui.common import saved_state

_NAME = "is_welcome_due"


def is_possible() -> bool:
    """Whether the welcome may be due, as far as can be told without the journal."""
    return saved_state.load(_NAME, not paths.settings_file().exists())


def is_due(*, has_sessions: bool) -> bool:
    """Whether to show the welcome. The answer is saved, since the drill leaves sessions behind."""
    due = saved_state.load(_NAME, not has_sessions and not paths.settings_file().exists())
    if is_possible():
        saved_state.save(_NAME, due)
    return due


def note_as_seen() -> None:
    saved_state.save(_NAME, value=False)
