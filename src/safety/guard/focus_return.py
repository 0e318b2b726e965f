"""The person answers an outside agent in its own window, often between its click on a field and its typing."""

from safety.desktop.protocols import Window
from safety.guard.freshness import Freshness
from safety.interlock.messages import Presence
from safety.session.context import LiveSession
from safety.view.screen_capturer import Disturbed

_ARRIVAL_S = 1.0


class FocusReturn:
    def __init__(self, live: LiveSession, freshness: Freshness) -> None:
        self._live, self._freshness = live, freshness
        self._window: Window | None = None

    def note(self, worked_in: Window) -> None:
        """After an action that went through, whose app is therefore open to the agent."""
        terms, focus = self._live.terms, self._live.inspector.focused_window()
        if focus.pid not in terms.client_processes:
            is_same_app = focus.names == worked_in.names and not focus.is_own and focus.is_on(terms.monitor.rect)
            self._window = focus if is_same_app else None

    async def before_keys(self, presence: Presence) -> None:
        """Gives the focus back, if the client's window has it and the plan still holds."""
        live, window = self._live, self._window
        if not window or live.inspector.focused_window().pid not in live.terms.client_processes:
            return
        if not await live.is_running():
            raise Disturbed
        if self._freshness.objection(presence):
            return
        live.log.record("refocused", app=window.app)
        if await live.give_focus(window.id, _ARRIVAL_S):
            self._freshness.agent_changed_screen(presence)
            self._freshness.acted_in(window)
