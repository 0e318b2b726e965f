"""The files or rows that are selected in a window."""

from dataclasses import replace
from pathlib import Path

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.constants import CONTROLS, ITEMS, LISTS, Kind, State
from safety.desktop.accessibility.atspi.controls import describe
from safety.desktop.accessibility.atspi.file_view import folder_of, selection_in_status_bar
from safety.desktop.accessibility.atspi.focus import SELECTED_COUNT, selected_child
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import NAME, PREFIX, as_ref
from safety.desktop.elements import MOST_SELECTED_NAMES, Selection
from safety.desktop.program_kinds import is_kind

_SELECTED_ROWS = Query(PREFIX + "Table", "GetSelectedRows")
_COLUMNS = property_of(PREFIX + "Table", "NColumns")


def selection_of(toplevel: Toplevel) -> Selection:
    tree = toplevel.tree
    if toplevel.is_browser:
        # There is no count, since a page may hold only the rows that are in sight.
        rows = tree.search(toplevel.page, [State.SELECTED], ITEMS) if toplevel.page else []
        names = (describe(toplevel, row, is_web=True).name for row in rows[:MOST_SELECTED_NAMES])
        return Selection(tuple(filter(None, names)))
    is_file_manager = is_kind(toplevel.window, "file_manager")
    closed = (CONTROLS - {Kind.PAGE_TAB}) | {Kind.MENU_BAR, Kind.DOCUMENT_SPREADSHEET}
    if not is_file_manager:
        closed |= {Kind.TOOL_BAR}
    nodes = [node for level in tree.levels(toplevel.top, lambda node: tree.kind(node) not in closed) for node in level]
    folder = folder_of(toplevel, nodes) if is_file_manager else None
    return replace(_among(toplevel, nodes, folder), folders=(folder,) if folder else ())


def _among(toplevel: Toplevel, nodes: list[ObjectRef], folder: Path | None) -> Selection:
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
    chosen = max(lists, key=lambda node: (tree.has(node, State.FOCUSED), toplevel.rect(node).area))
    return _of_table(toplevel, chosen) if tree.offers(chosen, "Table") else _of_list(toplevel, chosen)


def _of_table(toplevel: Toplevel, table: ObjectRef) -> Selection:
    tree = toplevel.tree
    if (rows := tree.get(table, _SELECTED_ROWS)) is None:
        return Selection()
    # The first column may hold just an icon or a tick.
    for column in range(min(tree.get(table, _COLUMNS) or 0, 3)):
        cells = [Query(PREFIX + "Table", "GetAccessibleAt", "ii", (row, column)) for row in rows[:MOST_SELECTED_NAMES]]
        if names := _names(toplevel, table, cells):
            return Selection(names, len(rows))
    return Selection((), len(rows))


def _of_list(toplevel: Toplevel, node: ObjectRef) -> Selection:
    count = toplevel.tree.get(node, SELECTED_COUNT)
    if count is None or count < 0:
        return Selection()
    first = [selected_child(index) for index in range(min(count, MOST_SELECTED_NAMES))]
    return Selection(_names(toplevel, node, first), count)


def _names(toplevel: Toplevel, holder: ObjectRef, queries: list[Query]) -> tuple[str, ...]:
    tree = toplevel.tree
    tree.load([holder], *queries)
    items = [item for query in queries if (item := as_ref(tree.get(holder, query)))]
    tree.load(items, NAME)
    return tuple(name for item in items if (name := tree.name(item) or describe(toplevel, item, is_web=False).name))
