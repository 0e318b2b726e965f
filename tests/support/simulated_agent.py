"""An agent that a test steers call by call on the simulated desktop, with a clock that jumps ahead."""

import asyncio
import contextlib

from safety.journal.writer import SessionLog
from safety.supervisor import Supervisor
from tests.support.session_config import config
from tests.support.simulated_desktop import MONITOR
from tests.support.virtual_time import VirtualTimeLoop


class SimulatedAgent:
    def __init__(self, folder, desktop, monitor=MONITOR):
        self.loop = VirtualTimeLoop()
        self.desktop = desktop
        self.events = []
        self.config = config(monitor=monitor, resume_after_s=1)
        self.supervisor = Supervisor(self.config, self, None, desktop.backend)
        self.running = self.loop.create_task(self._run(folder))
        self.loop.run_for(2)
        self.look()

    async def _run(self, folder):
        async def work(handle):
            self.handle = handle
            self.context = self.supervisor._context
            self.task = asyncio.current_task()
            await asyncio.Future()

        with contextlib.closing(SessionLog(folder, "task", [], self.events.append)) as log:
            running = asyncio.create_task(self.supervisor.run(log, work))
            while not (await asyncio.wait([running], timeout=0.2))[0]:
                self.supervisor.beat()
            return running.result()

    async def ask_consent(self):
        return self.config

    def show_status(self, status):
        self.status = status

    async def make_room(self, areas):
        return False

    def begin(self, name, **fields):
        return self.loop.create_task(self.handle.perform(name, fields))

    def finish(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 60))

    def attempt(self, name, **fields):
        return self.finish(self.begin(name, **fields))

    def look(self):
        self.attempt("screenshot")
        self.handle.note_screenshot_seen()

    def recorded(self, kind):
        return [event.data for event in self.events if event.kind == kind]

    def close(self):
        self.supervisor.stop("button")
        self.finish(self.running)
        self.loop.close()
