"""A control as either interface shows it, in MSAA's terms, which UI Automation also speaks."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from enum import IntEnum, IntFlag
from typing import Protocol

from safety.geometry import Rect


class Kind(IntEnum):
    OTHER = 0
    TITLE_BAR = 1
    MENU_BAR = 2
    WINDOW = 9
    CLIENT = 10
    MENU = 11
    MENU_ITEM = 12
    DOCUMENT = 15
    PANE = 16
    DIALOG = 18
    GROUP = 20
    TABLE = 24
    ROW = 28
    CELL = 29
    LINK = 30
    LIST = 33
    LIST_ITEM = 34
    TREE = 35
    TREE_ITEM = 36
    TAB = 37
    IMAGE = 40
    LABEL = 41
    FIELD = 42
    BUTTON = 43
    CHECKBOX = 44
    RADIO = 45
    COMBO_BOX = 46
    DROP_DOWN_BUTTON = 56
    MENU_BUTTON = 57
    SPLIT_BUTTON = 62

    @classmethod
    def _missing_(cls, value: object) -> "Kind":
        return cls.OTHER


class State(IntFlag):
    SELECTED = 0x2
    FOCUSED = 0x4
    READ_ONLY = 0x40
    HOT = 0x80
    DEFAULT = 0x100
    INVISIBLE = 0x8000
    PROTECTED = 0x20000000
    HAS_POPUP = 0x40000000


BUTTONS = {Kind.BUTTON, Kind.DROP_DOWN_BUTTON, Kind.MENU_BUTTON, Kind.SPLIT_BUTTON}
PRESSABLE = BUTTONS | {Kind.MENU_ITEM, Kind.LINK, Kind.CHECKBOX, Kind.RADIO}
ITEMS = {Kind.LIST_ITEM, Kind.TREE_ITEM, Kind.ROW, Kind.CELL}


class Node(Protocol):
    """Each member may ask the other program, and raise OSError."""

    @property
    def kind(self) -> Kind: ...

    @property
    def state(self) -> State: ...

    @property
    def name(self) -> str: ...

    @property
    def hints(self) -> str: ...

    @property
    def rect(self) -> Rect | None: ...

    @property
    def id(self) -> str: ...

    @property
    def class_name(self) -> str: ...

    @property
    def shortcuts(self) -> str:
        """Its access key and its accelerator, as in "Alt+S, Ctrl+Enter"."""

    @property
    def value(self) -> str: ...

    @property
    def is_multiline(self) -> bool: ...

    @property
    def selected_count(self) -> int | None:
        """Of a list, where the program states it."""

    def parent(self) -> "Node | None":
        """None for a top-level window."""

    def children(self) -> Iterator["Node"]: ...


class NothingExposedError(Exception):
    pass


class Walker:
    """Bounds all searches of one reading, since each step is a call into another program."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self.was_cut = False

    def lineage(self, node: Node) -> list[Node]:
        line = [node]
        while parent := line[-1].parent():
            self._check_time()
            line.append(parent)
        return line

    def below(
        self, root: Node, most: int, enters: Callable[[Node], bool] = lambda _: True, *, hidden_too: bool = False
    ) -> Iterator[Node]:
        """What shows, nearest first. `was_cut` then says whether there was more."""
        waiting = deque([root])
        self.was_cut = False
        while waiting:
            for child in waiting.popleft().children():
                self._check_time()
                if (most := most - 1) < 0:
                    self.was_cut = True
                    return
                if hidden_too or State.INVISIBLE not in child.state:
                    yield child
                    if child.kind not in PRESSABLE | ITEMS and enters(child):
                        waiting.append(child)

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError
