"""What shows while a session runs. None of it takes the focus."""
