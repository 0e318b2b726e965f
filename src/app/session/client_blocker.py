"""Whether MCP clients may ask for a session."""

import contextlib
from pathlib import Path

from safety.errors import HandrailError
from safety.session.state import Ending

BLOCKED = (
    "No agent can use the computer now. Do not try again, and do not look for another way. Tell the person: after a "
    "stop or a no, only they can let agents ask again, in Handrail's window or its tray menu. Where there is no "
    "screen, after a stop or a limit, they must restart this MCP server."
)


class ClientBlocker:
    """Blocks MCP clients after a stop or a no, until the person lets them ask again.

    The block is also in place during a client's session, so that it stays if the person kills Handrail.
    """

    def __init__(self, folder: Path | None) -> None:
        """The block is kept as a file in `folder`. Without one, it lasts as long as this process."""
        self._file = folder / "agents-shut-out" if folder else None
        self._is_blocked = False
        self.clients: set[object] = set()  # those that have made a call, and are still connected

    @property
    def is_blocked(self) -> bool:
        return self._is_blocked or bool(self._file and self._file.exists())

    def admit(self) -> None:
        """Lets one client start a session, and blocks until that has ended. Raises if clients are blocked."""
        if self.is_blocked:
            raise HandrailError(BLOCKED)
        try:
            self._block()
        except OSError as error:
            self._is_blocked = False
            raise HandrailError(f"Handrail cannot write to {self._file}: {error.strerror}. Tell the person.") from None

    def after_session(
        self, ending: Ending, *, was_client_session: bool, was_idle: bool = False, has_started: bool = True
    ) -> None:
        """Lifts, keeps or sets the block, according to how a session ended."""
        # Neither a screen saver nor a start that hung says that the person wants to be rid of the agent.
        is_screen_saver = ending.reason == "screen_lock" and (was_idle or not has_started)
        is_failed_start = ending.reason == "watchdog" and not has_started
        is_unwanted = ending.outcome in ("stopped", "declined") and not is_screen_saver and not is_failed_start
        is_unwanted |= ending.outcome == "limit" and not self._file  # or the next call would begin new limits
        if was_client_session and not is_unwanted:
            self.unblock()
        elif is_unwanted and self.clients:  # one that was told "busy" must not take the stopped one's place
            with contextlib.suppress(OSError):
                self._block()

    def unblock(self) -> None:
        self._is_blocked = False
        if self._file:
            with contextlib.suppress(OSError):  # the block then stays, and no session could be recorded anyway
                self._file.unlink(missing_ok=True)

    def _block(self) -> None:
        self._is_blocked = True
        if self._file:
            self._file.touch(mode=0o600)
