"""The handler of mouse and keyboard actions."""

import asyncio
import contextlib
from dataclasses import replace

from safety import actions
from safety.actions import InputAction, chord_of, presses_keys
from safety.actions.keys import ENTER_KEYS
from safety.desktop import grabs
from safety.desktop.protocols import InputError
from safety.geometry import Point, Rect
from safety.guard import redaction
from safety.guard.cell_waiter import CellWaiter
from safety.guard.handlers.base import Handler, HandlerContext, handles
from safety.guard.interruptions import take_release_notice, why_interrupted
from safety.guard.predict_reaction import reaction_to
from safety.guard.read_back import ReadBack
from safety.guard.step import BUTTON_IS_DOWN, Part, Refused, Step, StepResult
from safety.guard.strokes import strokes_for
from safety.interlock.messages import Inject, Result, UserActivity
from safety.policy.splitting import MoveToDrop, split
from safety.policy.target import Spot, Target
from safety.session.state import PauseCause
from safety.view.picture import Picture
from safety.view.screen_capturer import NotRunningError

_BUSY = "The program is busy, and has not taken the input yet."


@handles(actions.Move, actions.Drag, actions.MouseDown, actions.MouseUp, actions.Key, actions.HoldKey)
class InputHandler(Handler[InputAction]):
    """Finds the target of each part of an input, and has the interlock inject that part.

    `by_ref.py` registers it for the actions that may have a ref instead of a point.
    """

    reports_news = True

    def __init__(self, services: HandlerContext, step: Step, action: InputAction) -> None:
        super().__init__(services, step, action)
        self._unsent = action
        self._after_part: InputAction | None = None  # what is left once the gathered part has been sent
        self._drop_target: Target | None = None  # what was at the point before the drag arrived there
        self._activity = UserActivity()  # under which the last part was sent
        self._read_back = ReadBack(services.context, services.finder)
        self._cells = CellWaiter(services.context, services.finder)

    async def prepare(self) -> None:
        await self.context.wait_until_running()
        if await self.services.loop_detector.is_repeating(self.action, self.services.observer.take_changes()):
            self.context.session.pause(PauseCause.REPEATING)

    async def gather(self, activity: UserActivity) -> Part:
        step = self.step
        action = self._unsent
        target = await self._find_target(action, activity)
        if await self._cells.wait_if_behind(target.spot):
            target = await self._find_target(action, activity)
        if self._drop_target and _is_drag_image(target.spot, self._drop_target.spot):
            target = self._drop_target
        why_stale = self._why_stale(activity, target)
        if isinstance(action, actions.KeyboardAction):
            redaction.classify(self.context, step, action, target, is_stale=bool(why_stale))
        if why_stale:
            raise Refused(why_stale)
        if step.target and step.sent and step.target.spot.window.id != target.spot.window.id:
            raise Refused("Another window took the place of the one that this was meant for.")
        if not step.sent:
            step.target = target if self._may_be_told_of(target) else None
            self.context.doing = step.sentence(done=False)
        self._check_button(action)
        first, self._after_part = split(action, target.spot)
        upcoming = self._after_part.text if isinstance(self._after_part, actions.Type) else ""
        return Part(first, await self.services.sites.added_to(first, replace(target, upcoming=upcoming)))

    async def capture_before(self, part: Part) -> Picture | None:
        action, target = part.as_input()
        await self._read_back.before_part(action, target.spot)
        return None if self.step.has_intent else await self.services.observer.capture_now()

    async def perform(self, part: Part, activity: UserActivity) -> StepResult | None:
        action, target = part.as_input()
        rest = self._after_part
        self._activity = activity
        finder = self.services.finder
        is_tab = _tabs_in_a_page(action, target)
        is_new_tab = is_tab and not target.spot.unreadable
        if is_new_tab:
            await finder.expect_tab(target.spot)
        result = await self._inject(action, target, activity)
        is_click = isinstance(action, actions.Click | actions.Drag | actions.MouseDown)
        if (is_new_tab and not result.sent) or (is_click and result.sent):
            finder.forget_tab()
        if result.end != "done":
            if self.step.sent or result.end == "blocked":
                raise Refused(why_interrupted(self.context, activity, result.note))
            raise NotRunningError
        if result.is_taken:
            await self._read_back.after_part(action, rest)
        elif rest:
            raise Refused(_BUSY)  # what the next part would reach depends on what the program makes of this one
        may_move_focus = is_tab or (rest is not None and _may_move_focus(action, target))
        if target.spot.element.is_sheet:
            self._cells.note_sent(action, target.spot, ends_cell=may_move_focus)
        elif may_move_focus:
            await finder.await_focus_change(target.spot)
        if isinstance(action, MoveToDrop):
            self._drop_target = target
            await self.capture_after()  # as after any move, the screen has to settle
        if rest:
            self._unsent = rest
            if isinstance(rest, actions.Key | actions.Click) and type(rest) is type(self.action):
                self.step.presses_left = rest.times
            return None
        self.services.loop_detector.went_through()
        notes = " ".join(filter(None, ("" if result.is_taken else _BUSY, *self._read_back.notes)))
        return StepResult("done", f"OK: {self.step.sentence(done=True)}. {notes}".strip(), has_news=bool(notes))

    async def capture_after(self) -> Picture | None:
        target = self.step.target
        pointer = self.services.pointer if self.step.points else None
        reaction = reaction_to(self.action, target, pointer, self.services.finder)
        picture = await self.services.observer.after_input(self._activity, reaction)
        if picture and target:
            self.services.focus_return.note(target.spot.window)
        return picture

    def _why_stale(self, activity: UserActivity, target: Target | None) -> str | None:
        return self.services.freshness.why_stale(activity, target)

    async def _find_target(self, action: InputAction, activity: UserActivity) -> Target:
        services = self.services
        if self.context.interlock.activity.count != activity.count:
            raise NotRunningError
        if notice := take_release_notice(self.context):
            raise Refused(f"{notice} {self._why_stale(activity, None) or ''}".strip())
        points = self._points(action)
        if presses_keys(action) and not self.step.sent:
            await services.focus_return.before_keys(activity)
        await services.observer.make_room([Rect(*point, 1, 1) for point in points])
        await self._await_devices(action)
        target = await services.finder.find(action, points)
        if services.approvals.has_card(target.spot):
            target = target.with_spots(lambda spot: replace(spot, has_card=True))
        return replace(
            target,
            typed=services.entered.text_in(target.spot),
            recent=services.entered.recent(target.spot),
            drag_from=services.pressed_at if self.context.interlock.holds_button else None,
        )

    async def _await_devices(self, action: InputAction) -> None:
        """Before the judging: under a grab no control has the focus, and the person could not answer a question."""
        inspector = self.context.inspector
        if isinstance(action, actions.KeyboardAction):
            is_for_menu = inspector.grabbing_menu() is not None
            waits = grabs.await_keyboard(inspector, inspector.focused_id(), chord_of(action), is_for_menu=is_for_menu)
        elif isinstance(action, actions.Move) or self.context.interlock.holds_button:
            return
        else:
            waits = grabs.await_mouse(inspector)
        try:
            for seconds in waits:
                await asyncio.sleep(seconds)
        except InputError as error:
            if not await self.context.is_running():  # the person may be dragging something
                raise NotRunningError from None
            raise Refused(str(error)) from None

    def _may_be_told_of(self, target: Target) -> bool:
        config = self.context.config
        is_shared = bool(target.under_pointer) or target.spot.window.is_on(config.monitor.rect)
        return is_shared and not any(config.scope.hides(spot.window) for spot in target.spots)

    def _points(self, action: InputAction) -> list[Point]:
        if isinstance(action, actions.KeyboardAction):
            return []
        viewport = self.services.observer.viewport
        start = viewport.to_desktop(action.point) if action.point else self.services.pointer
        if start is None:
            raise Refused("The pointer has not been placed in this session. Give a coordinate, or move it first.")
        points = [start, viewport.to_desktop(action.end)] if isinstance(action, actions.Drag) else [start]
        self.step.points = [viewport.to_screenshot(point) for point in points]
        return points

    def _check_button(self, action: InputAction) -> None:
        holds_button = self.context.interlock.holds_button
        if isinstance(action, actions.MouseUp) and not holds_button:
            raise Refused("The left button is not down.")
        if isinstance(action, actions.Click | actions.Drag | actions.Scroll | actions.MouseDown) and holds_button:
            raise Refused(BUTTON_IS_DOWN)

    async def _inject(self, part: InputAction, target: Target, activity: UserActivity) -> Result:
        if not await self.context.is_running():
            raise NotRunningError
        points = [spot.point for spot in target.under_pointer if spot.point]
        pointer_window = target.spot.window.id if points else None
        focus_window = target.in_focus.window.id if target.in_focus else None
        strokes = strokes_for(part, points, self.context.config.pace)
        is_for_menu = target.in_focus is not None and target.in_focus.window.is_menu
        request = Inject(strokes, activity.count, pointer_window, focus_window, is_for_menu, _may_enter_text(target))
        self.services.sites.record(self.step, part, target)
        may_act = not isinstance(part, actions.Move | actions.Scroll)
        try:
            with self.context.files.during_input(self.step.number) if may_act else contextlib.nullcontext():
                result = await self.context.interlock.inject(request)
        except asyncio.CancelledError:
            self._note_sent(part, target)  # it may have been, and cancelling must not keep a yes for another try
            raise
        self.step.sent |= result.sent
        self.step.typed += result.typed
        if result.sent or result.end == "done":
            self._note_sent(actions.Type(part.text[: result.typed]) if isinstance(part, actions.Type) else part, target)
        if points and result.end == "done":
            self.services.pointer = points[-1]
        return result

    def _note_sent(self, sent: InputAction, target: Target) -> None:
        """Uses up the yeses for an input and notes what it entered, even if it was cut short."""
        services = self.services
        concern = self.step.verdict.concern if self.step.verdict else None
        services.approvals.note_sent(sent, target, concern)
        services.entered.note(sent, target.spot)
        services.sites.note_sent(sent, target)
        if concern and concern.is_consequential:
            services.entered.clear(target.spot)
        if isinstance(sent, actions.MouseDown):
            services.pressed_at = target.spot
        services.freshness.acted_in(target.spot.window)


