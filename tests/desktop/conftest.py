import contextlib

import pytest

from tests.support.puppet import Puppet


@pytest.fixture
def start_agent(screen, tmp_path, monkeypatch):
    for name in ("DISPLAY", "HOME", "DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
        if name in screen.env:
            monkeypatch.setenv(name, screen.env[name])
    with contextlib.ExitStack() as started:

        def start(*, look=True, **options):
            agent = started.enter_context(contextlib.closing(Puppet(tmp_path / "journal", **options)))
            if look:
                agent.look()
            return agent

        yield start


@pytest.fixture
def agent(notepad, start_agent):
    return start_agent()
