"""Gives the keyboard focus back to the window that the agent was working in."""

from safety.desktop.protocols import Window
from safety.guard.freshness import Freshness
from safety.interlock.messages import UserActivity
from safety.journal import events
from safety.session.context import SessionContext
from safety.view.screen_capturer import NotRunningError

_ARRIVAL_S = 1.0


class FocusReturn:
    """Undoes a move of the focus to an MCP client's window.

    The person answers a client in that window, often between its click on a field and its typing.
    """

    def __init__(self, context: SessionContext, freshness: Freshness) -> None:
        self._context = context
        self._freshness = freshness
        self._window: Window | None = None

    def note(self, worked_in: Window) -> None:
        """After an action that went through, whose app is therefore open to the agent."""
        config = self._context.config
        if not config.client_processes:
            return
        focus = self._context.inspector.focused_window()
        if focus.pid not in config.client_processes:
            is_same_app = focus.names == worked_in.names and not focus.is_own and focus.is_on(config.monitor.rect)
            self._window = focus if is_same_app else None

    async def before_keys(self, activity: UserActivity) -> None:
        """Gives the focus back, if the client's window has it and the plan still holds."""
        context = self._context
        window = self._window
        if (
            not window
            or window.is_wayland
            or context.inspector.focused_window().pid not in context.config.client_processes
        ):
            return
        if not await context.is_running():
            raise NotRunningError
        if self._freshness.why_stale(activity):
            return
        context.log.record(events.Refocused(app=window.display_name))
        if await context.give_focus(window.id, _ARRIVAL_S):
            self._freshness.agent_changed_screen(activity)
            self._freshness.acted_in(window)
