"""Asks the helper questions, and hears its reports."""

import contextlib
import json
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, Properties, new_method_call

from safety.desktop.wayland.portal import START_S, Portal, RefusedError
from safety.errors import DesktopError
from safety.system.private_files import folder_error, make_private_folder

PROTOCOL = 1  # also in the extension's extension.js
HAS_STOPPED = (
    "Handrail's helper for GNOME has stopped, so the session cannot go on. "
    "See that “Handrail helper” is switched on in Extensions, and start a new session."
)
_HELPER = DBusAddress("/app/handrail/Helper", "org.gnome.Shell", "app.handrail.Helper")


def is_running() -> bool:
    """Whether the shell has loaded a helper of this protocol. That is all that one tells outside a session."""
    with contextlib.suppress(DesktopError), contextlib.closing(Portal()) as portal:
        return int(portal.ask(Properties(_HELPER).get("Protocol"), START_S)[0][1]) == PROTOCOL
    return False


class HelperConnection:
    """One process's connection to the helper. It opens with the first question, since that needs a shared screen."""

    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._is_open = False

    def ask(self, question: str, **details: object) -> Any:
        try:
            if not self._is_open:
                self._open()
            (answer,) = self._portal.ask(new_method_call(_HELPER, "Ask", "ss", (question, json.dumps(details))))
        except RefusedError:
            raise DesktopError(HAS_STOPPED) from None
        return json.loads(answer)

    def listen(self, listener: Callable[[dict[str, Any]], None]) -> None:
        self._portal.listen("Report", lambda report: listener(json.loads(report)), _HELPER.object_path)

    def _open(self) -> None:
        """The ticket is a file where no sandboxed app can make one."""
        ticket = Path(os.environ.get("XDG_RUNTIME_DIR", ""), "handrail-helper", secrets.token_hex(16))
        try:
            make_private_folder(ticket.parent)
            ticket.touch()
        except OSError as error:
            raise folder_error(ticket.parent, error) from None
        try:
            self._portal.ask(new_method_call(_HELPER, "Open", "s", (ticket.name,)))
        finally:
            ticket.unlink(missing_ok=True)
        self._is_open = True
