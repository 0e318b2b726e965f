"""What the interlock's process and the X connection make of a desktop that is not as it should be."""

import pytest

from safety.desktop.x11.connection import Connection
from safety.errors import DesktopError, NoDisplayError
from tests.support.waiting import wait_for


def test_a_release_that_fails_is_warned_of(screen, start_agent):
    agent = start_agent()
    agent.begin("hold_key", text="shift", duration=30)
    wait_for(screen.held_by_agent, "the key to go down")
    screen.kill("Xvfb")
    assert "may still be down" in agent.ending.result(30).message


@pytest.mark.programs
def test_xwayland_is_never_taken_for_x11(screen):
    """Debian 12's is older than the extension by which later ones are known."""
    log = screen.home / "weston.log"
    screen.start("weston", "--backend=headless-backend.so", "--xwayland", "--socket=wayland", f"--log={log}")
    said = wait_for(lambda: log.exists() and log.read_text().partition("listening on display")[2], "Xwayland")
    with pytest.raises(DesktopError, match="This is Xwayland"):
        Connection(said.split()[0])


def test_what_other_threads_print_while_a_connection_opens_is_not_lost(monkeypatch, capsys):
    def open_display(name):
        print("A step")
        raise OSError

    monkeypatch.setattr("Xlib.display.Display", open_display)
    with pytest.raises(NoDisplayError):
        Connection(":0")
    assert capsys.readouterr().out == "A step\n"
