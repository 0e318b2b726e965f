"""Faults whose message is a sentence for the person."""


class HandrailError(Exception):
    """An error whose message says what went wrong and what to do about it."""


class DesktopError(HandrailError):
    """This desktop cannot be supervised."""


class NoDisplayError(DesktopError):
    """There is not even a screen to show a window on."""


class JournalError(HandrailError):
    """The log cannot be read or written."""


SCREEN_LOST = "Handrail lost its connection to the screen, so the session ended. Log in again, and start a new one."
