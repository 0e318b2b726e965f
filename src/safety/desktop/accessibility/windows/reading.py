"""From a node to what the policy judges: the control, and what around it gives it its meaning."""

import re

from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.accessibility.layout import in_reading_order
from safety.desktop.accessibility.windows.nodes import BUTTONS, ITEMS, Kind, Node, NothingExposedError, State, Walker
from safety.desktop.accessibility.windows.triggers import buttons_by_field, triggered_by
from safety.desktop.elements import MOST_SELECTED_NAMES, Element, Reading, Role, Selection
from safety.desktop.protocols import Window

_ROLES: dict[Kind, Role] = {
    **dict.fromkeys((*BUTTONS, Kind.COMBO_BOX), "button"),
    **dict.fromkeys((Kind.CHECKBOX, Kind.RADIO), "checkbox"),
    Kind.MENU_ITEM: "menu_item",
    Kind.LINK: "link",
    Kind.TAB: "tab",
    Kind.FIELD: "text_field",
}
_BARE = {Kind.WINDOW, Kind.CLIENT, Kind.PANE, Kind.OTHER}
_TERMINALS = ("TermControl", "WPFTermControl", "ConsoleWindowClass")
_FILE_VIEWS = ("DUIViewWndClassName", "SHELLDLL_DefView", "UIItemsView")
_CLASSIC_LISTS = ("SysListView32", "ListBox")
_HARMLESS_IN_EXPLORER = ("UIRenameTextElement", "SearchEditBox", "ModernSearchBox", "UniversalSearchBand")
_LEVELS_TO_CONTROL = 4
_LONGEST_NAME = 300
_LONGEST_QUESTION = 600
_QUESTION_NODES = 60
_QUESTION_INPUTS = 4
_BROWSER_NODES = 150
_LIST_NODES = 200
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def reading_of(node: Node, window: Window, walker: Walker, chord: Chord = ()) -> Reading:
    line = _from_control(walker.lineage(node))
    element = _describe(line, window)
    if element.role == "other" and line[0].kind in _BARE and not any(map(_is_page, line)):
        raise NothingExposedError  # all that a program shows which draws its own controls
    if _is_unbuilt_page(line[0]):
        raise NothingExposedError
    dialog = next(filter(_is_dialog, line), None)
    in_file_chooser = dialog is not None and any(one.class_name in _FILE_VIEWS for one in line)
    in_menu = window.is_menu or any(one.kind == Kind.MENU for one in line)
    pages = list(filter(_is_page, line))
    triggered = triggered_by(chord, line, element, dialog, pages[-1] if pages else None, walker)
    is_confirming = chord and chord[-1] in ENTER_KEYS and element.is_one_line_field
    beside = buttons_by_field(line, walker) if is_confirming else []
    return Reading(
        element,
        in_menu=in_menu,
        question=_question(dialog, walker, title_only=in_file_chooser) if dialog else "",
        in_file_chooser=in_file_chooser,
        address=pages[-1].value if pages else _address_in(line[-1], window, walker),
        frames=tuple(frame.value for frame in pages[:-1]),
        in_page=bool(pages),
        triggered=_describe([triggered], window) if triggered else None,
        beside=tuple(_describe([button], window) for button in beside),
    )


def text_of(node: Node) -> str | None:
    return node.value if _role(node) == "text_field" else None


def selection_of(node: Node, walker: Walker) -> Selection:
    holder = next((one for one in walker.lineage(node) if one.kind in (Kind.LIST, Kind.TREE, Kind.TABLE)), None)
    if holder is None:
        return Selection()
    rows = walker.below(holder, _LIST_NODES, hidden_too=True)
    chosen = [row for row in rows if row.kind in ITEMS and State.SELECTED in row.state]
    names = tuple(row.name for row in chosen[:MOST_SELECTED_NAMES])
    # Only a classic list is sure to have a node for each row. Others make them as they come into sight.
    has_all_rows = not walker.was_cut and any(
        one.class_name in _CLASSIC_LISTS for one in (holder, holder.parent()) if one
    )
    return Selection(names, holder.selected_count or (len(chosen) if has_all_rows else None))


