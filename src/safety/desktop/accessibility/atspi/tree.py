"""The programs' trees of controls for the length of one reading, in which nothing is asked twice."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from typing import Any

from safety.desktop.atspi.bus import Array, Bus, NoAnswerError, Node, Query, property_of
from safety.desktop.atspi.vocabulary import LISTS, Kind, Relation, State
from safety.geometry import Point, Rect

PREFIX = "org.a11y.atspi."
ROOT_PATH = "/org/a11y/atspi/accessible/root"
_ACCESSIBLE = PREFIX + "Accessible"
_ON_SCREEN = 0

KIND = Query(_ACCESSIBLE, "GetRole")
STATES = Query(_ACCESSIBLE, "GetState")
CHILDREN = Query(_ACCESSIBLE, "GetChildren")
INTERFACES = Query(_ACCESSIBLE, "GetInterfaces")
ATTRIBUTES = Query(_ACCESSIBLE, "GetAttributes")
RELATIONS = Query(_ACCESSIBLE, "GetRelationSet")
NAME = property_of(_ACCESSIBLE, "Name")
DESCRIPTION = property_of(_ACCESSIBLE, "Description")
PARENT = property_of(_ACCESSIBLE, "Parent")
CHILD_COUNT = property_of(_ACCESSIBLE, "ChildCount")
IDENTIFIER = property_of(_ACCESSIBLE, "AccessibleId")
EXTENTS = Query(PREFIX + "Component", "GetExtents", "u", (_ON_SCREEN,))
FIRST_ACTION = Query(PREFIX + "Action", "GetName", "i", (0,))
KEY_BINDING = Query(PREFIX + "Action", "GetKeyBinding", "i", (0,))
TEXT_LENGTH = property_of(PREFIX + "Text", "CharacterCount")

_DEEPEST = 200


class UnsettledError(NoAnswerError):
    """The tree is changing or still being built, so another try may succeed."""


class NothingExposedError(Exception):
    """The program does not tell which control it is."""


def hit_test(point: Point) -> Query:
    return Query(PREFIX + "Component", "GetAccessibleAtPoint", "iiu", (*point, _ON_SCREEN))


def as_node(reference: tuple[str, str] | None) -> Node | None:
    return Node(*reference) if reference and reference[0] and not reference[1].endswith("/null") else None


def _nodes(references: Iterable[tuple[str, str]] | None) -> list[Node]:
    return [node for reference in references or () if (node := as_node(reference))]


def _bit_set(numbers: Iterable[int], words: int) -> Array:
    bits = sum(1 << number for number in set(numbers))
    data = bits.to_bytes(words * 4, "little")
    return Array(int.from_bytes(data[start : start + 4], "little", signed=True) for start in range(0, len(data), 4))


class Tree:
    def __init__(self, bus: Bus, deadline: float) -> None:
        self.bus = bus
        self.deadline = deadline
        self._known: dict[tuple[Node, Query], Any] = {}
        self._reached_from: dict[Node, Node] = {}

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def load(self, nodes: Iterable[Node], *queries: Query) -> None:
        """Ask in one go what will be wanted one by one."""
        wanted = dict.fromkeys((node, query) for node in nodes for query in queries)
        if calls := [call for call in wanted if call not in self._known]:
            self._known.update(zip(calls, self.bus.ask(calls, self.deadline), strict=True))

    def get(self, node: Node, query: Query) -> Any:
        if (node, query) not in self._known:
            self.load([node], query)
        return self._known[node, query]

    def kind(self, node: Node) -> int:
        if (kind := self.get(node, KIND)) is None:
            raise UnsettledError
        return int(kind)

    def has(self, node: Node, state: State) -> bool:
        words = self.get(node, STATES) or (0, 0)
        return bool(words[state // 32] >> state % 32 & 1)

    def name(self, node: Node) -> str:
        return " ".join((self.get(node, NAME) or "").split())

    def description(self, node: Node) -> str:
        return " ".join((self.get(node, DESCRIPTION) or "").split())

    def attributes(self, node: Node) -> dict[str, str]:
        return self.get(node, ATTRIBUTES) or {}

    def offers(self, node: Node, interface: str) -> bool:
        """To be checked first, since a call to an interface that is not there makes programs log errors."""
        return PREFIX + interface in (self.get(node, INTERFACES) or ())

    def extents(self, node: Node) -> Rect:
        """In the program's own units."""
        return Rect(*(self.get(node, EXTENTS) or (0, 0, 0, 0)))

    def related(self, node: Node, relation: Relation) -> list[Node]:
        found = self.get(node, RELATIONS) or ()
        return [target for kind, targets in found if kind == relation for target in _nodes(targets)]

    def first_action(self, node: Node) -> str:
        return (self.offers(node, "Action") and self.get(node, FIRST_ACTION)) or ""

    def text(self, node: Node, limit: int) -> str:
        if not self.offers(node, "Text") or not (length := min(self.get(node, TEXT_LENGTH) or 0, limit)):
            return ""
        return self.get(node, Query(PREFIX + "Text", "GetText", "ii", (0, length))) or ""

    def children(self, node: Node) -> list[Node]:
        children = _nodes(self.get(node, CHILDREN))
        self._reached_from.update(dict.fromkeys(children, node))
        return children

    def showing(self, nodes: list[Node]) -> list[Node]:
        self.load(nodes, STATES)
        return [node for node in nodes if self.has(node, State.SHOWING)]

    def parent(self, node: Node) -> Node | None:
        parent = self._reached_from.get(node) or as_node(self.get(node, PARENT))
        return None if parent is None or parent.path == ROOT_PATH else parent

    def lineage(self, node: Node, until: Node | None = None) -> list[Node]:
        """The node and its ancestors, up to its window."""
        line = [node]
        while line[-1] != until and (parent := self.parent(line[-1])):
            if len(line) > _DEEPEST:
                raise NothingExposedError
            line.append(parent)
        self.load(line, KIND)
        return line

    def retrace(self, line: list[Node]) -> None:
        """Take over a lineage from an earlier reading."""
        self._reached_from.update(pairwise(line))

    def is_endless(self, node: Node) -> bool:
        """Whether it makes children on demand: to ask a spreadsheet for all of them would freeze it."""
        if not self.has(node, State.MANAGES_DESCENDANTS):
            return False
        return self.kind(node) in LISTS or not 0 <= (self.get(node, CHILD_COUNT) or 0) <= 100

    def levels(self, root: Node, enter: Callable[[Node], bool]) -> Iterator[list[Node]]:
        """What shows below the root, a generation at a time."""
        level = [root]
        for _ in range(_DEEPEST):
            self.load(level, STATES)
            parents = [node for node in level if not self.is_endless(node) and (node == root or enter(node))]
            self.load(parents, CHILDREN)
            children = [child for node in parents for child in self.children(node)]
            self.load(children, STATES, KIND)
            if not (level := self.showing(children)):
                return
            yield level

    def search(self, root: Node, states: Collection[State] = (), kinds: Collection[Kind] = ()) -> list[Node]:
        """Has the program search by itself. Only for browsers, since it would go through every cell of a table."""
        every = 1
        any_one = 2
        in_order = 1
        no_limit = 0
        kind_rule = (_bit_set(kinds, 5), any_one) if kinds else (Array(), every)
        rule = (_bit_set(states, 2), every, frozenset[str](), every, *kind_rule, Array(), every, False)
        query = Query(PREFIX + "Collection", "GetMatches", "(aiia{ss}iaiiasib)uib", (rule, in_order, no_limit, True))
        if (found := self.get(root, query)) is None:
            raise UnsettledError
        return _nodes(found)
