"""Questions to programs' accessibility trees, all within one span of time."""

import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from safety.desktop.macos.system import Accessibility, NoAnswerError, Node
from safety.geometry import Point, Rect

# One round trip fetches them all. AXValue is not among them: it may be a password, or a whole document.
_USUAL = ("AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXParent", "AXPosition", "AXSize")
_DEEPEST = 120


class Tree:
    def __init__(self, accessibility: Accessibility, seconds: float) -> None:
        self._accessibility = accessibility
        self._deadline = time.monotonic() + seconds
        self._known: dict[tuple[Node, str], Any] = {}

    def seconds_left(self) -> float:
        """Never 0, which the system takes for its default of several seconds."""
        if (left := self._deadline - time.monotonic()) < 0.001:
            raise NoAnswerError
        return left

    def load(self, node: Node, *names: str) -> list[Any]:
        if missing := [name for name in names if (node, name) not in self._known]:
            values = self._accessibility.values(node, missing, self.seconds_left())
            self._known.update({(node, name): value for name, value in zip(missing, values, strict=True)})
        return [self._known[node, name] for name in names]

    def get(self, node: Node, name: str) -> Any:
        return self.load(node, name, *(other for other in _USUAL if name in _USUAL and other != name))[0]

    def text(self, node: Node, name: str) -> str:
        value = self.get(node, name)
        return " ".join(value.split()) if isinstance(value, str) else ""

    def nodes(self, node: Node, name: str = "AXChildren") -> list[Node]:
        return list(self.get(node, name) or ())

    def role(self, node: Node) -> str:
        return self.text(node, "AXRole")

    def subrole(self, node: Node) -> str:
        return self.text(node, "AXSubrole")

    def rect(self, node: Node) -> Rect | None:
        place = self.get(node, "AXPosition")
        size = self.get(node, "AXSize")
        return Rect(*map(round, (*place, *size))) if place and size else None

    def at(self, root: Node, point: Point) -> Node | None:
        return self._accessibility.at(root, point, self.seconds_left())

    def lineage(self, node: Node) -> list[Node]:
        """From the node up to its program."""
        line = [node]
        while (parent := self.get(line[-1], "AXParent")) is not None:
            if len(line) > _DEEPEST:
                raise NoAnswerError
            line.append(parent)
        return line

    def within(self, node: Node, most: int, closed: frozenset[str] = frozenset()) -> Iterator[Node]:
        """The nearest first. What has a role in `closed` is not entered."""
        waiting = deque(self.nodes(node)[:most])
        for _ in range(most):
            if not waiting:
                return
            yield (found := waiting.popleft())
            if self.role(found) not in closed:
                waiting.extend(self.nodes(found)[:most])
