"""What is made of the helper's answers and reports. tests/wayland/ runs the helper itself."""

import re
from types import SimpleNamespace

import pytest

from safety.desktop.accessibility.atspi.matching import wayland_units_of
from safety.desktop.protocols import Clicked, DesktopStop, KeyPressed, Moved, Window
from safety.desktop.wayland.helper import connection
from safety.desktop.wayland.helper.activity import DeviceActivity
from safety.desktop.wayland.helper.stage import Stage
from safety.errors import DesktopError
from safety.geometry import Point, Rect
from tests.support.folders import ROOT

AGENTS = 1
PERSONS = 2


class Helper:
    """Stands for the connection, and makes the reports that a test asks for."""

    def __init__(self):
        self.activity = DeviceActivity(SimpleNamespace(dispatch=lambda: False), self, Stage(2))

    def listen(self, listener):
        self.listener = listener

    def ask(self, question):
        return {"pointer": [10, 10], "holders": []}.get(question)

    def report(self, kind, device, **facts):
        usual = {"place": [13, 14], "is_primary": True, "is_hotkey": False, "is_new_virtual": False, "holders": []}
        self.listener({"kind": kind, "device": device, **usual, **facts})

    def echo(self, kind, *before):
        def send():
            for device in before:
                self.report(kind, device)
            self.report(kind, AGENTS, is_new_virtual=True, holders=[AGENTS])

        return self.activity.own_event(send, kind)


def test_the_extension_and_the_app_name_the_same_protocol():
    source = (ROOT / "resources" / "gnome_helper" / "extension.js").read_text("utf-8")
    assert re.findall(r"const PROTOCOL = (\d+);", source) == [str(connection.PROTOCOL)]


def test_a_key_of_the_persons_that_comes_just_before_the_agents_first_is_still_theirs():
    helper = Helper()
    assert helper.echo("key", PERSONS)
    assert helper.activity.take_pending_input() == [KeyPressed(frozenset())] and not helper.activity.person_holds
    assert helper.echo("key") and not helper.activity.has_pending_input()


def test_a_new_virtual_device_is_the_persons_unless_it_echoes_the_agent():
    helper = Helper()
    helper.report("move", PERSONS, is_new_virtual=True)
    helper.report("press", PERSONS, is_new_virtual=True, holders=[PERSONS])
    assert helper.activity.take_pending_input() == [Moved(Point(27, 29), 10), Clicked(Point(27, 29), is_primary=True)]
    assert helper.activity.person_holds


def test_a_device_that_the_person_has_used_is_never_taken_for_the_agents():
    helper = Helper()
    helper.report("key", PERSONS, is_new_virtual=True)

    def send():
        helper.report("key", PERSONS, is_new_virtual=True, is_hotkey=True)
        helper.report("key", AGENTS, is_new_virtual=True)

    assert helper.activity.own_event(send, "key")
    assert helper.activity.take_pending_input() == [KeyPressed(frozenset()), DesktopStop("hotkey")]


def test_two_devices_that_begin_at_once_end_the_session():
    helper = Helper()
    helper.echo("key")
    with pytest.raises(DesktopError, match="cannot tell the two apart"):
        helper.report("key", PERSONS, is_new_virtual=True)


def test_the_hotkey_is_told_before_the_helpers_end():
    helper = Helper()
    helper.report("key", PERSONS, is_hotkey=True)
    helper.listener({"kind": "closed"})
    assert helper.activity.take_pending_input() == [DesktopStop("hotkey")]
    with pytest.raises(DesktopError, match="has stopped"):
        helper.activity.take_pending_input()


def test_monitors_that_xwayland_places_otherwise_are_refused():
    shells = [(0, 0, 1600, 900), (1600, 0, 1024, 640)]
    assert Stage.matching(shells, [Rect(0, 0, 3200, 1800), Rect(3200, 0, 2048, 1280)]) == Stage(2)
    with pytest.raises(DesktopError, match="disagree"):
        Stage.matching(shells, [Rect(0, 0, 1600, 900), Rect(1600, 0, 2048, 1280)])


@pytest.mark.parametrize(
    ("extents", "first_pixel"),
    [
        (Rect(0, 0, 1332, 862), Rect(268, 76, 2, 2)),  # GTK 3 counts its shadow
        (Rect(26, 23, 1280, 810), Rect(268, 76, 2, 2)),  # Firefox leaves it out, but counts from its corner
        (Rect(0, 0, 1280, 810), Rect(320, 122, 2, 2)),  # GTK 4 counts from the window's corner
        (Rect(0, 0, 1280, 700), None),
    ],
)
def test_a_wayland_programs_places_are_anchored_to_the_window_of_its_size(extents, first_pixel):
    body = Rect(320, 122, 2560, 1620)
    window = Window(1, "App", "", 7, Rect(268, 76, 2664, 1724), False, is_wayland=True, without_shadow=body)
    units = wayland_units_of(extents, window)
    assert (units and units.to_pixels(Rect(0, 0, 1, 1))) == first_pixel
