"""What the clipboard holds, as far as a question about pasting needs it."""

from dataclasses import dataclass, field
from typing import Literal

Source = Literal["clipboard", "selection"]  # only X11 has the second, which a middle click pastes

READING_SECONDS = 1.0  # the longest that the program which holds the text is waited for
LONGEST_TEXT = 20_000


@dataclass(frozen=True)
class Copied:
    """The clipboard's text. One that a password manager has marked as secret is not read."""

    text: str | None = field(default=None, repr=False)
    is_secret: bool = False

    @classmethod
    def of(cls, text: str) -> "Copied":
        return cls(text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…")
