"""What the app and a provider's process send each other. Both ends of their private socket are Handrail's code."""

from dataclasses import dataclass, field
from typing import Any

from agent.conversation import Turn
from agent.provider import TransientError
from safety.actions.registry import ToolGroup
from safety.errors import HandrailError
from safety.geometry import Size
from safety.system.traces import ChildProcessFault, trace_of


@dataclass(frozen=True)
class Ask:
    """Asks for the model's next reply. It carries only the turns that the process does not have yet."""

    changed_turns: dict[int, Turn]  # by their place
    turn_count: int
    screen: Size
    tool_groups: tuple[ToolGroup, ...]


@dataclass(frozen=True)
class Complete:
    """Asks for one reply in words."""

    instructions: str
    text: str


class ListModels:
    """Asks for the models that the server offers."""


class Cancel:
    """Breaks off the request that is running. Its Outcome still follows."""


class Heartbeat:
    """Says that the process is still working on a request."""


@dataclass(frozen=True)
class Failure:
    """An error, taken apart: pickle cannot rebuild one whose constructor takes more than the message."""

    kind: type[Exception]
    arguments: tuple[object, ...]
    attributes: dict[str, Any]

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        """Of an unexpected error only the trace is passed on, since its text could hold the key."""
        if not isinstance(error, HandrailError | TransientError):
            error = ChildProcessFault(trace_of(error))
        return cls(type(error), error.args, vars(error))

    def as_error(self) -> Exception:
        error = self.kind.__new__(self.kind)
        error.args = self.arguments
        vars(error).update(self.attributes)
        return error


@dataclass(frozen=True)
class Outcome:
    """The last message about a request."""

    value: Any = None
    failure: Failure | None = None
    open_checks: list[str] = field(default_factory=list)  # those that the provider has added to the conversation
