"""Whether outside agents may ask for a session. A stop or a no shuts them out until the person lets them ask again."""

import contextlib
from pathlib import Path

from safety.errors import HandrailError
from safety.session.state import Ending

SHUT_OUT = (
    "No agent can use the computer now. Do not try again, and do not look for another way. Tell the person: after a "
    "stop or a no, only they can let agents ask again, in Handrail's window or its tray menu. Where there is no "
    "screen, after a stop or a limit, they must restart this MCP server."
)
OCCUPIED = "Handrail is busy: another session has the desktop. Tell the person, or try again later."


class ClientBlocker:
    """It is shut during an outside agent's session, so that it stays shut if the person kills Handrail."""

    def __init__(self, folder: Path | None) -> None:
        """Without a folder, as where nobody can be asked, it lasts as long as this process."""
        self._file = folder / "agents-shut-out" if folder else None
        self._is_shut = False
        self.clients: set[object] = set()  # that have made a call, and are still there

    @property
    def is_shut(self) -> bool:
        return self._is_shut or bool(self._file and self._file.exists())

    def let_in(self) -> None:
        if self.is_shut:
            raise HandrailError(SHUT_OUT)
        try:
            self._shut()
        except OSError as error:
            self._is_shut = False
            raise HandrailError(f"Handrail cannot write to {self._file}: {error.strerror}. Tell the person.") from None

    def after(
        self, ending: Ending, *, was_outside_agents: bool, was_resting: bool = False, has_started: bool = True
    ) -> None:
        # Neither a screen saver nor a start that hung says that the person wants to be rid of the agent.
        is_screen_saver = ending.reason == "screen_lock" and (was_resting or not has_started)
        is_failed_start = ending.reason == "watchdog" and not has_started
        is_unwanted = ending.outcome in ("stopped", "declined") and not is_screen_saver and not is_failed_start
        is_unwanted |= ending.outcome == "limit" and not self._file  # or the next call would begin new limits
        if was_outside_agents and not is_unwanted:
            self.open()
        elif is_unwanted and self.clients:  # one that was told "busy" must not take the stopped one's place
            with contextlib.suppress(OSError):
                self._shut()

    def open(self) -> None:
        self._is_shut = False
        if self._file:
            with contextlib.suppress(OSError):  # it then stays shut, and no session could be recorded anyway
                self._file.unlink(missing_ok=True)

    def _shut(self) -> None:
        self._is_shut = True
        if self._file:
            self._file.touch(mode=0o600)
