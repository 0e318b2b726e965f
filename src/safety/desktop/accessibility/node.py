"""The interface between the shared rules and each system's reader: a window's tree, and a node in it.

A reader translates its system's roles, states and properties into these. The members that have a body give the usual
answer, and a reader overrides one only where its system has a faster way or a quirk. Any member may ask the other
program, and so raise NoAnswerError or NothingExposedError.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Union

from safety.actions.keys import MODIFIERS, Chord
from safety.desktop.elements import NothingExposedError
from safety.desktop.protocols import Window
from safety.geometry import Rect

CHILD_MARK = "\ufffc"  # stands for a child in a node's text
LONGEST_NAME = 200
LONGEST_TEXT = 10_000
DEEPEST = 200
MOST_PARTS = 40
_PARTS_OF_A_LONG_LIST = 12
_MOST_SEARCHED = 150
_SMALLEST_WIDGET = 12


class Role(Enum):
    """What a node is. These are finer than the roles of an `Element`, which the policy sees."""

    BUTTON = auto()
    CHECKBOX = auto()
    RADIO = auto()
    COMBO_BOX = auto()
    LINK = auto()
    TAB = auto()
    MENU_ITEM = auto()
    FIELD = auto()
    TERMINAL = auto()
    ITEM = auto()  # a row, cell or icon in a list
    TEXT = auto()  # a run of text in a page
    LABEL = auto()
    IMAGE = auto()
    WIDGET = auto()  # anything else that has a name of its own, such as a slider
    CANVAS = auto()
    WINDOW = auto()
    DIALOG = auto()
    ALERT = auto()
    PAGE = auto()  # a web page, or a frame in one
    MENU = auto()
    MENU_BAR = auto()
    TOOL_BAR = auto()
    TAB_LIST = auto()
    LIST = auto()  # also a table or a tree
    SPREADSHEET = auto()
    FILE_PANE = auto()  # an area that holds only files
    PANE = auto()  # a surface that other nodes lie on
    GROUP = auto()  # any other structure


PRESSABLE = frozenset({Role.BUTTON, Role.CHECKBOX, Role.RADIO, Role.COMBO_BOX, Role.LINK, Role.TAB, Role.MENU_ITEM})
FIELDS = frozenset({Role.FIELD, Role.TERMINAL})
CONTROLS = PRESSABLE | FIELDS
_SURFACES = frozenset({Role.WINDOW, Role.DIALOG, Role.MENU, Role.PANE})
_NOT_SEARCHED = (PRESSABLE - {Role.TAB}) | {Role.PAGE}  # some toolkits hang a page of settings below its tab


class State(Enum):
    """A fact about a node. A reader answers False for one that its system does not tell."""

    SHOWING = auto()
    SELECTED = auto()
    SELECTABLE = auto()
    EDITABLE = auto()
    MULTILINE = auto()
    PASSWORD = auto()
    MODAL = auto()
    DEFAULT = auto()  # the button that Enter presses in its dialog or form
    SWITCH = auto()  # a button that stays on or off
    CLICKABLE = auto()  # a part of a page on which a script listens for clicks
    HAS_MENU = auto()
    CLOSES_WINDOW = auto()
    RUNS_COMMANDS = auto()  # a field that starts whatever is typed into it
    IN_SIDE_BAR = auto()  # an item in a file manager's list of places
    CHECKED = auto()
    HEADING = auto()
    FORM = auto()
    SEARCH = auto()  # the part of a page that it calls its search
    NAVIGATION = auto()  # the same for a group of links
    FILE_CHOOSER = auto()
    DISABLED = auto()
    FOCUSED = auto()
    EXPANDED = auto()
    BUSY = auto()  # a page that is loading
    HIDDEN = auto()  # in a page: it would not show even if it were scrolled into sight
    HAS_UNREAD_CHILDREN = auto()  # more than its reader lists
    DATE = auto()  # a date or a time, with a field for each part
    DOCUMENT = auto()  # a word processor's text, which its paragraphs hold
    EDITABLE_SHEET = auto()  # a spreadsheet's grid that is not protected, while its program shows no modal dialog
    OPEN_PANEL = auto()  # a file chooser that is known to open a file, not to save one


Detail = Literal[
    "role",
    "states",
    "actions",
    "name",
    "rect",
    "words",
    "shortcuts",
    "description",
    "attributes",
    "text",
    "parts",
    "content",
]
Part = Union[str, "Node"]  # of what a node in a page holds


class Matches(NamedTuple):
    """The result of a search."""

    nodes: list["Node"]
    is_complete: bool = True

    def first(self) -> "Node | None":
        """Raises NothingExposedError if there is none so far, and the search was cut short."""
        if not self.nodes and not self.is_complete:
            raise NothingExposedError
        return next(iter(self.nodes), None)


class Grid(ABC):
    """A table whose cells exist only once they are asked for. Rows and columns count from 0."""

    row_count: int
    column_count: int
    is_sheet: bool

    @abstractmethod
    def in_sight(self) -> tuple[range, range]:
        """The rows and the columns that show."""

    @abstractmethod
    def cells(self, rows: range, columns: range) -> list[list["Node"]]: ...

    @abstractmethod
    def texts(self, rows: range, columns: range) -> list[list[str]]:
        """What a sheet's cells show."""

    @abstractmethod
    def headers(self, columns: range) -> Sequence["Node"]: ...


