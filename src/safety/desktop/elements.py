"""What can be read of the inside of a window, in terms that are the same on every system."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from safety.desktop.page_evidence import PageEvidence
from safety.geometry import Rect

MOST_SELECTED_NAMES = 20

Role = Literal["button", "menu_item", "link", "checkbox", "tab", "text_field", "password_field", "terminal", "other"]


@dataclass(frozen=True)
class Element:
    """A control or other part of a window, as the policy judges it."""

    role: Role
    name: str  # as a person would call it; never the content of a field
    rect: Rect | None = None
    id: str = ""  # the same for as long as the control exists
    hints: str = ""  # its other words: placeholder, tooltip, description, and a web page's id and class for it
    is_multiline: bool = False
    opens_menu: bool = False
    is_item: bool = False  # a row, cell or icon in a list, such as a file
    closes_window: bool = False  # where the button in a title bar is the program's own
    is_place: bool = False  # an item of a file manager's side bar, which only leads to a folder
    is_sheet: bool = False  # a spreadsheet's grid, in which a character can only go into a cell
    path: Path | None = None  # of the file that an item stands for, where the program tells it

    @property
    def is_one_line_field(self) -> bool:
        return self.role in ("text_field", "password_field") and not self.is_multiline


@dataclass(frozen=True)
class SheetCursor:
    """A sheet's latest report of its cursor. Calc makes one when it has accepted a cell, and one for each move."""

    cell: int
    report_number: int


@dataclass(frozen=True)
class Reading:
    """One element, and what around it gives it its meaning."""

    element: Element
    is_from_pixels: bool = False  # read by OCR, so the role is unknown
    in_menu: bool = False  # the element is part of a menu that is open
    question: str = ""  # the title and message of the dialog that holds the element, in a web page too
    in_file_chooser: bool = False
    address: str | None = None  # of the web page that the window shows, if that can be read
    frames: tuple[str, ...] = ()  # the addresses of the frames in that page which hold the element
    in_page: bool = False  # the element is the page's, not the browser's
    triggered: Element | None = None  # the other control that the keys asked about would press
    beside: tuple[Element, ...] = ()  # if those keys are Enter in a one-line field, the buttons in its row
    page: PageEvidence | None = None  # about `triggered`, or else about the element, if that is in a web page
    opens_file: bool = False  # in the system's Open panel, where that has no title to tell it by
    cursor: SheetCursor | None = None  # if the element is a sheet that has reported its cursor


@dataclass(frozen=True)
class PageAddress:
    """The address in a browser window's front tab."""

    address: str | None  # None for a window that shows no page, such as a dialog
    is_loading: bool = field(default=False, compare=False)  # this page, or the one that is to take its place


@dataclass(frozen=True)
class Selection:
    """The files or rows that are selected in a window."""

    names: tuple[str, ...] = ()  # of the first ones, as far as they can be read
    count: int | None = None  # of them all; None where that cannot be read
    # The rest is known only in a file manager, and not in each.
    folders: tuple[Path, ...] = field(default=(), compare=False)  # that its files may be in
    icon_area: Rect | None = field(default=None, compare=False)  # where it shows icons that it does not expose
    has_trash: bool | None = field(default=None, compare=False)  # whether the Delete key moves files there


Unreadable = Literal["nothing_exposed", "no_answer"]


class NothingExposedError(Exception):
    """The program does not tell which control it is."""


class NoAnswerError(Exception):
    """The program did not answer in time."""
