"""The handler of a click, a scroll or a text whose target is named by a ref."""

import asyncio
from dataclasses import replace

from safety import actions
from safety.actions import InputAction
from safety.actions.fields import MAX_REPEATS
from safety.desktop.elements import Element, Reading, Role
from safety.desktop.outline import TYPING_KINDS, Placement
from safety.geometry import Point, Rect
from safety.guard import redaction
from safety.guard.handlers.base import HANDLERS, HandlerContext
from safety.guard.handlers.input import InputHandler
from safety.guard.step import Part, Refused, Step, StepResult
from safety.interlock.messages import UserActivity
from safety.policy.target import Spot, Target
from safety.system import platforms
from safety.view.screen_capturer import NotRunningError

RefAction = actions.Click | actions.Scroll | actions.Type

_CLICK = actions.Click(None, "left", 1, ())
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("button", "dropdown"), "button"),
    **dict.fromkeys(("checkbox", "radio"), "checkbox"),
    **dict.fromkeys(("menu", "item"), "menu_item"),
    **dict.fromkeys(("field", "textbox"), "text_field"),
    "link": "link",
    "tab": "tab",
    "password": "password_field",
    "terminal": "terminal",
}
_MOST_SCROLLS = 12
_OPPOSITES = ({"up", "down"}, {"left", "right"})
_INSET_PX = 8
_ARRIVAL_S = 1.5  # of a control that is scrolled to, and of the focus
_POLL_S = 0.03
_COVERED = "Something covers that control, such as a dialog, a banner or another window."
_OUT_OF_SIGHT = "That control is hidden, or could not be scrolled into sight."