def _from_control(line: list[Node]) -> list[Node]:
    """A click on a button's label or icon is one on the button. Explorer shows a file's name as a field in its row."""
    is_column = line[0].class_name == "UIProperty"
    for index, node in enumerate(line[: _LEVELS_TO_CONTROL + 1]):
        if node.kind in ITEMS or (_role(node) != "other" and not (is_column and index == 0)):
            return line[index:]
        if _is_page(node) or _is_dialog(node):
            break
    return line


def _role(node: Node) -> Role:
    if State.PROTECTED in node.state:
        return "password_field"
    if node.class_name in _TERMINALS:
        return "terminal"
    if node.kind == Kind.DOCUMENT and State.READ_ONLY not in node.state and not _is_page(node):
        return "text_field"
    return _ROLES.get(node.kind, "other")


def _describe(line: list[Node], window: Window) -> Element:
    node = line[0]
    role = _role(line[0])
    name = " ".join(node.name.split())[:_LONGEST_NAME]
    hints = node.hints[:_LONGEST_NAME]
    if role == "text_field" and name and name == " ".join(node.value.split())[:_LONGEST_NAME]:
        name = ""  # a field without a label is often named after what it holds
    if role == "text_field" and _runs_commands(line, window):
        hints = "run dialog"
    return Element(
        role,
        name,
        node.rect,
        node.id,
        hints,
        is_multiline=role == "text_field" and node.is_multiline,
        opens_menu=node.kind != Kind.SPLIT_BUTTON and (State.HAS_POPUP in node.state or node.kind == Kind.COMBO_BOX),
        is_item=node.kind in ITEMS,
        is_place=node.kind == Kind.TREE_ITEM and "File Explorer" in window.names,
    )


def _runs_commands(line: list[Node], window: Window) -> bool:
    """The address bar of Explorer and of file dialogs starts whatever is typed into it."""
    classes = {node.class_name for node in line}
    is_harmless = not classes.isdisjoint(_HARMLESS_IN_EXPLORER) or any(node.kind in ITEMS for node in line)
    return "Address Band Root" in classes or ("File Explorer" in window.names and not is_harmless)


def _is_page(node: Node) -> bool:
    return node.kind == Kind.DOCUMENT and State.READ_ONLY in node.state and bool(_ADDRESS.match(node.value))


def _is_unbuilt_page(node: Node) -> bool:
    """Until its accessibility is on, Chromium shows one empty document in place of all that a page holds."""
    if node.kind != Kind.DOCUMENT or _role(node) == "terminal":
        return False
    is_for_reading = State.READ_ONLY in node.state or node.class_name == "Chrome_RenderWidgetHostHWND"
    return is_for_reading and next(node.children(), None) is None and node.value != "about:blank"


def _is_dialog(node: Node) -> bool:
    return node.kind == Kind.DIALOG or node.class_name == "#32770"


def _question(dialog: Node, walker: Walker, *, title_only: bool) -> str:
    parts = [] if title_only else list(walker.below(dialog, _QUESTION_NODES, lambda node: node.kind != Kind.TITLE_BAR))
    inputs = [part for part in parts if _role(part) not in ("other", "button", "link")]
    is_settings = len(inputs) > _QUESTION_INPUTS or any(part.kind == Kind.TAB for part in parts)
    labels = [] if is_settings else [part for part in parts if part.kind == Kind.LABEL]
    words = [label.name for label in in_reading_order(labels, lambda label: label.rect)]
    return " ".join(" ".join(dict.fromkeys([dialog.name, *words])).split())[:_LONGEST_QUESTION]


def _address_in(top: Node, window: Window, walker: Walker) -> str | None:
    """For a browser's own controls. Other programs are not searched, which would slow every click."""
    if not top.class_name.startswith(("Chrome_WidgetWin", "MozillaWindowClass")) or window.is_menu:
        return None
    nodes = walker.below(top, _BROWSER_NODES, lambda node: node.kind not in (Kind.DOCUMENT, Kind.TAB))
    addresses = {node.value for node in nodes if _is_page(node)}
    return addresses.pop() if len(addresses) == 1 and not walker.was_cut else None
