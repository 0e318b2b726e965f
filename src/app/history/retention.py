"""Removes what the settings no longer keep, and whole sessions."""

from app.config import paths
from app.config.settings_file import load_settings
from app.history.user_journal import open_file_history
from safety.errors import JournalError
from safety.journal.reader import Journal


def remove_expired(journal: Journal) -> None:
    """Old images, and old versions of files. With a bad settings file nothing is removed, since it may keep more."""
    settings = load_settings()
    journal.apply_retention(settings.keep_days, settings.keep_gib)
    if paths.undo_folder().exists():
        with open_file_history() as history:
            is_protecting = bool(settings.protected_folders)
            history.apply_retention(settings.keep_days, settings.undo_bytes, is_protecting=is_protecting)


def delete_session(journal: Journal, session_id: str) -> None:
    """Its versions of files go first, so that none is left that no session would lead to."""
    if (session := journal.session(session_id)) and session.outcome is None:
        raise JournalError("This session is still running. Stop it first.")
    if paths.undo_folder().exists():
        with open_file_history() as history:
            history.delete(session_id)
    journal.delete(session_id)
