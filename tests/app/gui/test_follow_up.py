"""Going on with a conversation that is still in memory."""

from agent.conversation import Conversation, UserMessage
from app.config.api_keys import ApiKeys
from app.gui.controller import Controller
from app.gui.main_window.window import MainWindow
from app.history.user_journal import open_journal
from app.session import resume_task
from app.session.manager import SessionManager
from app.session.request import SessionRequest
from tests.support.past_sessions import recording


def test_a_session_deleted_from_a_terminal_is_not_sent_again(bridge, show, monkeypatch):
    with recording("Pay the bill") as past:
        pass
    monkeypatch.setattr(SessionManager, "apply_retention", lambda _: None)
    controller = Controller(bridge, ApiKeys(None), MainWindow(is_loaded_later=True))
    started = []
    problems = []
    monkeypatch.setattr(controller.manager, "start", lambda *arguments: started.append(arguments))
    monkeypatch.setattr(show(controller.window), "show_problem", problems.append)
    controller._last_conversation = (
        SessionRequest("Pay the bill", follows=past.id),
        Conversation([UserMessage("Private")]),
    )
    controller.window.follow_up_requested.emit(past.id, "And then?")
    with open_journal() as journal:
        journal.delete(past.id)
    controller.window.follow_up_requested.emit(past.id, "And then?")
    assert len(started) == 1 and problems == [resume_task.DELETED]
