"""Calls to D-Bus services that a desktop may or may not have."""

import contextlib
import os
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MessageFlag, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

_TIMEOUT_S = 0.5


class OptionalBus:
    """A connection to a bus. One that is not there answers nothing."""

    def __init__(self, address: str) -> None:
        """`address` may also be SESSION or SYSTEM."""
        try:
            self._connection = open_dbus_connection(address, auth_timeout=_TIMEOUT_S)
        except (OSError, KeyError, ValueError, RuntimeError):
            self._connection = None

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    def call(
        self, service: DBusAddress, method: str, signature: str = "", body: Any = (), *, seconds: float = _TIMEOUT_S
    ) -> tuple[Any, ...] | None:
        """None if it is refused or not answered."""
        message = new_method_call(service, method, signature or None, body)
        # A service may start on demand, but that of another installed desktop must not be woken.
        if service.bus_name.split(".")[1] not in os.environ.get("XDG_CURRENT_DESKTOP", "").lower():
            message.header.flags |= MessageFlag.no_auto_start
        with contextlib.suppress(OSError, DBusErrorResponse):
            if self._connection:
                return tuple(unwrap_msg(self._connection.send_and_get_reply(message, timeout=seconds)))
        return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
