"""What an agent can ask for. Each action is declared once, in `definitions.py`, and reads as `actions.Click` here."""

from safety.actions.definitions import *  # noqa: F403
