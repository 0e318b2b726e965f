"""The app's own errors, and the exit status for each error and outcome."""

from safety.errors import HandrailError

WRONG_CALL = 2
EXIT_STATUS = {"finished": 0, "failed": 1, "stopped": 3, "declined": 4, "limit": 5}


class UsageError(HandrailError):
    """A wrong call or a bad settings file."""


def exit_status(error: HandrailError) -> int:
    return WRONG_CALL if isinstance(error, UsageError) else EXIT_STATUS["failed"]


def describe_journal_error(error: BaseException) -> str:
    """A sentence for the person. Of an unexpected error it names only the kind, since its text could hold anything."""
    if isinstance(error, HandrailError):
        return str(error)
    return f"Handrail met an unexpected error in the log ({type(error).__name__}). The log may be damaged."
