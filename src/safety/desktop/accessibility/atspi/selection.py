"""Finds the list that holds a window's selection, and the selected items in it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.constants import CONTROLS, ITEMS, LISTS, Kind, State
from safety.desktop.accessibility.atspi.file_view import folder_of, selection_in_status_bar
from safety.desktop.accessibility.atspi.focus import selected_child
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import KIND, NAME, PREFIX, Tree, as_ref
from safety.desktop.accessibility.node import Node
from safety.desktop.accessibility.reading import selection_in
from safety.desktop.elements import Selection
from safety.desktop.program_kinds import is_kind

_SELECTED_COUNT = property_of(PREFIX + "Selection", "NSelectedChildren")
_SELECTED_ROWS = Query(PREFIX + "Table", "GetSelectedRows")
_COLUMNS = property_of(PREFIX + "Table", "NColumns")
_COLUMNS_TO_TRY = 3


def selection_of(toplevel: Toplevel, as_node: Callable[[ObjectRef], Node]) -> Selection:
    tree = toplevel.tree
    if toplevel.is_browser:
        return selection_in(as_node(toplevel.page)) if toplevel.page else Selection()
    is_file_manager = is_kind(toplevel.window, "file_manager")
    closed = (CONTROLS - {Kind.PAGE_TAB}) | {Kind.MENU_BAR, Kind.DOCUMENT_SPREADSHEET}
    if not is_file_manager:
        closed |= {Kind.TOOL_BAR}
    nodes = [node for level in tree.levels(toplevel.top, lambda node: tree.kind(node) not in closed) for node in level]
    folder = folder_of(toplevel, nodes, as_node) if is_file_manager else None
    return replace(_among(toplevel, nodes, folder, as_node), folders=(folder,) if folder else ())


def selected_items(toplevel: Toplevel, container: ObjectRef, most: int) -> tuple[list[ObjectRef], int | None]:
    """The first selected items of a page, a table or a list, and the number of them all."""
    tree = toplevel.tree
    if toplevel.is_browser:
        return tree.search(container, [State.SELECTED], ITEMS)[:most], None
    if tree.offers(container, "Table"):
        return _selected_cells(tree, container, most)
    count = tree.get(container, _SELECTED_COUNT)
    if count is None or count < 0:
        return [], None
    return _items(tree, container, [selected_child(index) for index in range(min(count, most))]), count


def _among(
    toplevel: Toplevel, nodes: list[ObjectRef], folder: Path | None, as_node: Callable[[ObjectRef], Node]
) -> Selection:
    tree = toplevel.tree
    lists = [
        node for node in nodes if tree.kind(node) in LISTS | {Kind.LAYERED_PANE} and tree.offers(node, "Selection")
    ]
    # A side bar has a selection too, which says only where the files are.
    if panes := [node for node in nodes if tree.kind(node) == Kind.DIRECTORY_PANE]:
        lists = [node for node in lists if tree.parent(node) in panes]
        if len(lists) < len(panes):
            status = next((tree.name(node) for node in nodes if tree.kind(node) == Kind.STATUS_BAR), "")
            icon_area = toplevel.rect(panes[0]) if toplevel.window.is_placed else None
            return replace(selection_in_status_bar(status, folder), icon_area=icon_area)
    if not lists:
        return Selection()
    return selection_in(as_node(max(lists, key=lambda node: (tree.has(node, State.FOCUSED), toplevel.rect(node).area))))


def _selected_cells(tree: Tree, table: ObjectRef, most: int) -> tuple[list[ObjectRef], int | None]:
    if (rows := tree.get(table, _SELECTED_ROWS)) is None:
        return [], None
    cells: list[ObjectRef] = []
    # The first column may hold just an icon or a tick.
    for column in range(min(tree.get(table, _COLUMNS) or 0, _COLUMNS_TO_TRY)):
        queries = [Query(PREFIX + "Table", "GetAccessibleAt", "ii", (row, column)) for row in rows[:most]]
        cells = _items(tree, table, queries)
        if any(tree.name(cell) or tree.name_of_cell(cell) for cell in cells):
            break
    return cells, len(rows)


def _items(tree: Tree, container: ObjectRef, queries: list[Query]) -> list[ObjectRef]:
    tree.load([container], *queries)
    items = [item for query in queries if (item := as_ref(tree.get(container, query)))]
    tree.load(items, NAME, KIND)
    return items
