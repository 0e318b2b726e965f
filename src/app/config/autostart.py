"""Starting in the tray at login. It is no setting: the system's own record of it is the only one."""

from app.config import paths
from app.errors import UsageError
from safety.system import login_item


def is_on() -> bool:
    return login_item.exists()


def turn(*, on: bool) -> None:
    """Turning it on always writes the record anew, since the program may have moved."""
    home = paths.chosen_home()
    if on and home and not login_item.CAN_SET_VARIABLES:
        raise UsageError("A start at login would not get HANDRAIL_HOME, and so would use other settings.")
    try:
        if on:
            login_item.write(paths.program(), "--tray", {"HANDRAIL_HOME": str(home)} if home else {})
        elif is_on():
            login_item.remove()
    except OSError as error:
        raise UsageError(f"The start at login could not be changed ({error.strerror}).") from None
