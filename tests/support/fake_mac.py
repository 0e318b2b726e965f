"""Stands in for `safety.desktop.macos.native`. It behaves as macOS is documented to, which proves nothing of macOS."""

import os
from dataclasses import dataclass, field

from PIL import Image

from safety.desktop.elements import NoAnswerError
from safety.desktop.macos.hotkey import MacHotkeyGrab
from safety.desktop.macos.inject import MacInjector
from safety.desktop.macos.system import Display, EventType, Pixels, PressedInput, Program, ServerWindow, TapEvent
from safety.desktop.macos.watch import MacWatcher
from safety.desktop.macos.windows import MacInspector
from safety.desktop.protocols import Devices
from safety.geometry import Point, Rect, Size

SCREEN = Rect(0, 0, 800, 600)
HANDRAIL = 100
EDITOR = 200
OTHER = 300  # processes
SHIFT, CTRL, OPTION, CMD = (1 << bit for bit in range(17, 21))
K = 40
US = {0: "a", 4: "h", 6: "z", 12: "q", 13: "w", 18: "1", K: "k"}
FRENCH = US | {0: "q", 12: "a", 6: "w", 13: "z", 18: "&"}
RUSSIAN = US | {0: "ф", 4: "р", 6: "я", 12: "й", 13: "ц", K: "л"}


@dataclass(eq=False)
class Node:
    attributes: dict = field(default_factory=dict)
    pid: int = 0


def node(role, title="", *children, rect=(10, 10, 80, 20), **attributes):
    place = {"AXPosition": rect[:2], "AXSize": rect[2:]}
    made = Node({"AXRole": role, "AXTitle": title, "AXChildren": list(children)} | place | attributes)
    for child in children:
        child.attributes["AXParent"] = made
    return made


class FakeMac:
    tag = 77

    def __init__(self):
        self.windows = [ServerWindow(1, EDITOR, "TextEdit", "Notes", Rect(50, 50, 500, 400))]
        self.screens = [Display(1, SCREEN, is_built_in=True)]
        self.programs = {EDITOR: Program("TextEdit", "com.apple.TextEdit", "TextEdit")}
        self.click_through = set()
        self.busy = set()
        self.front = EDITOR
        self.place = Point(300, 300)
        self.at_tap = []
        self.posted = []
        self.asked = []
        self.told = []
        self.hotkeys = []
        self.roots = {}
        self.under_pointer = []
        self.layout = US
        self.devices = PressedInput()
        self.flags = 0
        self.key_count = 0
        self.session = {"kCGSSessionOnConsoleKey": True}
        self.is_tap_on = True
        self.may_tap = True
        self.is_secure = False
        self.drops_input = False
        self.has_input_method = False
        self.is_dark = False
        self.frame = Image.new("RGB", (1600, 1200), "teal")

    def inspector(self):
        return MacInspector(self, self, HANDRAIL)

    def open_devices(self, clock):
        inspector = self.inspector()
        watcher = MacWatcher(self, self, self, self.place, clock)
        injector = MacInjector(self, self, watcher, inspector, clock)
        return Devices(watcher, injector, inspector, hotkey_grab=MacHotkeyGrab(self, self))

    def register_hotkey(self, code, modifiers):
        self.hotkeys.append((code, modifiers))

    def person(self, kind, point=None, **details):
        self.place = point or self.place
        self.key_count += kind == EventType.KEY_DOWN
        self.flags = details["flags"] if kind == EventType.FLAGS_CHANGED else self.flags
        self._pass_tap(TapEvent(kind, self.place, **details))

    def press_hotkey(self):
        for flags in (CTRL, CTRL | OPTION, CTRL | OPTION | SHIFT):
            self.person(EventType.FLAGS_CHANGED, flags=flags)
        self.person(EventType.KEY_DOWN, code=K, flags=CTRL | OPTION | SHIFT)

    def _pass_tap(self, event):
        is_key = event.type in (EventType.KEY_DOWN, EventType.KEY_UP, EventType.FLAGS_CHANGED)
        if self.is_tap_on and not (is_key and self.is_secure):
            self.at_tap.append(event)

    def _post(self, kind, point, **details):
        if not self.drops_input:
            self.place = point
            self.posted.append((kind, details))
            self._pass_tap(TapEvent(kind, point, tag=self.tag, sender=os.getpid()))

    # Events

    def take(self):
        taken = self.at_tap
        self.at_tap = []
        return taken

    def tap_is_on(self):
        return self.is_tap_on

    def switch_tap_on(self):
        self.is_tap_on = self.may_tap

    def down(self, *, on_devices):
        return self.devices

    def keys_pressed_on_devices(self):
        return self.key_count

    def flags_on_devices(self):
        return self.flags

    def post_pointer(self, kind, point, button, clicks, flags):
        self._post(kind, point, clicks=clicks, flags=flags)

    def post_wheel(self, up, left, flags):
        self._post(EventType.WHEEL, self.place, up=up, left=left)

    def post_key(self, code, flags, text, *, down):
        self._post(EventType.KEY_DOWN if down else EventType.KEY_UP, self.place, code=code, flags=flags, text=text)

    # Keyboard

    def layout_id(self):
        return self.layout[0]

    def symbols(self, modifier, *, latin):
        layout = US if self.layout is RUSSIAN and (latin or modifier == "super") else self.layout
        shifted = {code: {"1": "!", "&": "1"}.get(symbol, symbol.upper()) for code, symbol in layout.items()}
        return shifted if modifier == "shift" else layout

    def is_composing(self):
        return self.has_input_method

    def is_input_secure(self):
        return self.is_secure

    # WindowServer

    def displays(self):
        return self.screens

    def pointer(self):
        return self.place

    def surfaces(self):
        return list(self.windows)

    def hit(self, point, below):
        ids = [one.id for one in self.windows]
        candidates = self.windows[ids.index(below) + 1 :] if below else self.windows
        return next((one.id for one in candidates if one.rect.contains(point) and one.id not in self.click_through), 0)

    def front_pid(self):
        return self.front

    def program(self, pid):
        return self.programs.get(pid, Program())

    # Recorder

    def picture(self, display):
        padded = Image.new("RGB", (self.frame.width + 8, self.frame.height))
        padded.paste(self.frame)
        return Pixels(Size(*self.frame.size), padded.width * 4, padded.tobytes("raw", "BGRX"))

    # Accessibility

    def root(self, pid):
        return self.roots.setdefault(pid, Node({"AXRole": "AXApplication"}, pid))

    def pid_of(self, node):
        return node.pid

    def values(self, node, names, seconds):
        assert 0 < seconds <= 0.5
        self.asked += [(node, name) for name in names]
        if node.pid in self.busy:
            raise NoAnswerError
        return [node.attributes.get(name) for name in names]

    def at(self, root, point, seconds):
        """Each of `under_pointer` in turn, and then the last."""
        return self.under_pointer.pop(0) if len(self.under_pointer) > 1 else next(iter(self.under_pointer), None)

    def set(self, node, name, value, seconds):
        node.attributes[name] = value

    def perform(self, node, action, seconds):
        self.told.append((node, action))

    # LoginSession

    def facts(self):
        return self.session

    def is_display_asleep(self):
        return self.is_dark
