"""The queries of AT-SPI, and a cache that sends them in batches and never asks twice within one reading."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from safety.desktop.accessibility.atspi.bus import Bus, Call, ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.constants import LISTS, Kind, Relation, State
from safety.desktop.accessibility.atspi.wire import Array
from safety.desktop.accessibility.node import DEEPEST
from safety.desktop.elements import NoAnswerError, NothingExposedError
from safety.geometry import Point, Rect

PREFIX = "org.a11y.atspi."
ROOT_PATH = "/org/a11y/atspi/accessible/root"
_ACCESSIBLE = PREFIX + "Accessible"
_ON_SCREEN = 0
_IN_WINDOW = 1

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
_EXTENTS_IN_WINDOW = EXTENTS._replace(arguments=(_IN_WINDOW,))
FIRST_ACTION = Query(PREFIX + "Action", "GetName", "i", (0,))
KEY_BINDING = Query(PREFIX + "Action", "GetKeyBinding", "i", (0,))
INDEX_IN_PARENT = Query(_ACCESSIBLE, "GetIndexInParent")
WHOLE_TEXT = Query(PREFIX + "Text", "GetText", "ii", (0, -1))
TEXT_ATTRIBUTES = Query(PREFIX + "Text", "GetDefaultAttributes")
_DOCUMENT_ATTRIBUTES = Query(PREFIX + "Document", "GetAttributes")
TEXT_LENGTH = property_of(PREFIX + "Text", "CharacterCount")


class UnsettledError(NoAnswerError):
    """The tree is changing or still being built, so another try may succeed."""


def hit_test(point: Point, *, in_window: bool = False) -> Query:
    return Query(PREFIX + "Component", "GetAccessibleAtPoint", "iiu", (*point, _IN_WINDOW if in_window else _ON_SCREEN))


def as_ref(reference: tuple[str, str] | None) -> ObjectRef | None:
    return ObjectRef(*reference) if reference and reference[0] and not reference[1].endswith("/null") else None


def _nodes(references: Iterable[tuple[str, str]] | None) -> list[ObjectRef]:
    return [node for reference in references or () if (node := as_ref(reference))]


def _bit_set(numbers: Iterable[int], words: int) -> Array:
    bits = sum(1 << number for number in set(numbers))
    data = bits.to_bytes(words * 4, "little")
    return Array(int.from_bytes(data[start : start + 4], "little", signed=True) for start in range(0, len(data), 4))


class Tree:
    """Asks objects on the bus, and keeps their answers for the length of one reading."""

    def __init__(self, bus: Bus, deadline: float) -> None:
        self.bus = bus
        self.deadline = deadline
        self.used_calls: list[Call] = []
        self._known: dict[Call, Any] = {}
        self._prefetched: dict[Call, Any] = {}
        self._reached_from: dict[ObjectRef, ObjectRef] = {}
        self._gtk4_owner: str | None = None
        self._counting_from_window: str | None = None

    def treat_as_gtk4(self, owner: str) -> None:
        """From now on, this program's extents count from its window's corner, and its visible widgets as showing."""
        self._gtk4_owner = owner
        self.count_from_window(owner)

    def count_from_window(self, owner: str) -> None:
        """From now on, this program's extents count from its window's corner. GTK 4 has no others."""
        self._counting_from_window = owner

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def prefetch(self, calls: Sequence[Call]) -> None:
        """Sends these calls as they are, in one go, and keeps the answers for `load`."""
        self._prefetched.update(zip(calls, self.bus.ask(calls, self.deadline), strict=True))

    def load(self, nodes: Iterable[ObjectRef], *queries: Query) -> None:
        """Ask in one go what will be wanted one by one."""
        wanted = dict.fromkeys((node, query) for node in nodes for query in queries)
        if calls := [call for call in wanted if call not in self._known]:
            sent = [
                (node, _EXTENTS_IN_WINDOW if node.owner == self._counting_from_window and query == EXTENTS else query)
                for node, query in calls
            ]
            self.used_calls += sent
            self.prefetch([call for call in sent if call not in self._prefetched])
            self._known.update(zip(calls, map(self._prefetched.get, sent), strict=True))

    def get(self, node: ObjectRef, query: Query) -> Any:
        if (node, query) not in self._known:
            self.load([node], query)
        return self._known[node, query]

    def kind(self, node: ObjectRef) -> int:
        if (kind := self.get(node, KIND)) is None:
            raise UnsettledError
        return int(kind)

    def has(self, node: ObjectRef, state: State) -> bool:
        if node.owner == self._gtk4_owner and state is State.SHOWING:
            state = State.VISIBLE  # GTK 4.8 calls only windows showing
        words = self.get(node, STATES) or (0, 0)
        return bool(words[state // 32] >> state % 32 & 1)

    def name(self, node: ObjectRef) -> str:
        return " ".join((self.get(node, NAME) or "").split())

    def name_of_cell(self, cell: ObjectRef) -> str:
        """GTK draws a cell with several parts, some of which repeat the others or take up no room."""
        self.load(parts := self.children(cell), NAME)
        return " ".join(dict.fromkeys(filter(None, map(self.name, parts))))

    def description(self, node: ObjectRef) -> str:
        return " ".join((self.get(node, DESCRIPTION) or "").split())

    def attributes(self, node: ObjectRef) -> dict[str, str]:
        return self.get(node, ATTRIBUTES) or {}

    def address(self, document: ObjectRef) -> str | None:
        attributes = self.get(document, _DOCUMENT_ATTRIBUTES) or {}
        return attributes.get("URI") or attributes.get("DocURL") or None

    def offers(self, node: ObjectRef, interface: str) -> bool:
        """Whether it has an interface. Check first, since a call to a missing one makes programs log errors."""
        return PREFIX + interface in (self.get(node, INTERFACES) or ())

    def extents(self, node: ObjectRef) -> Rect:
        """Its place, in the program's own units."""
        return Rect(*(self.get(node, EXTENTS) or (0, 0, 0, 0)))

    def related(self, node: ObjectRef, relation: Relation) -> list[ObjectRef]:
        found = self.get(node, RELATIONS) or ()
        return [target for kind, targets in found if kind == relation for target in _nodes(targets)]

    def first_action(self, node: ObjectRef) -> str:
        return (self.offers(node, "Action") and self.get(node, FIRST_ACTION)) or ""

    def text(self, node: ObjectRef, limit: int) -> str:
        if not self.offers(node, "Text") or not (length := min(self.get(node, TEXT_LENGTH) or 0, limit)):
            return ""
        return self.get(node, Query(PREFIX + "Text", "GetText", "ii", (0, length))) or ""

    def children(self, node: ObjectRef) -> list[ObjectRef]:
        children = _nodes(self.get(node, CHILDREN))
        self._reached_from.update(dict.fromkeys(children, node))
        return children

    def children_at(self, node: ObjectRef, indexes: range) -> list[ObjectRef]:
        """Some of the children of a node that has too many to list."""
        calls = [(node, Query(_ACCESSIBLE, "GetChildAtIndex", "i", (index,))) for index in indexes]
        children = _nodes(self.bus.ask(calls, self.deadline))
        self._reached_from.update(dict.fromkeys(children, node))
        return children

    def showing(self, nodes: list[ObjectRef]) -> list[ObjectRef]:
        self.load(nodes, STATES)
        return [node for node in nodes if self.has(node, State.SHOWING)]

    def parent(self, node: ObjectRef) -> ObjectRef | None:
        parent = self._reached_from.get(node) or as_ref(self.get(node, PARENT))
        return None if parent is None or parent.path == ROOT_PATH else parent

    def lineage(self, node: ObjectRef, until: ObjectRef | None = None) -> list[ObjectRef]:
        """The node and its ancestors, up to its window."""
        lineage = [node]
        while lineage[-1] != until and (parent := self.parent(lineage[-1])):
            if len(lineage) > DEEPEST:
                raise NothingExposedError
            lineage.append(parent)
        self.load(lineage, KIND)
        return lineage

    def restore_lineage(self, lineage: list[ObjectRef]) -> None:
        """Take over a lineage from an earlier reading."""
        self._reached_from.update(pairwise(lineage))

    def has_virtual_children(self, node: ObjectRef) -> bool:
        """Whether it makes children on demand: to ask a spreadsheet for all of them would freeze it."""
        if not self.has(node, State.MANAGES_DESCENDANTS):
            return False
        return self.kind(node) in LISTS or not 0 <= (self.get(node, CHILD_COUNT) or 0) <= 100

    def showing_children(self, parents: list[ObjectRef]) -> list[ObjectRef]:
        self.load(parents, STATES)
        parents = [node for node in parents if not self.has_virtual_children(node)]
        self.load(parents, CHILDREN)
        children = [child for node in parents for child in self.children(node)]
        self.load(children, STATES, KIND)
        return self.showing(children)

    def levels(self, root: ObjectRef, enter: Callable[[ObjectRef], bool]) -> Iterator[list[ObjectRef]]:
        """What shows below the root, a generation at a time."""
        level = [root]
        for _ in range(DEEPEST):
            if not (level := self.showing_children([node for node in level if node == root or enter(node)])):
                return
            yield level

    def search(
        self, root: ObjectRef, states: Collection[State] = (), kinds: Collection[Kind] = (), most: int = 0
    ) -> list[ObjectRef]:
        """Has the program search by itself. Only for browsers, since it would go through every cell of a table.

        With `most` at 0, it finds all.
        """
        every = 1
        any_one = 2
        in_order = 1
        kind_rule = (_bit_set(kinds, 5), any_one) if kinds else (Array(), every)
        rule = (_bit_set(states, 2), every, frozenset[str](), every, *kind_rule, Array(), every, False)
        query = Query(PREFIX + "Collection", "GetMatches", "(aiia{ss}iaiiasib)uib", (rule, in_order, most, True))
        if (found := self.get(root, query)) is None:
            raise UnsettledError
        return _nodes(found)
