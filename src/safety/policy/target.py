"""What an action would reach."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from safety.desktop.elements import Element, Reading, Unreadable
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Window
from safety.geometry import Point
from safety.policy.agreed_sites import GivenText
from safety.policy.sites import site_of

BLANK = Reading(Element("other", ""))
MAYBE_A_TERMINAL = "an app that may be a terminal"
# A terminal inside an editor or a page takes its keys through a hidden field.
_EMBEDDED_TERMINAL = re.compile(r"^terminal (\d+,|input)|xterm-helper-textarea", re.IGNORECASE)


@dataclass(frozen=True)
class FileFacts:
    """What is known of the file that an action in a file manager would open or delete."""

    program: str = ""  # its path or name, if it is one
    may_be_program: bool = False  # the file, or its folder, is not known
    opens_on_click: bool | None = None  # None where that setting cannot be read
    has_trash: bool | None = None  # whether the Delete key would move it there


@dataclass(frozen=True)
class Spot:
    """One place that an input reaches: a window, and what was read of the control there."""

    window: Window
    reading: Reading = BLANK  # for an unreadable program, whatever its pixels gave
    unreadable: Unreadable | None = None
    point: Point | None = None
    in_front: Window | None = None  # the window in focus, where the one under the point is not known
    file: FileFacts | None = None  # where the disk was asked
    has_card: bool = False  # the agent has entered a payment card on this site, and not yet paid

    @property
    def element(self) -> Element:
        return self.reading.element

    @property
    def site(self) -> str | None:
        return site_of(self.reading.address) or None

    @property
    def is_on_frame(self) -> bool:
        return bool(self.point and self.window.rect and not self.window.rect.contains(self.point))

    @property
    def in_menu(self) -> bool:
        return self.reading.in_menu or self.window.is_menu

    @property
    def is_terminal(self) -> bool:
        if self.element.role == "text_field" and _EMBEDDED_TERMINAL.search(f"{self.element.name} {self.element.hints}"):
            return True
        is_main_part = self.element.role in ("other", "text_field") and not self.in_menu and not self.reading.question
        return self.element.role == "terminal" or (is_main_part and is_kind(self.window, "terminal"))

    @property
    def takes_text(self) -> bool:
        return self.element.role in ("text_field", "password_field") or self.is_terminal


@dataclass(frozen=True)
class Target:
    """The evidence about an input: its spots under the pointer or in focus, and what the agent has typed there."""

    under_pointer: tuple[Spot, ...] = ()  # at each of the action's points
    in_focus: Spot | None = None  # if the action presses keys
    drag_from: Spot | None = None  # while the agent holds the button
    typed: str = ""  # what the agent has put into the field in focus
    recent: str = ""  # the same, after what it put into the few fields before
    line: str = ""  # what that field holds, if it can be read and Enter is to be pressed
    upcoming: str = ""  # the rest of a text that is judged part by part
    also_triggered: tuple[Element, ...] = ()  # by the earlier keys of a chord that has several
    given: tuple[GivenText, ...] = ()  # what the input gives to sites
    new_site: GivenText | None = None  # the first of those that needs a yes

    @property
    def command(self) -> str:
        """What is read can lag or be cut off, and what was typed can lack what was there before."""
        typed = self.typed.strip()
        line = self.line.strip()
        if typed in line:
            return line
        return typed if line in typed else f"{typed}\n(as far as it can be read: {line})"

    @property
    def spots(self) -> tuple[Spot, ...]:
        return (*self.under_pointer, *([self.in_focus] if self.in_focus else []))

    @property
    def spot(self) -> Spot:
        return self.spots[0]

    def with_spots(self, change: Callable[[Spot], Spot]) -> "Target":
        in_focus = change(self.in_focus) if self.in_focus else None
        return replace(self, under_pointer=tuple(map(change, self.under_pointer)), in_focus=in_focus)
