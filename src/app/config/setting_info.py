"""The words that describe a setting in the settings window, on the command line and in the reference."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple


class Group(NamedTuple):
    """Settings that share a page of the settings window."""

    title: str
    introduction: str
    columns: int = 1


class Flag(NamedTuple):
    """An option of `handrail run` that wins over the setting, and is named after it."""

    help: str
    metavar: str | None = None
    is_for_doctor_too: bool = False


@dataclass(frozen=True, eq=False)
class Info:
    """All that is declared of a setting apart from its type, its limits and its default."""

    group: Group
    label: str
    hint: str = ""  # under its box in the window; {least} and {most} stand for its limits
    _: KW_ONLY
    reference: str = ""  # for docs/reference.md, where that says more than the hint
    default_in_words: str = ""  # for docs/reference.md, where the default is not a short value
    flag: Flag | None = None
    unit: str = ""  # of a number
    choices: Mapping[str, str] = field(default_factory=dict)  # the words for each value of a Literal
    checkbox: str = ""  # the words beside the box of a bool
    when_empty: str = "None"  # what an empty list means
    lines: int = 6  # the height of a list's box


def flag_for(key: str) -> str:
    return "--" + key.replace("_", "-")
