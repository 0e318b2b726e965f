"""One session: its configuration, state, limits and the desktop that it runs on."""
