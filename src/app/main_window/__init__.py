"""The window for starting a session and for reading its log."""
