import contextlib

import pytest

from tests.support.programs import ProgramDesktop


@pytest.fixture
def desk(screen, monkeypatch):
    """For real programs, and for finding their controls as the model would by looking."""
    for name in ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.setenv(name, screen.env[name])
    screen.turn_accessibility(on=True)
    with contextlib.closing(ProgramDesktop(screen)) as desk:
        yield desk
