"""What a session needs from whatever shows it to the person. All calls come on the session's thread."""

from dataclasses import dataclass
from typing import Protocol

from safety.approval.grants import CountedGrant
from safety.approval.questions import Answer, Question
from safety.geometry import Point, Rect
from safety.journal.records import Event
from safety.session.config import SessionConfig
from safety.session.file_protection import FileStatus
from safety.session.state import PauseCause, State


@dataclass(frozen=True)
class Status:
    """What the status bar and `handrail status` show of a session."""

    state: State = State.IDLE
    session: str | None = None
    pause_cause: PauseCause | None = None
    doing: str = ""
    countdown: int | None = None  # seconds until the agent resumes, or until what it is `doing` is over
    steps: int = 0
    seconds: int = 0
    cost_usd: float | None = 0
    counted_grants: tuple[CountedGrant, ...] = ()
    files: FileStatus = FileStatus()  # noqa: RUF009
    is_idle: bool = False
    is_attended: bool = False  # the person has made some input since the agent last ran


class SessionUI(Protocol):
    """The windows or the terminal of a session, as the supervisor and the guard use them."""

    async def ask_consent(self) -> SessionConfig | None:
        """The configuration as the person allowed it, or None. Returns with only the session's own windows showing."""

    async def ask(self, question: Question) -> Answer | None:
        """None if nobody can be asked. Cancelling it withdraws the question."""

    async def trust_site(self, site: str) -> str:
        """Adds a site to the person's trusted ones. Returns why that failed, or nothing."""

    def show_status(self, status: Status) -> None: ...

    def show_event(self, event: Event) -> None: ...

    async def make_room(self, areas: list[Rect]) -> bool:
        """Move Handrail's windows off these areas where that can be done, and say whether any moved."""

    def own_window_pressed(self, point: Point) -> None:
        """Reports a click on a window of Handrail's, which another program's open menu may have swallowed."""
