"""The keys that controls say they answer to."""

import re
import time
from dataclasses import dataclass, field

from safety.actions.keys import Chord, parse_chord
from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import MENU_ITEMS, MENUS, Kind
from safety.desktop.accessibility.atspi.menus import menu_bars
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import CHILDREN, INTERFACES, KEY_BINDING, KIND, Tree

_BATCH = 24
_KEPT_SECONDS = 60


def _parsed(binding: str) -> Chord | None:
    """GTK writes <Primary>q where Qt writes Ctrl+Q."""
    spelled = re.sub(r"<(\w+)>", r"\1+", binding).replace("Primary+", "ctrl+").replace("Mod1+", "alt+")
    try:
        return parse_chord(spelled.lower())
    except ValueError:
        return None


def bindings(tree: Tree, nodes: list[ObjectRef]) -> dict[ObjectRef, list[Chord]]:
    """A mnemonic comes first and an accelerator last."""
    tree.load(nodes, INTERFACES)
    nodes = [node for node in nodes if tree.offers(node, "Action")]
    tree.load(nodes, KEY_BINDING)
    found = {}
    for node in nodes:
        # Between the two, GTK lists the way through the menus.
        parts = (tree.get(node, KEY_BINDING) or "").split(";")
        found[node] = [chord for part in (parts[0], *parts[2:]) if part and (chord := _parsed(part))]
    return found


@dataclass
class _Index:
    """The accelerators of one window, as far as its menus have been read."""

    unread: list[ObjectRef]
    items: dict[Chord, ObjectRef] = field(default_factory=dict)
    begun: float = field(default_factory=time.monotonic)


class Accelerators:
    """Finds the menu item that has an accelerator.

    Large programs have more menu items than can be read in one go, so each search goes on from the last.
    """

    def __init__(self) -> None:
        self._indexes: dict[ObjectRef, _Index] = {}

    def item_for(self, toplevel: Toplevel, chord: Chord) -> ObjectRef | None:
        now = time.monotonic()
        self._indexes = {top: index for top, index in self._indexes.items() if now - index.begun < _KEPT_SECONDS}
        if toplevel.top not in self._indexes:
            self._indexes[toplevel.top] = _Index(list(menu_bars(toplevel)))
        index = self._indexes[toplevel.top]
        while index.unread and chord not in index.items:
            _index_next_batch(toplevel.tree, index)
        item = index.items.get(chord)
        if item and chord not in bindings(toplevel.tree, [item]).get(item, ()):
            del self._indexes[toplevel.top]  # the menus have been rebuilt
            return self.item_for(toplevel, chord)
        return item


def _index_next_batch(tree: Tree, index: _Index) -> None:
    batch = index.unread[:_BATCH]
    tree.load(batch, KIND, CHILDREN)
    for item, chords in bindings(tree, [node for node in batch if tree.get(node, KIND) in MENU_ITEMS]).items():
        for chord in chords:
            index.items.setdefault(chord, item)
    holders = [node for node in batch if tree.get(node, KIND) in MENUS | MENU_ITEMS | {Kind.MENU_BAR}]
    # Menu by menu, since the first ones hold Quit and Delete.
    index.unread[: len(batch)] = [child for node in holders for child in tree.children(node)]
