"""The main window, and its page for starting a session."""
