"""Stepping away, against a real X server and stand-ins for the desktops' services on private buses."""

import contextlib
import os
import subprocess
import sys
import time

import pytest
from jeepney import message_bus
from jeepney.io.blocking import open_dbus_connection
from Xlib.ext import screensaver

from safety.desktop.x11.away_mode import X11AwayMode
from tests.support.fake_services import COOKIE, DONE, LISTS_LOCK, SILENCE, Service
from tests.support.waiting import stays, wait_for

KEEPER = """
from safety.desktop.x11.away_mode import X11AwayMode
X11AwayMode().keep_awake()
input()
"""


@pytest.fixture
def serve(screen):
    with contextlib.ExitStack() as services:

        def serve(name, bus="SESSION", **answers):
            service = Service(screen.env[f"DBUS_{bus}_BUS_ADDRESS"], name, answers)
            return services.enter_context(contextlib.closing(service))

        yield serve


@pytest.fixture
def away_mode(screen, monkeypatch):
    for name in ("DISPLAY", "HOME", "DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
        monkeypatch.setenv(name, screen.env[name])
    with contextlib.closing(X11AwayMode()) as away_mode:
        yield away_mode


def saver(human):
    return human.x.screen().root.screensaver_query_info()


def is_blank(human):
    return saver(human).state == screensaver.StateOn


def logind(serve, *inhibitors):
    return serve("org.freedesktop.login1", "SYSTEM", Lock=DONE, ListInhibitors=("a(ssssuu)", (list(inhibitors),)))


def test_the_screen_stays_awake_until_the_process_dies(screen, serve, human, input_log):
    desktop = serve("org.freedesktop.ScreenSaver", Inhibit=COOKIE)
    keeper = screen.start(sys.executable, "-c", KEEPER, stdin=subprocess.PIPE)
    wait_for(lambda: "Inhibit" in desktop.calls, "the hold")
    screen.run("xset", "s", "1")
    stays(lambda: not is_blank(human), 1.6, "awake")
    assert human.x.get_screen_saver().timeout == 1 and not input_log.read()
    keeper.kill()
    wait_for(lambda: is_blank(human), "the saver", seconds=5)


def test_the_idle_time_starts_again_but_a_blanked_screen_is_not_woken(screen, away_mode, human, input_log):
    wait_for(lambda: saver(human).idle > 500, "idleness")
    away_mode.keep_awake()
    wait_for(lambda: saver(human).idle < 500, "a new idle time", seconds=5)
    screen.run("xset", "s", "activate")
    away_mode.keep_awake()
    stays(lambda: is_blank(human), 0.3, "blank")
    assert not input_log.read()


def test_the_desktop_is_held_until_the_end_and_a_hung_service_blocks_nothing(screen, serve, away_mode):
    serve("org.freedesktop.ScreenSaver", Inhibit=SILENCE)
    gnome = serve("org.gnome.SessionManager", Inhibit=COOKIE)
    began = time.monotonic()
    away_mode.keep_awake()
    assert time.monotonic() - began < 0.4
    path, who, _, _, flags = wait_for(lambda: gnome.calls.get("Inhibit"), "the hold")
    assert (path, who, flags) == ("/org/gnome/SessionManager", "Handrail", 12)
    with open_dbus_connection(screen.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:

        def is_held():
            return bus.send_and_get_reply(message_bus.NameHasOwner(gnome.callers["Inhibit"])).body[0]

        stays(is_held, 0.1, "held")
        away_mode.close()
        wait_for(lambda: not is_held(), "the release")


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("org.freedesktop.ScreenSaver", ("/org/freedesktop/ScreenSaver",)),
        ("org.cinnamon.ScreenSaver", ("/org/cinnamon/ScreenSaver", "")),
    ],
)
def test_the_desktops_locker_comes_before_logind(name, call, serve, away_mode):
    locker = serve(name, Introspect=LISTS_LOCK, Lock=DONE)
    login = logind(serve)
    assert away_mode.can_lock() and "Lock" not in locker.calls
    assert away_mode.lock() and locker.calls["Lock"] == call and not login.calls


def test_a_locker_that_locks_without_answering_counts(serve, away_mode):
    serve("org.mate.ScreenSaver", Introspect=LISTS_LOCK, Lock=SILENCE, GetActive=("b", (True,)))
    assert away_mode.lock()


def test_logind_locks_where_the_desktop_refuses(serve, away_mode):
    login = logind(serve, ("sleep", "xss-lock", "Lock screen first", "delay", os.getuid(), 1))
    assert away_mode.can_lock()
    serve("org.gnome.ScreenSaver", Introspect=LISTS_LOCK)
    assert away_mode.lock() and login.calls["Lock"] == ("/org/freedesktop/login1/session/auto",)


def test_services_that_lock_nothing_are_no_locker(serve, away_mode):
    serve("org.freedesktop.ScreenSaver", Introspect=("s", ('<node><method name="Inhibit"/></node>',)))
    logind(
        serve,
        ("sleep", "Backup", "Blocking sleep", "block", os.getuid(), 1),
        ("sleep", "xss-lock", "Lock screen first", "delay", os.getuid() + 1, 2),
    )
    assert not away_mode.can_lock() and not away_mode.lock()


@pytest.mark.filterwarnings("error")
def test_with_no_bus_nothing_is_raised(away_mode, monkeypatch, tmp_path):
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS")
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/gone")
    away_mode.keep_awake()
    assert not away_mode.can_lock() and not away_mode.lock()
    away_mode.close()