class Node(ABC):
    """One object in a program's accessibility tree. Within one reading, an object is always the same instance."""

    tree: "WindowTree"

    @property
    @abstractmethod
    def role(self) -> Role: ...

    @abstractmethod
    def has(self, state: State) -> bool: ...

    @property
    @abstractmethod
    def id(self) -> str:
        """The same for as long as the object exists."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The name that the program gives it, on one line."""

    @property
    @abstractmethod
    def description(self) -> str:
        """Its tooltip or help text."""

    @property
    @abstractmethod
    def identifiers(self) -> Sequence[str]:
        """What its programmer calls it, such as a page's id and class for it."""

    @property
    @abstractmethod
    def rect(self) -> Rect | None:
        """Its place on the screen."""

    @property
    @abstractmethod
    def parent(self) -> "Node | None":
        """None for a window."""

    @property
    @abstractmethod
    def children(self) -> Sequence["Node"]: ...

    @property
    @abstractmethod
    def address(self) -> str | None:
        """The URL of a page."""

    @abstractmethod
    def text(self, limit: int) -> str:
        """What a field holds, or another node's own text. The rules never ask a password field."""

    @abstractmethod
    def selected(self, most: int) -> tuple[Sequence["Node"], int | None]:
        """The first selected items of a list, and the number of them all if that is known."""

    # Properties that only some systems have

    @property
    def placeholder(self) -> str:
        return ""

    @property
    def labels(self) -> Sequence["Node"]:
        """The nodes that label this one."""
        return ()

    @property
    def label_target(self) -> "Node | None":
        """The control that this label belongs to."""
        return None

    @property
    def radio_group(self) -> Sequence["Node"]:
        """The radio buttons that the program groups with this one, itself included."""
        return ()

    @property
    def shortcuts(self) -> Sequence[Chord]:
        """Its mnemonic and its accelerator."""
        return ()

    @property
    def path(self) -> Path | None:
        """The file that an item stands for."""
        return None

    @property
    def marked_text(self) -> str:
        """Its text with a CHILD_MARK for each child, where its children do not hold all of that text."""
        return ""

    @property
    def language(self) -> str:
        """The language of a part of a page, as a tag such as "pt-BR"."""
        return ""

    @property
    def input_type(self) -> str:
        """A field's type in HTML, such as "email"."""
        return ""

    @property
    def input_name(self) -> str:
        """A field's name in HTML, which is no label."""
        return ""

    def text_around_caret(self) -> tuple[str, str] | None:
        """A terminal's text before the caret and after it."""
        return None

    @property
    def grid(self) -> Grid | None:
        return None

    @property
    def hides_its_items(self) -> bool:
        """Whether a pane of files shows them in a way that cannot be read."""
        return False

    def paragraphs(self) -> tuple[Sequence["Node"], bool]:
        """Those of a word processor's text, also out of sight, and whether they are all."""
        return self.children, False

    def scroll_into_view(self, may_go_on: Callable[[], bool]) -> bool:
        """False if its program cannot be asked to."""
        return False

    # Derived from the above

    @property
    def lineage(self) -> Sequence["Node"]:
        """This node and its ancestors, innermost first."""
        lineage: list[Node] = [self]
        while parent := lineage[-1].parent:
            if len(lineage) > DEEPEST:
                raise RecursionError
            lineage.append(parent)
        return lineage

    @cached_property
    def in_web(self) -> bool:
        return any(node.role is Role.PAGE for node in self.lineage)

    @property
    def is_dialog(self) -> bool:
        return self.role in (Role.DIALOG, Role.ALERT)

    @property
    def is_searchable(self) -> bool:
        """False if it may have too many children to list."""
        return self.role is not Role.LIST or self.in_web or bool(self.parent and self.parent.role is Role.COMBO_BOX)

    @property
    def paints_itself(self) -> bool:
        """Whether it may draw controls that it does not expose."""
        if self.role is not Role.PAGE and (self.role not in _SURFACES or self.in_web):
            return False
        is_large = self.rect is None or min(self.rect.width, self.rect.height) >= _SMALLEST_WIDGET
        return is_large and self.is_searchable and not self.children

    @property
    def marks_default_button(self) -> bool:
        """Whether this dialog or form is sure to have no default button if none has the state."""
        return True

    @property
    def is_named_after_content(self) -> bool:
        """Some toolkits name a field after what it holds."""
        if self.tree.is_browser:
            return False
        content = " ".join(self.text(LONGEST_NAME).split())
        return bool(content) and self.name[:LONGEST_NAME] == content

    @property
    def words(self) -> str:
        """What a node without children adds to the text around it, with any spaces that set it apart."""
        return f" {self.name} "

    @property
    def content(self) -> Sequence[Part]:
        """All the text and the children that a node holds, in order."""
        if self.role in (Role.LABEL, Role.TEXT) and self.name:
            return [self.words, *(child for child in self.children if child.role is Role.LINK)]
        return self.children or ([self.words] if self.role is Role.IMAGE or self.has(State.HEADING) else [])

    def parts(self, around: "Node | None" = None) -> Sequence[Part]:
        """The text and the children that a node in a page holds, in order. Of many, those near `around`."""
        children = self.children
        if not children or self.marked_text:
            return [self.words]
        place = children.index(around) if around in children else 0
        return [children[index] for index in part_range(place, len(children))]

    @property
    def chosen_option(self) -> str:
        """What a drop-down list shows."""
        options = self.find({Role.MENU_ITEM, Role.ITEM}, State.SELECTED).nodes
        return options[0].name if options else ""

    @property
    def whole_text(self) -> str | None:
        """All that a field holds."""
        return self.text(LONGEST_TEXT)

    @property
    def mnemonic(self) -> str:
        """The letter that presses it in an open menu."""
        return next((chord[-1] for chord in self.shortcuts if is_letter(chord, "alt")), "")

    @property
    def menu_items(self) -> Sequence["Node"]:
        return self.find(PRESSABLE | {Role.ITEM}).nodes

    def find(self, roles: Collection[Role], state: State | None = State.SHOWING) -> Matches:
        """The descendants with one of these roles and with the state. Only SHOWING leaves out hidden ones."""
        return search(self, roles, state)


