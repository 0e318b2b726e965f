"""A session as the journal holds it."""

from dataclasses import dataclass, field

from safety.journal.events import Consent
from safety.journal.records import Event, Summary

_UNFINISHED = ("stopped", "interrupted", "limit", "failed")


@dataclass(frozen=True)
class PastSession:
    """A recorded session with its events, and whether it can be run again or continued."""

    session: Summary
    events: list[Event] = field(repr=False)

    @property
    def consent(self) -> Consent | None:
        return next((event.body for event in self.events if isinstance(event.body, Consent)), None)

    @property
    def can_repeat(self) -> bool:
        """False for an MCP client's task, which only that client knows.

        A session that was never allowed has no record of its client, and can be repeated only if it names a model.
        """
        return not self.consent.client if self.consent else bool(self.session.model)

    @property
    def can_continue(self) -> bool:
        return self.session.outcome in _UNFINISHED and bool(self.session.model) and self.can_repeat
