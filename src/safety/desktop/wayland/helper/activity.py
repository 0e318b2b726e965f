"""Tells the person's input from the agent's by its device, which the helper reports with every event."""

import math
import select
import time
from collections.abc import Callable
from typing import Any

from safety.desktop.protocols import Clicked, DesktopStop, KeyPressed, Moved, PersonInput, Released, UnknownInput
from safety.desktop.wayland.helper.connection import HAS_STOPPED, HelperConnection
from safety.desktop.wayland.helper.descriptions import Description, id_of
from safety.desktop.wayland.helper.stage import Stage
from safety.desktop.wayland.own_events import EventKind
from safety.desktop.wayland.portal import Portal
from safety.errors import DesktopError
from safety.geometry import Point

_ECHO_S = 1.0
_MAY_BE_BUSY_S = 0.05
_CATCHING_UP_S = 0.008
_FOCUS_FRESH_S = 0.02
_CHECK_EVERY_S = 0.25
_TWO_DEVICES = "Another program made input just as the agent began, and Handrail cannot tell the two apart. Try again."


class DeviceActivity:
    """Collects the input of all devices but the agent's two.

    A device is the agent's if it is virtual, is new since the share, and its first event echoes the agent's.
    """

    key_gap_s = 0.0

    def __init__(self, portal: Portal, helper: HelperConnection, stage: Stage) -> None:
        self._portal = portal
        self._helper = helper
        self._stage = stage
        self._own_devices: dict[str, int] = {}  # the keyboard and the pointer
        self._adopted_at: dict[str, float] = {}
        self._seen_devices: set[int] = set()
        self._awaited: EventKind | None = None  # the kind of echo
        self._pending: list[PersonInput] = []
        self._has_closed = False
        self._focus: Description | None = None  # as of the last report
        self._echoed_at = float("-inf")
        self._checked_at = time.monotonic()
        self._sent_at = float("-inf")  # the last press or move
        helper.listen(self._on_report)
        helper.ask("watch_input")
        self._place = helper.ask("pointer")
        self._holders: list[int] = helper.ask("holders")

    @property
    def person_holds(self) -> bool:
        return any(device not in self._own_devices.values() for device in self._holders)

    @property
    def pointer(self) -> Point:
        return self._stage.to_pixel(self._place)

    def known_focus(self) -> int | None:
        """The window in focus, if the last echo has only just told it. That spares each typed key a question."""
        self._portal.dispatch()
        is_fresh = time.monotonic() - self._echoed_at < _FOCUS_FRESH_S
        return id_of(self._focus) if self._focus and is_fresh else None

    def has_pending_input(self) -> bool:
        self._portal.dispatch()
        return bool(self._pending) or self._has_closed

    def take_pending_input(self) -> list[PersonInput]:
        """Raises DesktopError once the helper has gone."""
        self._portal.dispatch()
        if not self._pending and self._has_closed:
            raise DesktopError(HAS_STOPPED)
        if not self._pending and time.monotonic() - self._checked_at > _CHECK_EVERY_S:
            self._checked_at = time.monotonic()
            self._holders = self._helper.ask("holders")  # also a sign of life, and a device may have been unplugged
            self._portal.dispatch()
        pending = self._pending
        self._pending = []
        return pending

    def own_event(self, send: Callable[[], object], kind: EventKind, *, is_release: bool = False) -> bool:
        """Waits for the event's echo, by when all earlier input of the person's is known. A release needs none."""
        if is_release:
            send()
            return True
        self._sent_at = time.monotonic()
        self._awaited = kind
        try:
            send()
            deadline = time.monotonic() + _ECHO_S
            self._portal.dispatch()
            while self._awaited and (seconds_left := deadline - time.monotonic()) > 0:
                select.select([self._portal], [], [], seconds_left)
                self._portal.dispatch()
            return self._awaited is None
        finally:
            self._awaited = None

    def await_turn(self, *, is_key: bool) -> None:
        """A shell that has been busy answers a question before it turns to the input that has queued meanwhile."""
        if time.monotonic() - self._sent_at > _MAY_BE_BUSY_S:
            time.sleep(_CATCHING_UP_S)
            self._holders = self._helper.ask("holders")

    def expect_repeats(self, after_s: float) -> None:
        """A repeat is reported with the device of its key."""

    def _on_report(self, report: dict[str, Any]) -> None:
        kind = report["kind"]
        if kind in ("closed", "locked"):
            self._has_closed = True
            self._pending += [DesktopStop("screen_lock")] if kind == "locked" else []
            return
        self._focus = report.get("focus")
        if kind == "focus_moved":
            return
        self._holders = report["holders"]
        distance = 0.0
        if kind == "move":
            distance = math.dist(self._place, report["place"]) * self._stage.scale
            self._place = report["place"]
        if report.get("is_new_virtual") and report["device"] not in self._seen_devices:
            self._on_new_device(report["device"], kind)
        if report["device"] not in self._own_devices.values():
            self._pending.append(self._as_persons(report, distance))
        elif kind == self._awaited:
            self._awaited = None
            self._echoed_at = time.monotonic()

    def _on_new_device(self, device: int, kind: str) -> None:
        """Raises DesktopError if two have come at once, since either may be the person's."""
        self._seen_devices.add(device)
        role = "keyboard" if kind == "key" else "pointer"
        if time.monotonic() - self._adopted_at.get(role, float("-inf")) < _ECHO_S:
            raise DesktopError(_TWO_DEVICES)
        if kind == self._awaited and role not in self._own_devices:
            self._own_devices[role] = device
            self._adopted_at[role] = time.monotonic()

    def _as_persons(self, report: dict[str, Any], distance: float) -> PersonInput:
        match report["kind"]:
            case "move":
                return Moved(self.pointer, distance)
            case "press" | "scroll":
                return Clicked(self._stage.to_pixel(report["place"]), report["is_primary"])
            case "key":
                return DesktopStop("hotkey") if report["is_hotkey"] else KeyPressed(frozenset())
            case "release":
                return Released()
        return UnknownInput(may_have_touched=True)
