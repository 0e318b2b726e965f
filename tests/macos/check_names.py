"""Checks the macOS backend against pyobjc's wheels, on any system: `python tests/macos/check_names.py`.

It needs uv, and PyPI for the versions in uv.lock. It checks that each imported name exists, that each function gets as
many arguments as it takes, that each method gets as many as its selector names, and the backend's own copies of
constants. Classes and most methods are looked up on the Mac itself, so those that the wheels omit are only listed.
"""

import ast
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from safety.desktop.accessibility.macos import node
from safety.desktop.macos import keymap, windows
from safety.desktop.macos.system import EventType

ROOT = Path(__file__).resolve().parents[2]
BACKEND = ROOT / "src" / "safety" / "desktop" / "macos"
READER = BACKEND.parent / "accessibility" / "macos"
# What each module gives, its own or passed on.
FRAMEWORKS = {
    "Foundation": ["Foundation", "CoreFoundation"],
    "AppKit": ["AppKit", "Foundation", "CoreFoundation"],
    "Quartz": ["Quartz/CoreGraphics", "CoreFoundation"],
    "ApplicationServices": ["HIServices"],
    "ScreenCaptureKit": ["ScreenCaptureKit"],
    "Vision": ["Vision"],
}
COPIES = {
    "kCGEventLeftMouseDown": EventType.LEFT_DOWN,
    "kCGEventLeftMouseUp": EventType.LEFT_UP,
    "kCGEventLeftMouseDragged": EventType.LEFT_DRAGGED,
    "kCGEventRightMouseDown": EventType.RIGHT_DOWN,
    "kCGEventRightMouseUp": EventType.RIGHT_UP,
    "kCGEventRightMouseDragged": EventType.RIGHT_DRAGGED,
    "kCGEventOtherMouseDown": EventType.OTHER_DOWN,
    "kCGEventOtherMouseUp": EventType.OTHER_UP,
    "kCGEventOtherMouseDragged": EventType.OTHER_DRAGGED,
    "kCGEventMouseMoved": EventType.MOVED,
    "kCGEventScrollWheel": EventType.WHEEL,
    "kCGEventKeyDown": EventType.KEY_DOWN,
    "kCGEventKeyUp": EventType.KEY_UP,
    "kCGEventFlagsChanged": EventType.FLAGS_CHANGED,
    "kCGEventTapDisabledByTimeout": EventType.TAP_TIMED_OUT,
    "kCGEventTapDisabledByUserInput": EventType.TAP_SWITCHED_OFF,
    "NSEventTypeRotate": EventType.ROTATE,
    "NSEventTypeGesture": EventType.GESTURE,
    "NSEventTypeMagnify": EventType.MAGNIFY,
    "NSEventTypeSwipe": EventType.SWIPE,
    "NSEventTypeSmartMagnify": EventType.SMART_MAGNIFY,
    "kCGEventFlagMaskShift": keymap.FLAGS["shift"],
    "kCGEventFlagMaskControl": keymap.FLAGS["ctrl"],
    "kCGEventFlagMaskAlternate": keymap.FLAGS["alt"],
    "kCGEventFlagMaskCommand": keymap.FLAGS["super"],
    "kCGEventFlagMaskNumericPad": keymap._KEYPAD_FLAG,
    "kCGEventFlagMaskSecondaryFn": keymap._FUNCTION_FLAG,
    "kCGDockWindowLevel": windows._DOCK_LEVEL,
    "NSMainMenuWindowLevel": windows._MENU_BAR_LEVEL,
    "NSStatusWindowLevel": windows._STATUS_LEVEL,
    "NSPopUpMenuWindowLevel": windows.MENU_LEVEL,
    "kAXMenuItemModifierShift": node._MENU_MODIFIERS["shift"],
    "kAXMenuItemModifierOption": node._MENU_MODIFIERS["alt"],
    "kAXMenuItemModifierControl": node._MENU_MODIFIERS["ctrl"],
    "kAXMenuItemModifierNoCommand": node._WITHOUT_COMMAND,
}


def unpack(folder):
    locked = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
    wanted = [f"{one['name']}=={one['version']}" for one in locked if one["name"].startswith("pyobjc")]
    options = ["--python-platform", "aarch64-apple-darwin", "--only-binary", ":all:", "--python", sys.executable]
    subprocess.run(["uv", "pip", "install", "--quiet", *options, "--target", folder, *wanted], check=True)


def argument_count(signature):
    """Of an Objective-C type encoding, whose first type is the result's."""
    while (flat := re.sub(r"\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)", "S", signature)) != signature:
        signature = flat
    return len(re.findall(r"[\^rnNoO]*(?:@\?|.)", signature)) - 1


def problems(site):
    def metadata(*frameworks):
        return "".join((site / name / "_metadata.py").read_text("utf-8") for name in frameworks)

    def is_compiled(name, module):
        libraries = (path for folder in FRAMEWORKS[module] for path in (site / folder).glob("*.so"))
        return any(f"\0{name}\0".encode() in path.read_bytes() for path in libraries)

    everything = metadata(*{name for names in FRAMEWORKS.values() for name in names})
    unlisted = set()
    checked = 0
    for path in sorted((BACKEND / "native").glob("*.py")):
        parts = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        signatures = {}
        for part in (one for one in parts if isinstance(one, ast.ImportFrom) and one.module in FRAMEWORKS):
            known = metadata(*FRAMEWORKS[part.module])
            for name in (alias.name for alias in part.names):
                checked += 1
                if function := re.search(rf'"{name}": \(\s*b"([^"]+)"(.{{0,200}})', known, re.DOTALL):
                    signatures[name] = argument_count(function[1]), '"variadic": True' in function[2]
                elif not re.search(rf'[$"]{name}[@$"]', known) and not is_compiled(name, part.module):
                    yield f"{path.name}: {part.module} has no {name}"
        for call in (one for one in parts if isinstance(one, ast.Call)):
            if isinstance(call.func, ast.Name) and call.func.id in signatures:
                count, is_variadic = signatures[call.func.id]
                if len(call.args) < count or (len(call.args) > count and not is_variadic):
                    yield f"{path.name}:{call.lineno}: {call.func.id} takes {count} arguments"
            elif isinstance(call.func, ast.Attribute) and re.search(r"^[a-z]+[A-Z]|_$", name := call.func.attr):
                if len(call.args) != name.count("_"):
                    yield f"{path.name}:{call.lineno}: {name} takes {name.count('_')} arguments"
                if f'b"{name.replace("_", ":")}"' not in everything:
                    unlisted.add(name)
    for name, value in COPIES.items():
        if f"${name}@{int(value)}$" not in everything:
            yield f"{name} is not {int(value)}"
    sources = [*BACKEND.rglob("*.py"), *READER.glob("*.py")]
    words = {word for path in sources for word in re.findall(r'"(AX\w+)"', path.read_text("utf-8"))}
    unlisted |= {word for word in words if f'"{word}"' not in everything}
    print(f"Checked {checked} imports and {len(COPIES)} constants. Not in the wheels: {', '.join(sorted(unlisted))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as site:
        unpack(site)
        sys.exit("\n".join(problems(Path(site))) or 0)
