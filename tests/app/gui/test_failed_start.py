import pytest

from agent.mcp.client_agent import McpAgent
from app.config.api_keys import ApiKeys
from app.gui.controller import Controller
from app.session.caller import Caller
from app.session.manager import SessionManager
from app.session.request import SessionRequest
from safety.errors import DesktopError
from safety.session.config import Client
from safety.system.private_files import make_private_folder
from tests.support.simulated_desktop import MONITOR


def test_a_start_that_fails_leaves_agents_free_to_ask(bridge, monkeypatch, handrail_home):
    def fail(*_):
        raise DesktopError("No windows.")

    make_private_folder(handrail_home / "run")
    monkeypatch.setattr(SessionManager, "apply_retention", lambda _: None)
    monkeypatch.setattr("safety.view.previews.monitors", lambda: (MONITOR,))
    monkeypatch.setattr("app.gui.session_windows.StatusBar", fail)
    controller = Controller(bridge, ApiKeys(None))
    caller = Caller(lambda _: None, mcp_agent=McpAgent(Client("Test")))
    with pytest.raises(DesktopError, match="No windows"):
        controller.manager.start(SessionRequest("A task"), caller=caller)
    assert not controller.manager.blocker.is_blocked and not controller.manager.session
