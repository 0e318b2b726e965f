"""The real interlock process with no session around it, for trials by the hundred, and the X server's own account."""

import asyncio
import contextlib
import struct
from typing import NamedTuple

from Xlib import display
from Xlib.ext import xinput

from safety.geometry import stop_corners
from safety.interlock.channel import launch_interlock
from safety.interlock.client import InterlockClient
from safety.interlock.messages import Setup
from safety.view import previews

PRESSES = (xinput.RawKeyPress, xinput.RawButtonPress)
RELEASES = (xinput.RawKeyRelease, xinput.RawButtonRelease)


@contextlib.asynccontextmanager
async def armed_interlock(heard):
    async def beat():
        while True:
            interlock.beat()
            await asyncio.sleep(0.2)

    interlock = InterlockClient(heard.append, launch_interlock)
    monitors = previews.monitors()
    corners = stop_corners(monitors, top_left_only=False)
    await interlock.start(Setup(monitors[0].rect, ("ctrl", "alt", "shift", "k"), corners, None))
    interlock.arm()
    heart = asyncio.create_task(beat())
    try:
        yield interlock
    finally:
        heart.cancel()
        await interlock.close()


class Raw(NamedTuple):
    is_agents: bool
    kind: int
    time_ms: int


class Recorder:
    def __init__(self, screen):
        self.x = display.Display(screen.name)
        opcode = self.x.display.get_extension_major(xinput.extname)
        xinput.XIQueryVersion(self.x.display, opcode=opcode, major_version=2, minor_version=2)
        self._agents = {device.deviceid for device in self.x.xinput_query_device(0).devices if "XTEST" in device.name}
        mask = sum(1 << kind for kind in (*PRESSES, *RELEASES, xinput.RawMotion))
        self.x.screen().root.xinput_select_events([(xinput.AllDevices, mask)])
        self.x.sync()

    def take(self):
        """All input since the last call, in the server's order."""
        self.x.sync()
        taken = []
        while self.x.pending_events():
            if data := getattr(event := self.x.next_event(), "data", None):
                device, time_ms, source = struct.unpack_from("=HI4xH", data)
                taken += [Raw(source in self._agents, event.evtype, time_ms)] * (device == source)
        return taken

    def close(self):
        self.x.close()
