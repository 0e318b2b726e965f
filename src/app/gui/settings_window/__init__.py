"""The window that edits settings.toml."""