class WindowTree(ABC):
    """The tree of one window, for the length of one reading, and the conventions of the program that shows it."""

    window: Window
    scale: float = 1  # pixels to a unit of the program's layout
    command_keys = frozenset({"ctrl"})  # the modifiers that make a key a command
    has_mnemonics = True  # whether Alt and a letter presses a control
    accelerators_hide_mnemonics = False  # whether a menu item that has both tells only its accelerator
    enter_presses_focus = True  # whether Enter presses the focused button, not the default one
    exposes_every_form = False

    @property
    @abstractmethod
    def top(self) -> Node:
        """The node of the window itself."""

    @property
    @abstractmethod
    def is_browser(self) -> bool: ...

    @property
    @abstractmethod
    def page(self) -> Node | None:
        """The page in the current tab, if the reader knows it."""

    @abstractmethod
    def accelerator_target(self, focus: Node, chord: Chord) -> Node | None:
        """The menu item or other control that has this accelerator."""

    def window_button(self, focus: Node, chord: Chord) -> Node | None:
        """The button that the window itself names for Enter or Escape."""
        return None

    def possible_pages(self) -> Sequence[Node]:
        """The pages that a browser's own control, menu or dialog may belong to, where `page` is not known."""
        if not self.is_browser:
            return ()
        pages = search(self.top, {Role.PAGE}, State.SHOWING, skipped={Role.TOOL_BAR, Role.TAB})
        return pages.nodes if pages.is_complete else ()

    def showing_children(self, parents: Sequence[Node]) -> Iterable[Node]:
        children = (child for parent in parents if parent.is_searchable for child in parent.children)
        return (child for child in children if child.has(State.SHOWING))

    def in_sight(self, parent: Node, children: Sequence[Node]) -> Sequence[Node]:
        """Those of a node's children that show, and are not scrolled out of the window."""
        area = self.window.rect
        shown = (child for child in children if child.has(State.SHOWING))
        return [one for one in shown if not (area and one.rect and one.rect.area) or one.rect.shared_area(area)]

    @abstractmethod
    def node_with_id(self, id: str) -> Node | None:
        """None if it no longer exists."""

    def prefetch(self, nodes: Iterable[Node], *details: Detail) -> None:  # noqa: B027
        """A hint that these details will be read, for a reader that can fetch them in one round trip."""


