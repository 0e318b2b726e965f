"""What identifies the target of a question, so that an answer is applied to that target alone."""

from collections.abc import Hashable
from dataclasses import dataclass

from safety.approval.time_in_text import is_same_but_for_time
from safety.desktop.elements import Element, Selection
from safety.geometry import Rect
from safety.policy.concerns import Concern
from safety.policy.target import Spot, Target


@dataclass(frozen=True)
class TargetFingerprint:
    """One reading of a target. Each comparison is called on the earlier reading, and given the later one."""

    apps: tuple[str, ...]
    focus: int
    content: Hashable  # the selection, and a terminal's line
    context: Hashable  # addresses, and the controls' roles
    texts: tuple[str, ...]  # the controls' names, and what their dialog says
    ids: Hashable  # of the windows and controls
    places: tuple[Rect | None, ...]  # of the same
    is_unread: bool  # the question said that the app could not be read, so it named no control
    taken_at: float

    def matches(self, later: "TargetFingerprint") -> bool:
        if self.is_unread:
            return (self.apps, self.focus, self.content) == (later.apps, later.focus, later.content)
        return self.ids == later.ids and self._reads_like(later)

    def matches_but_for_ids(self, later: "TargetFingerprint") -> bool:
        """True for a control that was built anew, but also for the next row's in a list that has moved up."""
        return None not in self.places and self.places == later.places and self._reads_like(later)

    def _reads_like(self, later: "TargetFingerprint") -> bool:
        if (self.apps, self.content, self.context) != (later.apps, later.content, later.context):
            return False
        elapsed_s = later.taken_at - self.taken_at
        pairs = zip(self.texts, later.texts, strict=True)
        return all(is_same_but_for_time(before, after, elapsed_s) for before, after in pairs)


def take_fingerprint(
    target: Target, concern: Concern | None, selected: Selection, focus: int, now: float
) -> TargetFingerprint:
    # A key that closes the window does so whichever control has the focus.
    closes_window = bool(concern and concern.kind == "quit" and not concern.control and not target.under_pointer)
    context: list[Hashable] = []
    texts: list[str] = []
    ids: list[Hashable] = []
    places: list[Rect | None] = []
    for spot in target.spots:
        controls = [] if closes_window else _controls(spot)
        context.append((spot.reading.address, *(control.role for control in controls)))
        texts += [control.name for control in controls]
        texts.append("" if spot.reading.is_from_pixels else spot.reading.question)
        if spot.in_menu:  # it is made anew each time, so its item is known by its place
            ids.append((focus, *(control.rect for control in controls)))
        else:
            ids.append((spot.window.id, *(control.id for control in controls)))
        places += [spot.window.rect, *(control.rect for control in controls)]
    return TargetFingerprint(
        apps=tuple(spot.window.app for spot in target.spots),
        focus=focus,
        content=(selected, target.line if target.spot.is_terminal else ""),
        context=tuple(context),
        texts=tuple(texts),
        ids=tuple(ids),
        places=tuple(places),
        is_unread=is_not_answering(target) or bool(concern and concern.kind == "unreadable"),
        taken_at=now,
    )


def is_not_answering(target: Target) -> bool:
    return any(spot.unreadable == "no_answer" for spot in target.spots)


def _controls(spot: Spot) -> list[Element]:
    return [control for control in (spot.element, spot.reading.triggered) if control]
