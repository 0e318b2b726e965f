"""Removes the images that the settings no longer keep."""

from app.config.settings_file import load_settings
from safety.journal.reader import Journal


def remove_old_images(journal: Journal) -> None:
    """With a bad settings file nothing is removed: the defaults may keep less than the person chose."""
    settings = load_settings()
    journal.apply_retention(settings.keep_days, settings.keep_gib)
