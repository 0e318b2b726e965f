"""The second process: the only code that injects input, and the one that watches the person's."""
