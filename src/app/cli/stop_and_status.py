"""`handrail stop` and `handrail status`."""

import contextlib
import json

from app.config import paths
from safety.errors import HandrailError
from safety.system import local_socket

_IDLE = {"state": "idle", "session": None}
_STATES = {
    "idle": "No session is running.",
    "awaiting_consent": "A session is waiting for your consent.",
    "running": "Session {session} is running.",
    "paused": "Session {session} is paused.",
    "awaiting_approval": "Session {session} is waiting for your answer.",
}


def ask(operation: str) -> local_socket.Message:
    """Sends an operation to the running app, and returns its status from before the operation."""
    if not (peer := local_socket.connect(paths.control_folder())):
        return _IDLE
    with contextlib.closing(peer):
        peer.send({"op": operation})
        if not (answer := peer.receive()):
            raise HandrailError(local_socket.NOT_ANSWERING)
    return answer


def stop() -> int:
    print(_STATES["idle"] if ask("stop")["state"] == "idle" else "Stopped.")
    return 0


def status(*, as_json: bool) -> int:
    answer = ask("status")
    print(json.dumps(answer) if as_json else _STATES[answer["state"]].format_map(answer))
    return 0
