"""A desktop in memory, with one window on it, under the real supervisor, guard and interlock."""

import asyncio
import contextlib

from PIL import Image

from safety.desktop.elements import Element, PageAddress, Reading, Selection
from safety.desktop.protocols import Devices, Window
from safety.geometry import Monitor, Point, Rect
from safety.interlock.core import Interlock
from safety.interlock.messages import Setup
from safety.supervisor import Backend
from safety.system.pickled_messages import Decoder, encode

MONITOR = Monitor(1, "screen", Rect(0, 0, 64, 48))
_WINDOW = Window(7, "Paper", "A sheet", 1, MONITOR.rect, is_own=False)


class SimulatedDesktop:
    """`on_effect` is told of each capture, move and press, before it happens. A capture it objects to is white."""

    is_slow = False
    omits_own_windows = False
    covered_windows = None
    other_grabs = None
    key_gap_s = 0

    def __init__(self, on_effect):
        self._on_effect = on_effect
        self._pointer = Point(30, 20)
        self.pending = []
        self.held = set()
        self.person_is_holding = False
        self.is_locked = False
        self.name_of_button = "Next"
        here = {name: lambda *_: self for name in ("open_inspector", "open_capture", "open_reader", "open_away_mode")}
        self.backend = Backend(**here, accessibility_switch=lambda: self, launch_interlock=self._launch)

    async def _launch(self, line):
        return _InterlockTask(line.dup(), Devices(self, self, self))

    def grab(self, rect):
        return Image.new("RGB", (rect.width, rect.height), "white" if self._on_effect("capture") else "black")

    def monitors(self):
        return (MONITOR,)

    def pointer(self):
        return self._pointer

    def window_at(self, point):
        return _WINDOW

    def focused_window(self):
        return _WINDOW

    def focused_id(self):
        return _WINDOW.id

    def layers(self):
        return ()

    def refresh(self):
        pass

    def take_moves(self):
        return []

    def grabbing_menu(self):
        return None

    def is_on(self):
        return True

    def at(self, window, point):
        return Reading(Element("button", self.name_of_button, id="button"))

    def in_focus(self, window, chord=()):
        return Reading(Element("text_field", "Notes", id="notes", is_multiline=True))

    def text_in_focus(self, window):
        return ""

    def page_address(self, window):
        found = self.in_focus(window)
        return PageAddress(found.address) if isinstance(found, Reading) else found

    def page_text(self, window):
        return ""

    def outline(self, window, request):
        return "nothing_exposed"

    def selection(self, window):
        return Selection()

    def opens_on_click(self, window):
        return None

    def own_areas(self):
        return []

    def poll(self):
        events = self.pending
        self.pending = []
        return events

    def has_pending_input(self):
        return bool(self.pending)

    def person_holds(self):
        return self.person_is_holding

    def screen_is_locked(self):
        return self.is_locked

    def begin_action(self, *, presses_keys, enters_text):
        yield from ()

    def move(self, point):
        self._on_effect("drag" if "left" in self.held else "move")
        self._pointer = point

    def button(self, name, *, down):
        if down:
            self._on_effect("click" if name == "left" else "press")
        (self.held.add if down else self.held.discard)(name)

    def key(self, key, *, down):
        self.button(f"key {key}", down=down)

    def prepare_keys(self, keys, window):
        yield 0
        return len(keys)

    def shifts_for(self, key):
        return ()

    def await_delivery(self, window):
        yield 0.01
        return True

    def finish_action(self):
        self.held = {name for name in self.held if not name.startswith("key ")}

    def held_input(self):
        return None

    def close(self):
        pass


class _InterlockTask:
    """In place of the interlock's process."""

    def __init__(self, line, devices):
        self._task = asyncio.create_task(self._serve(line, devices))

    async def _serve(self, line, devices):
        interlock = None
        decoder = Decoder()
        is_open = True
        line.setblocking(False)

        def send(message):
            with contextlib.suppress(ConnectionError):
                line.send(encode(message))

        with line:
            while is_open and not (interlock and interlock.stopped):
                await asyncio.sleep(max(interlock.step(), 0.001) if interlock else 0.001)
                messages = []
                with contextlib.suppress(BlockingIOError):
                    while data := line.recv(1 << 16):
                        messages += decoder.feed(data)
                    is_open = False
                    messages = []
                for message in messages:
                    if isinstance(message, Setup):
                        interlock = Interlock(message, devices, send, asyncio.get_running_loop().time)
                    else:
                        interlock.receive(message)
            if interlock:
                interlock.stop("watchdog")

    async def wait(self):
        await asyncio.shield(self._task)
        return 0

    def kill(self):
        raise AssertionError("the interlock did not end by itself")
