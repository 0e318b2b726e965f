"""Exit statuses."""

from safety.errors import HandrailError

WRONG_CALL = 2
EXIT_STATUS = {"finished": 0, "failed": 1, "stopped": 3, "declined": 4, "limit": 5}


class UsageError(HandrailError):
    """A wrong call or a bad settings file."""


def exit_status(error: HandrailError) -> int:
    return WRONG_CALL if isinstance(error, UsageError) else EXIT_STATUS["failed"]
