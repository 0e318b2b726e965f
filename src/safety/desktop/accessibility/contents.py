"""The text that shows inside a node, in reading order, without what anybody typed."""

from dataclasses import dataclass
from itertools import islice

from safety.desktop.accessibility.layout import in_reading_order
from safety.desktop.accessibility.node import CHILD_MARK, CONTROLS, Node, Role, State


@dataclass(frozen=True)
class Contents:
    """What a node holds, as far as it was read."""

    text: str  # without the controls' labels
    controls: list[Node]  # without links, which are part of the text
    nodes: list[Node]
    is_complete: bool


def contents_of(root: Node, most_nodes: int) -> Contents:
    """Reads whole levels of the tree, for as long as they fit into `most_nodes`."""
    nodes: list[Node] = []
    parents = [root]
    while parents:
        level = list(islice(root.tree.showing_children(parents), most_nodes - len(nodes) + 1))
        if len(nodes) + len(level) > most_nodes:
            break
        nodes += level
        parents = [node for node in level if not _is_control(node)]
    controls = [node for node in nodes if _is_control(node)]
    with_text = {root, *nodes}.difference(controls)
    root.tree.prefetch(with_text, "words")
    return Contents(" ".join(_text_of(root, with_text).split()), controls, nodes, is_complete=not parents)


def _is_control(node: Node) -> bool:
    return node.has(State.EDITABLE) or node.role in CONTROLS - {Role.LINK}


def _text_of(node: Node, with_text: set[Node]) -> str:
    if node not in with_text:
        return " "
    children = node.children if node.is_searchable else ()
    if marked := node.marked_text:
        parts = (_text_of(child, with_text) for child in children)
        first, *rest = marked.split(CHILD_MARK)
        return f" {first}" + "".join(next(parts, "") + run for run in rest) + " "
    if not children:
        return node.words
    if len(children) > 1 and not node.tree.is_browser:
        # GTK lists a grid's parts last first, and any toolkit may list them in the order of their making.
        shown = [child for child in children if child in with_text]
        node.tree.prefetch(shown, "rect")
        ordered = in_reading_order(shown, lambda child: child.rect)
        return " " + " ".join(_text_of(child, with_text) for child in ordered) + " "
    return " " + "".join(_text_of(child, with_text) for child in children) + " "
