"""What is known of how the screen will react to an input."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from safety.geometry import Rect


@dataclass(frozen=True)
class ExpectedReaction:
    """Tells the wait for the screen which changes mean little, and which are still to come."""

    control: Rect | None = None  # around what was clicked, which lights up before the program has done anything
    status_bar: Rect | None = None  # where the program will describe the result a moment later
    is_command: bool = False  # unlike a selection, it may bring more than a first small change
    is_loading: Callable[[], Awaitable[bool]] | None = None  # asks a browser
