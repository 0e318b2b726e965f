"""What the journal holds."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any


@dataclass(frozen=True)
class Event:
    seq: int
    time: str
    kind: str
    data: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        return {"seq": self.seq, "time": self.time, "kind": self.kind, **self.data}


@dataclass(frozen=True)
class Summary:
    id: str
    task: str
    outcome: str | None  # None while the session runs
    reason: str | None
    started: str
    ended: str | None
    steps: int
    cost_usd: float | None


def timestamp(moment: datetime | None = None) -> str:
    """In UTC, so that the order of the texts is the order of the times."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="milliseconds")
