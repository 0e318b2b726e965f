"""On KDE the person's own screen is refused, and a virtual desktop works."""

import contextlib
import tempfile
from pathlib import Path

import pytest

from app.gui.consent.stop_trial import TITLE as TRIAL
from tests.support.claude import do
from tests.support.installed import Handrail
from tests.support.keycodes import HOTKEY
from tests.support.waiting import wait_for
from tests.wayland import kde


@pytest.fixture
def on_kde(request, claude):
    with (
        tempfile.TemporaryDirectory() as home,
        kde.Screen(Path(home), **getattr(request, "param", {})) as screen,
        contextlib.closing(kde.Keyboard(screen)) as person,
    ):
        yield Handrail(screen, person, claude)


def test_the_own_screen_is_refused_with_the_reason_and_the_other_way(on_kde, claude):
    result = on_kde.call("run", "Do the task")
    assert result.returncode == 1 and not claude.received
    assert "On KDE" in result.stderr and "--desktop virtual" in result.stderr
    doctor = on_kde.call("doctor")
    assert doctor.returncode == 0 and "On KDE" in doctor.stdout and "Weaker" not in doctor.stdout
    assert "no use for it" in on_kde.call("helper", "install").stderr


@pytest.mark.parametrize("on_kde", [{}, {"monitors": 2, "scale": 1.25}], indirect=True)
def test_a_virtual_desktop_works_and_the_hotkey_stops_it(on_kde, claude):
    claude.will([do("type", text="Zoë")], [do("wait", duration=30)])
    on_kde.open("run", "Do the task", "--desktop", "virtual", "--app", "mousepad")
    on_kde.screen.activate(TRIAL)
    on_kde.human.press(*HOTKEY)
    on_kde.allow()
    wait_for(lambda: len(claude.received) == 3, "the typing", 60)
    assert "Typed 'Zoë' in Mousepad" in claude.received[2].texts[0]
    on_kde.human.press(*HOTKEY)
    on_kde.exits(3)
    assert on_kde.session()["reason"] == "hotkey"
