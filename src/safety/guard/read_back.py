"""Reads typed text back from its field, since a key that was sent need not have arrived."""

import asyncio
from dataclasses import dataclass

from safety import actions
from safety.actions import InputAction
from safety.desktop.program_kinds import is_kind
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.step import Refused
from safety.guard.text_match import Finding, compare
from safety.policy.keyboard import is_for_passwords
from safety.policy.target import Spot
from safety.session.context import SessionContext

# None of these quotes the field, which may hold the person's own text.
_NOTES: dict[Finding, str] = {
    "reformatted": "The field shows it with other capitals, spaces or separators.",
    "corrected": "The program has changed some of the words, as an autocorrection does. Check them.",
    "unchanged": "The field held this text before and has not changed, so it may not have arrived.",
    "unknown": "Handrail could not read all of the text back, so it may not have arrived as sent.",
}
_MISSING = "The field does not hold this text: the program has dropped or changed some of it, or all."
_QUIET_S = 1.0  # an input method or a browser shows a text a moment after it has taken the keys
_PATIENCE_S = 10.0
_POLL_S = 0.03
_HIDDEN_PX = 2  # an editor that paints its own text takes the keys through a field that nobody can see


@dataclass
class _Entry:
    """What has been typed into one field since the last Tab or Enter."""

    field: Spot
    before: str
    typed: str = ""


class ReadBack:
    """Checks that one action's text has arrived. It does so before each Tab and Enter, so no wrong text is sent."""

    def __init__(self, context: SessionContext, finder: TargetFinder) -> None:
        self._context = context
        self._finder = finder
        self._entry: _Entry | None = None
        self._findings: set[Finding] = set()

    @property
    def notes(self) -> list[str]:
        """For the agent, of whatever is less than certain."""
        return [note for finding, note in _NOTES.items() if finding in self._findings]

    async def before_part(self, part: InputAction, spot: Spot) -> None:
        if not _is_text(part):
            return
        if self._entry and self._entry.field.element.id != spot.element.id:
            self._conclude("unknown")
        if self._entry is None and _can_be_read(spot) and (before := await self._read(spot)) is not None:
            self._entry = _Entry(spot, before)

    async def after_part(self, part: InputAction, rest: InputAction | None) -> None:
        """Raises Refused if the text is not in its field."""
        if not isinstance(part, actions.Type) or not _is_text(part):
            return
        if self._entry is None:
            self._conclude("unknown")
            return
        self._entry.typed += part.text
        if rest is None or not _is_text(rest):
            self._conclude(await self._await_text(self._entry))

    def _conclude(self, finding: Finding) -> None:
        self._entry = None
        self._findings.add(finding)
        if finding == "missing":
            raise Refused(_MISSING)

    async def _await_text(self, entry: _Entry) -> Finding:
        clock = asyncio.get_running_loop().time
        began = clock()
        changed = began
        last = entry.before
        while (text := await self._read(entry.field)) is not None:
            finding = compare(entry.typed, entry.before, text, autocorrects=is_kind(entry.field.window, "office"))
            if text != last:
                last = text
                changed = clock()
            elif clock() - changed > _QUIET_S:
                return finding
            if finding == "arrived":
                return finding
            if clock() - began > _PATIENCE_S:
                break
            await asyncio.sleep(_POLL_S)
        return "unknown"

    async def _read(self, field: Spot) -> str | None:
        return await self._finder.text_of(field) if await self._context.is_running() else None


def _is_text(action: InputAction) -> bool:
    """Whether it begins with a character, as against Tab or Enter."""
    return isinstance(action, actions.Type) and action.text[0] not in "\t\n"


def _can_be_read(spot: Spot) -> bool:
    rect = spot.element.rect
    is_visible = rect is not None and min(rect.width, rect.height) > _HIDDEN_PX
    return spot.element.role == "text_field" and is_visible and not (spot.is_terminal or is_for_passwords(spot))