def _is_drag_image(spot: Spot, before: Spot) -> bool:
    """GTK draws what is dragged in a bare window under the pointer, and drops it on what lies beneath."""
    return spot.window.is_menu and bool(spot.unreadable) and not (before.window.is_menu or before.in_menu)


def _may_enter_text(target: Target) -> bool:
    """A spreadsheet takes text without being a field. A page outside its fields takes keys as commands."""
    spot = target.in_focus
    if spot is None or target.under_pointer:
        return False
    is_unknown = spot.unreadable or (spot.element.role == "other" and not spot.reading.in_page)
    return spot.takes_text or bool(is_unknown and not spot.in_menu)


def _tabs_in_a_page(part: InputAction, target: Target) -> bool:
    """A box of several lines may keep the tab for itself."""
    is_tab = isinstance(part, actions.KeyboardAction) and chord_of(part) in (("Tab",), ("shift", "Tab"))
    return is_tab and target.spot.reading.in_page and not target.spot.element.is_multiline


def _may_move_focus(part: InputAction, target: Target) -> bool:
    spot = target.spot
    if not isinstance(part, actions.KeyboardAction) or spot.is_terminal:
        return False
    key = "Tab" if isinstance(part, actions.Type) and part.text.endswith("\t") else chord_of(part)[-1]
    if key == " ":
        return not (spot.takes_text or spot.element.is_sheet)
    return key == "Tab" or (key in ENTER_KEYS and not spot.element.is_multiline)
