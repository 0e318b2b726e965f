"""The names of the files or rows that are selected in a window."""

import re

from safety.desktop.atspi.bus import Node, Query, property_of
from safety.desktop.atspi.controls import describe
from safety.desktop.atspi.focus import SELECTED_COUNT, selected_child
from safety.desktop.atspi.scene import Scene
from safety.desktop.atspi.tree import NAME, PREFIX, as_node
from safety.desktop.atspi.vocabulary import CONTROLS, ITEMS, LISTS, Kind, State

MOST_NAMES = 50
_SELECTED_ROWS = Query(PREFIX + "Table", "GetSelectedRows")
_COLUMNS = property_of(PREFIX + "Table", "NColumns")
_QUOTED_FIRST = re.compile(r'["“„«»「](.+)["”“»«」]')


def selected_names(scene: Scene) -> list[str]:
    tree = scene.tree
    if scene.is_browser:
        rows = tree.search(scene.page, [State.SELECTED], ITEMS) if scene.page else []
        return [name for row in rows[:MOST_NAMES] if (name := describe(scene, row, is_web=True).name)]
    closed = (CONTROLS - {Kind.PAGE_TAB}) | {Kind.MENU_BAR, Kind.TOOL_BAR, Kind.DOCUMENT_SPREADSHEET}
    nodes = [node for level in tree.levels(scene.top, lambda node: tree.kind(node) not in closed) for node in level]
    lists = [
        node for node in nodes if tree.kind(node) in LISTS | {Kind.LAYERED_PANE} and tree.offers(node, "Selection")
    ]
    # A side bar has a selection too, which says only where the files are.
    if panes := [node for node in nodes if tree.kind(node) == Kind.DIRECTORY_PANE]:
        lists = [node for node in lists if tree.parent(node) in panes]
        if not lists:
            return _from_status_bar(scene, nodes)
    if not lists:
        return []
    chosen = max(lists, key=lambda node: (tree.has(node, State.FOCUSED), scene.rect(node).area))
    return _of_table(scene, chosen) if tree.offers(chosen, "Table") else _of_list(scene, chosen)


def _of_table(scene: Scene, table: Node) -> list[str]:
    tree = scene.tree
    rows = (tree.get(table, _SELECTED_ROWS) or [])[:MOST_NAMES]
    # The first column may hold just an icon or a tick.
    for column in range(min(tree.get(table, _COLUMNS) or 0, 3)):
        cells = [Query(PREFIX + "Table", "GetAccessibleAt", "ii", (row, column)) for row in rows]
        if names := _names(scene, table, cells):
            return names
    return []


def _of_list(scene: Scene, node: Node) -> list[str]:
    count = min(scene.tree.get(node, SELECTED_COUNT) or 0, MOST_NAMES)
    return _names(scene, node, [selected_child(index) for index in range(count)])


def _names(scene: Scene, holder: Node, queries: list[Query]) -> list[str]:
    tree = scene.tree
    tree.load([holder], *queries)
    items = [item for query in queries if (item := as_node(tree.get(holder, query)))]
    tree.load(items, NAME)
    return [name for item in items if (name := tree.name(item) or describe(scene, item, is_web=False).name)]


def _from_status_bar(scene: Scene, nodes: list[Node]) -> list[str]:
    """Thunar exposes none of its icons, but quotes the name there when just one is selected."""
    bars = [scene.tree.name(node) for node in nodes if scene.tree.kind(node) == Kind.STATUS_BAR]
    return [found[1].strip() for text in bars if (found := _QUOTED_FIRST.match(text))]
