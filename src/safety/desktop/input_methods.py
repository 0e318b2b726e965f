"""Whether an input method on Linux may turn keys into other text. It is only asked, and never switched."""

import contextlib
import os
import re
import string
from collections.abc import Sequence

import platformdirs
from jeepney import DBusAddress

from safety.desktop.optional_bus import OptionalBus

TYPE_INSTEAD = "An input method is on, and may turn this key into other text. Give the character to the type action."

_IBUS = DBusAddress("/org/freedesktop/IBus", "org.freedesktop.IBus", "org.freedesktop.DBus.Properties")
_FCITX_CALLS = (
    (DBusAddress("/controller", "org.fcitx.Fcitx5", "org.fcitx.Fcitx.Controller1"), "CurrentInputMethod"),
    (DBusAddress("/inputmethod", "org.fcitx.Fcitx", "org.fcitx.Fcitx.InputMethod"), "GetCurrentIM"),
)
_PLAIN_LAYOUTS = ("xkb:", "keyboard-", "fcitx-keyboard-")
_PASSING_DIGITS = re.compile("hangul|pinyin")
_CAN_BE_ASKED = ("@server=ibus", "@server=fcitx")


def could_compose(keys: Sequence[str]) -> bool:
    """Whether an input method would act on these keys. It leaves shortcuts alone, and a space that presses a button."""
    is_shortcut = not {"ctrl", "alt", "super"}.isdisjoint(keys)
    return not is_shortcut and any(len(key) == 1 and key != " " for key in keys)


def composing_engines(xim_servers: Sequence[str] = ()) -> list[str]:
    """The active input methods. One in its Latin mode counts, since it reports that mode only to its own panel."""
    others = [server for server in xim_servers if not server.startswith(_CAN_BE_ASKED)]
    engines = (*others, *_ibus_engines(), *_fcitx_engines())
    return [engine for engine in engines if not engine.startswith(_PLAIN_LAYOUTS)]


def passed_on_by(engines: Sequence[str]) -> str:
    """The characters that these engines leave alone. They keep their own keys, which a number field may require."""
    return string.digits if all(map(_PASSING_DIGITS.search, engines)) else ""


def _ibus_engines() -> list[str]:
    """An empty name stands for an engine that IBus would not name."""
    engines = []
    for address in _ibus_addresses():
        with contextlib.closing(OptionalBus(address)) as bus:
            match bus.call(_IBUS, "Get", "ss", (_IBUS.bus_name, "GlobalEngine")):
                case ((_, (_, (_, _, str(name), *_))),):
                    engines.append(name)
                case _ if bus.is_connected:
                    engines.append("")
    return engines


def _ibus_addresses() -> set[str]:
    """IBus has a bus of its own, and leaves its address in a file that is named after the display."""
    number = os.environ.get("DISPLAY", "").rpartition(":")[2].partition(".")[0]
    endings = (f"-{number}", f"-{os.environ.get('WAYLAND_DISPLAY')}")
    addresses: set[str] = set()
    for file in (platformdirs.user_config_path() / "ibus" / "bus").glob("*"):
        if file.name.endswith(endings):
            with contextlib.suppress(OSError):
                addresses.update(re.findall(r"(?m)^IBUS_ADDRESS=(.+)", file.read_text("utf-8", "replace")))
    return addresses


def _fcitx_engines() -> list[str]:
    with contextlib.closing(OptionalBus("SESSION")) as bus:
        answers = [bus.call(service, method) for service, method in _FCITX_CALLS]
    return [str(answer[0]) for answer in answers if answer and answer[0]]
