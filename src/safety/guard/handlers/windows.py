"""The handlers that list the windows and switch between them."""

import json
from dataclasses import replace

from safety import actions
from safety.desktop.elements import PageAddress
from safety.desktop.protocols import Window
from safety.guard.handlers.base import Handler, HandlerContext, handles
from safety.guard.interruptions import take_release_notice
from safety.guard.step import BUTTON_IS_DOWN, Part, Refused, StepResult
from safety.interlock.messages import UserActivity
from safety.policy.target import BLANK, Spot, Target
from safety.policy.windows_and_apps import WindowToFocus
from safety.text import one_line
from safety.view.picture import Picture
from safety.view.screen_capturer import NotRunningError

LOOK_FIRST = "Look at it before you click or type."
_MOST_LISTED = 50
_LONGEST_TITLE = 150
_ARRIVAL_S = 2.0
_CANNOT_RAISE = "This desktop does not let Handrail raise that window. Click a part of it that shows, or press alt+Tab."
_ONLY_THE_FRONT = "This desktop tells only of the window in front."


@handles(actions.ListWindows)
class ListWindowsHandler(Handler[actions.ListWindows]):
    records_intent = False

    async def perform(self, part: Part, activity: UserActivity) -> StepResult:
        windows = self.services.reader.windows()
        lines = await describe_windows(self.services, windows[:_MOST_LISTED])
        if not await self.context.is_running():
            raise NotRunningError
        self.services.windows.listed(activity)
        notes = ["The open windows, the front one first." if lines else "No window is open to you."]
        if len(windows) > _MOST_LISTED:
            notes.append(f"{len(windows) - _MOST_LISTED} more lie behind these.")
        if self.context.may_miss_clicks:
            notes.append(_ONLY_THE_FRONT)
        return StepResult("done", " ".join(notes), has_news=True, screen_text="\n".join(lines), is_look=True)


@handles(actions.FocusWindow)
class FocusWindowHandler(Handler[actions.FocusWindow]):
    """Asks the desktop to bring a window to the front, and checks that it did."""

    _activity = UserActivity()

    async def gather(self, activity: UserActivity) -> Part:
        require_fresh_plan(self.services, activity)
        window = self.services.windows.find(self.action.ref, self.services.reader.windows())
        if window is None:
            raise Refused("No window that is open to you has that ref. Use list_windows.")
        spot = await _with_address(self.services, window)
        if not self.context.config.scope.site_refusal(spot):
            self.step.target = Target(in_focus=spot)
            self.context.doing = self.step.sentence(done=False)
        return Part(WindowToFocus(self.action.ref, spot))

    async def perform(self, part: Part, activity: UserActivity) -> StepResult:
        assert isinstance(part.action, WindowToFocus)
        context = self.context
        window = part.action.spot.window
        self._activity = activity
        await require_undisturbed(self.services, activity)
        if context.inspector.focused_id() == window.id and [one.id for one in self.services.reader.windows()[:1]] == [
            window.id
        ]:
            return StepResult("done", "OK: that window is in front already.", has_news=True)
        if window.is_wayland:
            raise Refused(_CANNOT_RAISE)
        self.services.windows.front_will_change(activity)
        if not await context.give_focus(window.id, _ARRIVAL_S):
            raise Refused("The window did not come to the front. A dialog or a menu may be in its way. Look again.")
        self.step.sent = True
        self.services.focus_return.note(window)
        return StepResult("done", f"OK: {self.step.sentence(done=True)}. {LOOK_FIRST}")

    async def capture_after(self) -> Picture | None:
        return await self.services.observer.after_input(self._activity) if self.step.sent else None


async def describe_windows(services: HandlerContext, windows: list[Window]) -> list[str]:
    """A line for each window."""
    focus = services.context.inspector.focused_id()
    lines = []
    for window in windows:
        words = (f"[{services.windows.ref_of(window)}]", one_line(window.app), await _title_or_site(services, window))
        lines.append(" ".join(words) + (" (in front)" if window.id == focus else ""))
    return lines


async def _title_or_site(services: HandlerContext, window: Window) -> str:
    """Where sites are restricted a page goes by its site, since its title can still be that of the page before."""
    scope = services.context.config.scope
    if scope.allowed_sites or scope.blocked_sites:
        spot = await _with_address(services, window)
        if scope.site_refusal(spot):
            return "(title withheld)"
        if services.reader.restricts_sites_in(window, spot.reading.address):
            return f"at {_quoted(spot.site)}" if spot.site else "(title withheld)"
    return _quoted(window.title)


def _quoted(text: str) -> str:
    return json.dumps(one_line(text, _LONGEST_TITLE), ensure_ascii=False)


def require_fresh_plan(services: HandlerContext, activity: UserActivity) -> None:
    """Raises Refused unless the agent may change which window is in front."""
    if why := take_release_notice(services.context) or services.windows.why_stale(activity):
        raise Refused(why)
    if services.context.interlock.holds_button:
        raise Refused(BUTTON_IS_DOWN)


async def require_undisturbed(services: HandlerContext, activity: UserActivity) -> None:
    """The last check before acting. Raises NotRunningError if the person has stirred since the judging."""
    if not await services.context.is_running() or services.context.interlock.activity.count != activity.count:
        raise NotRunningError
    require_fresh_plan(services, activity)


async def _with_address(services: HandlerContext, window: Window) -> Spot:
    found = await services.finder.page_address(window)
    return Spot(window, replace(BLANK, address=found.address if isinstance(found, PageAddress) else None))
