"""The words that show inside a node, in reading order, without what anybody typed."""

from dataclasses import dataclass

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import CHILD_HERE, CONTROLS, Kind, State
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import EXTENTS, INTERFACES, NAME
from safety.desktop.accessibility.layout import in_reading_order

_LONGEST = 1000


@dataclass(frozen=True)
class Contents:
    text: str  # without the controls' labels
    controls: list[ObjectRef]
    nodes: list[ObjectRef]
    is_whole: bool


def contents_of(toplevel: Toplevel, root: ObjectRef, most_nodes: int) -> Contents:
    tree = toplevel.tree

    def is_control(node: ObjectRef) -> bool:
        # Qt gives some labels the role of text.
        is_label = tree.kind(node) == Kind.TEXT and not tree.has(node, State.FOCUSABLE)
        return tree.has(node, State.EDITABLE) or (tree.kind(node) in CONTROLS - {Kind.LINK} and not is_label)

    nodes: list[ObjectRef] = []
    leaves: list[ObjectRef] = []
    for level in tree.levels(root, lambda node: not is_control(node)):
        if len(nodes) + len(level) > most_nodes:
            leaves = level
            break
        nodes += level
    wordy = {node for node in (root, *nodes) if node == root or not is_control(node)}
    is_gecko = toplevel.toolkit == "gecko"
    tree.load(wordy, INTERFACES if is_gecko else NAME)

    def read(node: ObjectRef) -> str:
        if node not in wordy:
            return " "
        children = [] if tree.is_endless(node) else tree.children(node)
        if is_gecko and (text := tree.text(node, _LONGEST)):
            parts = iter(children)
            first, *rest = text.split(CHILD_HERE)
            return (
                f" {first}" + "".join((read(part) if (part := next(parts, None)) else "") + run for run in rest) + " "
            )
        if len(children) > 1 and not toplevel.is_browser:
            # GTK lists a grid's parts last first, and any toolkit may list them in the order of their making.
            tree.load(shown := [child for child in children if child in wordy], EXTENTS)
            return " " + " ".join(map(read, in_reading_order(shown, tree.extents))) + " "
        if children:
            return " " + "".join(map(read, children)) + " "
        own = tree.get(node, NAME) or ""
        return own if tree.kind(node) == Kind.STATIC else f" {own} "

    return Contents(" ".join(read(root).split()), [node for node in nodes if node not in wordy], nodes, not leaves)
