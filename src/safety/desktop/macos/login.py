"""The login session: whether it is locked, and looking after it while the person is away."""

import time
from collections.abc import Callable

from safety.desktop.macos.system import LoginSession

_LOCK_LIMIT_S = 2.0
_POLL_S = 0.05


def is_locked(login: LoginSession) -> bool:
    """Also when the screen is dark, or shows another user's session."""
    facts = login.facts()
    return bool(facts.get("CGSSessionScreenIsLocked") or not facts.get("kCGSSessionOnConsoleKey")) or (
        login.is_display_asleep()
    )


class MacAwayMode:
    """The `AwayMode` for macOS."""

    def __init__(self, login: LoginSession, patience_s: float = _LOCK_LIMIT_S) -> None:
        self._login = login
        self._patience_s = patience_s
        self._let_sleep: Callable[[], None] | None = None

    def keep_awake(self) -> None:
        self._let_sleep = self._let_sleep or self._login.stay_awake()

    def can_lock(self) -> bool:
        return self._login.locker() is not None

    def lock(self) -> bool:
        """The call is undocumented, so only a screen that is seen to be locked counts."""
        if not (lock := self._login.locker()):
            return False
        lock()
        deadline = time.monotonic() + self._patience_s
        while not self._login.facts().get("CGSSessionScreenIsLocked"):
            if time.monotonic() > deadline:
                return False
            time.sleep(_POLL_S)
        return True

    def close(self) -> None:
        if self._let_sleep:
            self._let_sleep()
        self._let_sleep = None
