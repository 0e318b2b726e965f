"""Whether the welcome is still due."""

from app.config import paths
from app.gui.common import saved_state

_NAME = "is_welcome_due"


def is_due(*, has_sessions: bool) -> bool:
    """Whether to show the welcome. A yes is saved, since the drill leaves sessions behind."""
    due = saved_state.load(_NAME, not has_sessions and not paths.settings_file().exists())
    if due:
        saved_state.save(_NAME, value=True)
    return due


def note_as_seen() -> None:
    saved_state.save(_NAME, value=False)
