"""The app as an MCP bridge starts it: in the tray, with its window hidden until there is something to show."""

import contextlib

from app.config import api_keys, paths
from app.gui import application
from safety.system import local_socket

if __name__ == "__main__":
    with contextlib.suppress(local_socket.AlreadyRunning):
        application.run(
            local_socket.Server(paths.control_folder()),
            api_keys.ApiKeys(api_keys.take_from_environment()),
            None,
            mode="background",
        )
