"""What a web page shows around a control. All of it is the page's own word, and may be false."""

from dataclasses import dataclass, replace
from typing import Literal

LONGEST_NEARBY = 1500
LONGEST_HEADING = 200
LONGEST_VALUE = 200
MOST_FIELDS = 30
CHECKED = "checked"


@dataclass(frozen=True)
class FormField:
    """One field of the form that a control belongs to."""

    name: str
    type: str = "text"  # as in HTML, and "textarea" or "select"
    hints: str = ""  # its autocomplete hint, and the page's id and name for it
    value: str = ""  # its text, or CHECKED; empty for a password


@dataclass(frozen=True)
class PageEvidence:
    """The form, the heading and the text that belong to one control."""

    submits: bool = False
    in_form: bool = False  # in one that has a button to submit it
    switches: bool = False  # it says that it is a switch, which acts at once
    fields: tuple[FormField, ...] = ()
    heading: str = ""
    nearby: str = ""  # a line for each block of text
    language: str = ""  # as a tag such as "pt-BR"
    landmark: Literal["search", "navigation", ""] = ""

    def cut(self) -> "PageEvidence":
        """Within the limits above. A form keeps its last fields, which are nearest to its button."""
        fields = tuple(
            FormField(one.name[:LONGEST_VALUE], one.type, one.hints[:LONGEST_VALUE], _cut(one.value))
            for one in self.fields[-MOST_FIELDS:]
        )
        half = LONGEST_NEARBY // 2
        nearby = self.nearby if len(self.nearby) <= LONGEST_NEARBY else f"{self.nearby[:half]}\n{self.nearby[-half:]}"
        return replace(self, fields=fields, heading=self.heading[:LONGEST_HEADING], nearby=nearby)


def _cut(value: str) -> str:
    """A list of recipients that is cut must not pass for all of them."""
    return value if len(value) < LONGEST_VALUE else f"{value[: LONGEST_VALUE - 1]}…"
