"""One past session: its summary, its timeline, what was sent, and what can be done with it."""
