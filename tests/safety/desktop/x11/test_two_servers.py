"""The person's X server and a virtual desktop's number their extensions differently."""

import contextlib
import subprocess

from safety.desktop.x11.connection import Connection
from safety.desktop.x11.windows import X11Inspector


def test_a_connection_to_one_leaves_the_other_working(screen):
    lesser = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-extension", "MIT-SHM", "-screen", "0", "640x480x24")
    other = ":" + screen.start(*lesser, stdout=subprocess.PIPE).stdout.readline().strip()
    with contextlib.ExitStack() as opened:
        connections = [Connection(name) for name in (screen.name, other)]
        inspectors = [opened.enter_context(contextlib.closing(X11Inspector(one, None))) for one in connections]
        assert connections[0].opcode("RANDR") != connections[1].opcode("RANDR")
        assert [inspector.monitors()[0].rect[2:] for inspector in inspectors] == [screen.size, (640, 480)]