class RefHandler(InputHandler):
    """Brings a control into sight and aims at it. From there each part is judged and sent as any other input is."""

    def __init__(self, services: HandlerContext, step: Step, action: RefAction) -> None:
        super().__init__(services, step, action)
        self._ref = action.ref or ""
        self._point: Point | None = None
        self._placement: Placement | None = None
        self._scrolls = 0
        self._overshoots = 0
        self._last_scroll: actions.Scroll | None = None
        self._is_scrolling = False
        self._may_hold_yes_to_scroll = False
        self._has_focus = False
        self._keys: list[InputAction] = []  # what follows the click on a field
        if isinstance(action, actions.Type):
            self._unsent = _CLICK

    async def gather(self, activity: UserActivity) -> Part:
        if isinstance(self._unsent, actions.KeyboardAction):
            part = await self._gather_keys(activity)
        else:
            part = await self._gather_aim(activity)
        if self._keys and not self._is_scrolling:
            self._after_part = self._after_part or self._keys[0]
        return part

    async def perform(self, part: Part, activity: UserActivity) -> StepResult | None:
        if self._is_scrolling:
            await self._scroll(part, activity)
            return None
        result = await super().perform(part, activity)
        self._has_focus = isinstance(part.action, actions.KeyboardAction)
        if self._keys and self._unsent is self._keys[0]:
            self._keys.pop(0)
        return result

    async def _gather_aim(self, activity: UserActivity) -> Part:
        window, referent = self.services.reader.resolve(self._ref)
        placement = await self.services.reader.locate(window, referent)
        self._placement = placement
        element = Element(_ROLES.get(placement.identity.kind, "other"), placement.identity.name, placement.rect)
        meant = Spot(window, Reading(element, address=placement.address))
        self.step.target = Target((meant,))
        self._check(placement, meant, activity)
        area = (window.rect or Rect(0, 0, 0, 0)).within(self.context.config.monitor.rect)
        has_menu = bool(self.services.reader.popups_of(window))
        self._is_scrolling = False
        for point in _points_on(placement, self.context.config.monitor.rect if has_menu else area):
            self._point = point
            if self._reaches(await self._spot_at(point), placement, window.id):
                part = await super().gather(activity)
                if self._reaches(part.as_input()[1].spot, placement, window.id):
                    self.step.target = part.target
                    self._end_yes_to_scroll()
                    return part
        self.step.target = Target((meant,))
        # In a page, a fixed banner may cover it only where it is now.
        if self._scrolls >= _MOST_SCROLLS or (placement.is_in_sight and (self._scrolls or not placement.address)):
            raise Refused(_COVERED if placement.is_in_sight else _OUT_OF_SIGHT)
        return await self._gather_scroll(placement, meant, area, activity)

    def _end_yes_to_scroll(self) -> None:
        """Its question named neither the control nor what is done to it."""
        if self._may_hold_yes_to_scroll:
            self.services.approvals.drop_yeses_of_step()
        self._may_hold_yes_to_scroll = False

    def _check(self, placement: Placement, meant: Spot, activity: UserActivity) -> None:
        action = self.action
        why_stale = self._why_stale(activity, None)
        if isinstance(action, actions.Type):
            if placement.identity.kind in TYPING_KINDS:
                redaction.classify(self.context, self.step, action, Target(in_focus=meant), is_stale=False)
            elif not why_stale:
                raise Refused("That control takes no text.")
            self._keys = [*_keys_before_text(placement, is_replacing=action.is_replacing), actions.Type(action.text)]
        if why_stale:
            raise Refused(why_stale)
        if isinstance(action, actions.Type) and action.is_replacing and placement.identity.kind == "terminal":
            raise Refused("A terminal's text cannot be replaced.")
        if not meant.window.is_placed:
            raise Refused("This desktop does not tell where a control is. Take a screenshot, and use a point.")
        if not placement.is_enabled and not isinstance(action, actions.Scroll):
            raise Refused("That control is disabled.")

    async def _spot_at(self, point: Point) -> Spot:
        await self.services.observer.make_room([Rect(*point, 1, 1)])
        return await self.services.finder.control_at(point)

    def _reaches(self, spot: Spot, placement: Placement, window_id: int) -> bool:
        if isinstance(self.action, actions.Scroll):
            return spot.window.id == window_id
        # A table makes a new object for a cell each time.
        is_alike = spot.element.rect == placement.rect and spot.element.name == placement.identity.name
        is_same = spot.element.id in placement.ids or (is_alike and spot.window.id == window_id)
        return is_same and not spot.unreadable

    async def _gather_scroll(self, placement: Placement, meant: Spot, area: Rect, activity: UserActivity) -> Part:
        """A scroll is judged too, since a closed site or another window may be there."""
        around = (placement.surroundings or area).within(area)
        self._point = (around if around.area else area).centre
        scroll = _scroll_by(placement.notches or Point(0, 0))
        if self._last_scroll and {scroll.direction, self._last_scroll.direction} in _OPPOSITES:
            self._overshoots += 1  # a notch goes further in this program than was reckoned
        scroll = replace(scroll, notches=max(scroll.notches // 3**self._overshoots, 1))
        target = await self._find_target(scroll, activity)
        if target.spot.window.id != meant.window.id:
            raise Refused(_COVERED)
        self._is_scrolling = True
        self._may_hold_yes_to_scroll = True
        return Part(scroll, target)

    async def _scroll(self, part: Part, activity: UserActivity) -> None:
        """The program is asked first, since a wheel also changes a list or a slider that it passes."""
        reader = self.services.reader
        window, referent = reader.resolve(self._ref)
        before = self._placement
        assert before
        self._scrolls += 1
        self._last_scroll = part.action if isinstance(part.action, actions.Scroll) else None
        self._activity = activity
        try:
            has_scrolled = await reader.scroll_to(window, referent, activity)
        except NotRunningError:
            self.services.freshness.page_scrolled()  # it may have begun
            raise
        if has_scrolled:
            self._scrolls = _MOST_SCROLLS
        elif before.is_in_sight or before.notches is None:
            raise Refused(_COVERED if before.is_in_sight else _OUT_OF_SIGHT)
        elif (await self._inject(*part.as_input(), activity)).end != "done":
            raise NotRunningError
        self.services.approvals.drop_held_yes()
        self.services.freshness.page_scrolled()
        await self.services.observer.after_input(activity)
        clock = asyncio.get_running_loop().time
        deadline = clock() + _ARRIVAL_S
        while clock() < deadline:
            now = await reader.locate(window, referent)
            has_moved = (now.rect, now.notches) != (before.rect, before.notches)
            if has_moved and (now.is_in_sight or self._scrolls < _MOST_SCROLLS):
                return
            await asyncio.sleep(_POLL_S)
        self._scrolls = _MOST_SCROLLS

    async def _gather_keys(self, activity: UserActivity) -> Part:
        """No key is sent before the field has the focus. A text may then move on to others by itself."""
        if self._has_focus and isinstance(self._unsent, actions.Type) and self.step.typed:
            return await super().gather(activity)
        clock = asyncio.get_running_loop().time
        deadline = clock() + _ARRIVAL_S
        while True:
            part = await super().gather(activity)
            if await self._is_focus_on_control(part.as_input()[1].spot):
                return part
            if clock() > deadline:
                raise Refused("The field was clicked, but the keyboard focus is not in it.")
            await asyncio.sleep(_POLL_S)

    async def _is_focus_on_control(self, focus: Spot) -> bool:
        assert self._placement
        if self._placement.identity.kind != "cell":
            return focus.element.id in self._placement.ids
        # A sheet keeps the focus for itself, and passes it to an editor once a cell is opened.
        reader = self.services.reader
        return self._has_focus or (await reader.locate(*reader.resolve(self._ref))).is_focused

    def _why_stale(self, activity: UserActivity, target: Target | None) -> str | None:
        return self.services.freshness.why_ref_is_stale(activity)

    def _points(self, action: InputAction) -> list[Point]:
        if isinstance(action, actions.KeyboardAction) or self._point is None:
            return []
        self.step.points = [self.services.observer.viewport.to_screenshot(self._point)]
        return [self._point]

    def _note_sent(self, sent: InputAction, target: Target) -> None:
        if not isinstance(sent, actions.Scroll):  # which leaves the focus where it was
            self.services.freshness.acted_by_ref(self._activity, target.spot.window)
        super()._note_sent(sent, target)


def _points_on(placement: Placement, area: Rect) -> list[Point]:
    """Its middle first. A link may be broken over two lines, and a row may hold buttons of its own."""
    rect = placement.rect.within(area) if placement.rect and placement.is_in_sight else None
    if not (rect and rect.area):
        return []
    inset = min(_INSET_PX, rect.width // 2, rect.height // 2)
    left = rect.left + inset
    right = rect.right - 1 - inset
    corners = (Point(x, y) for x, y in ((right, rect.top + inset), (left, rect.bottom - 1 - inset)))
    return list(dict.fromkeys((rect.centre, Point(left, rect.centre.y), *corners)))


def _scroll_by(notches: Point) -> actions.Scroll:
    if notches.y or not notches.x:
        return actions.Scroll(None, "up" if notches.y < 0 else "down", min(abs(notches.y) or 1, MAX_REPEATS), ())
    return actions.Scroll(None, "left" if notches.x < 0 else "right", min(abs(notches.x), MAX_REPEATS), ())


def _keys_before_text(field: Placement, *, is_replacing: bool) -> list[InputAction]:
    """Those that select the field's text, or put the caret at its end."""
    kind = field.identity.kind
    if field.is_empty or kind == "terminal" or (kind == "cell" and is_replacing):
        return []
    if kind == "cell":
        chord: tuple[str, ...] = ("F2",)
    elif is_replacing:
        chord = platforms.SELECT_ALL
    else:
        chord = platforms.END_OF_TEXT if kind == "textbox" or field.address else platforms.END_OF_LINE
    return [actions.Key(chord, 1)]


def _handler_for(services: HandlerContext, step: Step, action: RefAction) -> InputHandler:
    return RefHandler(services, step, action) if action.ref else InputHandler(services, step, action)


HANDLERS.update(dict.fromkeys((actions.Click, actions.Scroll, actions.Type), _handler_for))