class TreeAroundNode(WindowTree):
    """A window's tree that is entered at one node, on systems that name the node at a point or in focus directly."""

    start: Node

    @cached_property
    def top(self) -> Node:
        return self.start.lineage[-1]

    @cached_property
    def page(self) -> Node | None:
        return next((node for node in reversed(self.start.lineage) if node.role is Role.PAGE), None)

    def node_with_id(self, id: str) -> Node | None:
        """Searches an open menu and the window, nearest nodes first."""
        waiting = deque(dict.fromkeys((self.start.lineage[-1], self.top)))
        while waiting:
            if (node := waiting.popleft()).id == id:
                return node
            waiting += node.children
        return None


def search(root: Node, roles: Collection[Role], state: State | None, skipped: Collection[Role] = ()) -> Matches:
    """Walks the tree, nearest nodes first and only so far, since each step is a call into another program.

    The matches are in the order of the document. Controls, frames and what has a `skipped` role are not entered.
    """
    found: dict[tuple[int, ...], Node] = {}
    waiting: deque[tuple[tuple[int, ...], Node]] = deque([((), root)])
    seen = 0
    while waiting and seen <= _MOST_SEARCHED:
        position, parent = waiting.popleft()
        for index, child in enumerate(parent.children):
            seen += 1
            if seen > _MOST_SEARCHED:
                break
            if state is State.SHOWING and not child.has(state):
                continue
            if child.role in roles and (state is None or child.has(state)):
                found[*position, index] = child
            if child.role not in _NOT_SEARCHED and child.role not in skipped and child.is_searchable:
                waiting.append(((*position, index), child))
    return Matches([found[position] for position in sorted(found)], seen <= _MOST_SEARCHED)


def part_range(place: int, count: int) -> range:
    """The indexes of the children that are read of a node. Of very many, those near `place`, and mostly before it."""
    if count <= MOST_PARTS:
        return range(count)
    start = max(0, min(place - _PARTS_OF_A_LONG_LIST * 3 // 4, count - _PARTS_OF_A_LONG_LIST))
    return range(start, start + _PARTS_OF_A_LONG_LIST)


def is_letter(chord: Chord, *allowed_modifiers: str) -> bool:
    """Whether a chord is one letter or digit, with no other modifiers than these."""
    if not chord or chord[-1] in MODIFIERS:
        return False
    return len(chord[-1]) == 1 and chord[-1].isalnum() and set(chord[:-1]) <= set(allowed_modifiers)
