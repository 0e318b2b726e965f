"""The handler that opens an installed app."""

import asyncio

from safety import actions
from safety.desktop.installed_apps import AppMenu, InstalledApp
from safety.desktop.protocols import Window
from safety.errors import DesktopError
from safety.guard.handlers.base import Handler, HandlerContext, handles
from safety.guard.handlers.windows import (
    LOOK_FIRST,
    describe_windows,
    require_fresh_plan,
    require_undisturbed,
)
from safety.guard.step import Part, Refused, Step, StepResult
from safety.interlock.messages import UserActivity
from safety.policy.app_names import apps_named, near_names
from safety.policy.windows_and_apps import AppToOpen, app_refusal, is_hidden
from safety.system import processes
from safety.text import one_line
from safety.view.picture import Picture
from safety.view.readable_windows import known_layers

WINDOW_S = 30
_OTHER_WINDOW_S = 5  # after this, a window that is not new, or not surely the app's, is reported instead
_FOCUS_S = 1  # for the desktop to give a new window the keyboard
_POLL_S = 0.1
_MOST_CHOICES = 8
_LONGEST_NAME = 100
_UNKNOWN = "No app that is open to you has that name. Give a name from the app menu, not a command."


@handles(actions.OpenApp)
class OpenAppHandler(Handler[actions.OpenApp]):
    """Finds the app that a name stands for, starts it, and waits for its window."""

    def __init__(self, services: HandlerContext, step: Step, action: actions.OpenApp) -> None:
        super().__init__(services, step, action)
        self._judged: InstalledApp | None = None
        self._activity = UserActivity()

    async def gather(self, activity: UserActivity) -> Part:
        require_fresh_plan(self.services, activity)
        found = self._choose(await asyncio.to_thread(self._menu().installed))
        if self._judged not in (None, found.app):  # a yes was for the entry as it was
            raise Refused("The app's menu entry has changed meanwhile.")
        self._judged = found.app
        self.step.action = actions.OpenApp(found.app.name)
        self.step.app = found.app.name
        self.context.doing = self.step.sentence(done=False)
        return Part(found)

    async def perform(self, part: Part, activity: UserActivity) -> StepResult:
        assert isinstance(part.action, AppToOpen)
        app = part.action.app
        self._activity = activity
        await require_undisturbed(self.services, activity)
        before = self._all_windows()
        focus = self.context.inspector.focused_id()
        self.services.windows.front_will_change(activity)
        with self.context.files.during_input(self.step.number):
            try:
                await self._menu().start(app)
            except DesktopError as error:
                raise Refused(one_line(str(error))) from None
            self.step.sent = True
            window, words = await self._await_window(app, {one.id for one in before}, focus)
        if window is None:
            words = (
                f"The app was started, but Handrail saw no window of it within {WINDOW_S} s. Look before you try again."
            )
            return StepResult("interrupted", words)
        return await self._report(window, words)

    async def capture_after(self) -> Picture | None:
        return await self.services.observer.after_input(self._activity)

    def _menu(self) -> AppMenu:
        if self.context.app_menu is None:
            raise Refused("This desktop has no app menu.")
        return self.context.app_menu

    def _choose(self, installed: list[InstalledApp]) -> AppToOpen:
        """A hidden app is treated as if it were not installed. Raises Refused unless one app fits the name."""
        scope = self.context.config.scope
        name = self.action.app_name
        client = self._client_names()
        known = {
            app: AppToOpen(app.name, app, app.changed_at >= self.context.started_at, _goes_by(app, client))
            for app in installed
            if not is_hidden(app, scope)
        }
        allowed = [app for app, action in known.items() if not app_refusal(action, scope)]
        named = apps_named(name, list(known))
        choices = [app for app in named if app in allowed] or named[:1]
        if len(choices) == 1:
            return known[choices[0]]
        if choices:
            raise Refused(f"Several apps fit that name: {_quoted([app.name for app in choices[:_MOST_CHOICES]])}.")
        near = near_names(name, allowed)
        raise Refused(f"{_UNKNOWN} Near names: {_quoted(near)}." if near else _UNKNOWN)

    def _client_names(self) -> tuple[str, ...]:
        client = self.context.config.client_processes
        windows = [layer.window for layer in self.context.inspector.layers() if layer.window.pid in client]
        return (*processes.program_names(client), *(name for one in windows for name in (one.app, *one.names)))

    def _all_windows(self) -> list[Window]:
        layers = reversed(known_layers(self.context.inspector))
        windows = (layer.window for layer in layers if layer.is_app_window and not layer.window.is_menu)
        return [one for one in windows if not one.is_own_or_clients(self.context.config.client_processes)]

    async def _await_window(self, app: InstalledApp, before: set[int], focus: int) -> tuple[Window | None, str]:
        """The window to report, with the words for it. Raises SessionOver at a stop."""
        for poll in range(round(WINDOW_S / _POLL_S)):
            await asyncio.sleep(_POLL_S)
            await self.context.wait_until_running()
            own = [one for one in self._all_windows() if _goes_by(app, (one.app, *one.names))]
            moved_focus = {self.context.inspector.focused_id()} - {focus}
            # An app that runs only once brings its window to the front instead of opening another.
            if window := next((one for one in own if one.id not in before or one.id in moved_focus), None):
                return window, f"OK: {self.step.sentence(done=True)}."
            if poll * _POLL_S < _OTHER_WINDOW_S:
                continue
            if window := next((one for one in self.services.reader.windows() if one.id not in before), None):
                return window, "The app was started. A window has shown that goes by another name, and may not be its."
            if own:
                return own[0], "The app was open already, and has shown no new window."
        return None, ""

    async def _report(self, window: Window, words: str) -> StepResult:
        for _ in range(round(_FOCUS_S / _POLL_S)):
            if self.context.inspector.focused_id() == window.id:
                break
            await asyncio.sleep(_POLL_S)
        await self.context.wait_until_running()
        readable = [one for one in self.services.reader.windows() if one.id == window.id]
        if not readable:
            closed = "Its window is not open to you. It may be on another monitor, or have closed again."
            return StepResult("done", f"{words} {closed}", has_news=True)
        self.services.focus_return.note(window)
        lines = await describe_windows(self.services, readable)
        return StepResult("done", f"{words} {LOOK_FIRST}", screen_text=lines[0])


def _goes_by(app: InstalledApp, names: tuple[str, ...]) -> bool:
    return not {name.casefold() for name in app.names}.isdisjoint(name.casefold() for name in names)


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{one_line(name, _LONGEST_NAME)}"' for name in names)
