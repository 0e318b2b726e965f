"""What an open app still holds after many sessions."""

import psutil

from tests.benchmarks.rig import rig
from tests.benchmarks.stage import Stage
from tests.support.claude import LOOK, do
from tests.support.waiting import wait_for

SESSIONS = 50
WARMING_UP = 3


def _holdings(app, x_server):
    return {
        "threads": app.num_threads(),
        "files": app.num_fds(),
        "processes": len(app.children(recursive=True)),
        "X connections": len(x_server.net_connections("unix")),
    }


def measure():
    with rig() as bench:
        stage = Stage(bench.screen)
        app = psutil.Process(bench.handrail.open().pid)
        x_server = next(child for child in psutil.Process().children() if child.name() == "Xvfb")
        held = []
        memory = []
        for _ in range(WARMING_UP + SESSIONS):
            wait_for(lambda: bench.screen.window("Handrail"), "the window")
            bench.claude.exchanges.clear()
            bench.session([do("left_click", stage.at("next")), LOOK])
            wait_for(lambda: app.cpu_percent(0.6) == 0, "the app to be idle")
            held.append(_holdings(app, x_server))
            memory.append(app.memory_info().rss / 1e6)
    first = held[WARMING_UP - 1]
    last = held[-1]
    words = ", ".join(f"{name} {first[name]} to {last[name]}" for name in first)
    yield f"{SESSIONS} sessions: {words}", all(last[name] <= first[name] for name in first)
    yield (
        f"Memory over those: {memory[WARMING_UP - 1]:.0f} to {memory[-1]:.0f} MB",
        memory[-1] < 1.2 * memory[WARMING_UP - 1],
    )
