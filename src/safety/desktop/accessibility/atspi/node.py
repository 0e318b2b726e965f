"""Translates AT-SPI's objects into the nodes that the shared rules read."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from safety.actions.keys import Chord
from safety.desktop.accessibility.atspi import constants as atspi
from safety.desktop.accessibility.atspi import fields, file_view, selection
from safety.desktop.accessibility.atspi import tree as queries
from safety.desktop.accessibility.atspi.bus import ObjectRef, Query
from safety.desktop.accessibility.atspi.constants import Kind, Relation
from safety.desktop.accessibility.atspi.content import (
    MOST_VIRTUAL_CHILDREN,
    content_of,
    paragraphs_of,
    prefetch_content,
)
from safety.desktop.accessibility.atspi.grid import AtspiGrid
from safety.desktop.accessibility.atspi.matching import windows_of
from safety.desktop.accessibility.atspi.menus import items_of
from safety.desktop.accessibility.atspi.scrolling import scroll_into_view
from safety.desktop.accessibility.atspi.shortcuts import Accelerators, bindings
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.node import (
    CHILD_MARK,
    LONGEST_NAME,
    MOST_PARTS,
    Detail,
    Matches,
    Node,
    Part,
    Role,
    State,
    WindowTree,
    part_range,
)
from safety.geometry import Rect

_ROLES: dict[int, Role] = {
    **dict.fromkeys(atspi.BUTTONS, Role.BUTTON),
    **dict.fromkeys((Kind.CHECK_BOX, Kind.SWITCH), Role.CHECKBOX),
    **dict.fromkeys(atspi.MENU_ITEMS, Role.MENU_ITEM),
    **dict.fromkeys(atspi.FIELDS - {Kind.TERMINAL}, Role.FIELD),
    **dict.fromkeys(atspi.ITEMS - {Kind.ICON}, Role.ITEM),
    **dict.fromkeys(atspi.LISTS, Role.LIST),
    **dict.fromkeys((Kind.IMAGE, Kind.ICON), Role.IMAGE),
    **dict.fromkeys((Kind.SLIDER, Kind.TABLE_COLUMN_HEADER), Role.WIDGET),
    **dict.fromkeys((Kind.FRAME, Kind.WINDOW), Role.WINDOW),
    **dict.fromkeys((Kind.DIALOG, Kind.FILE_CHOOSER), Role.DIALOG),
    **dict.fromkeys((Kind.PANEL, Kind.FILLER, Kind.UNKNOWN, Kind.ROOT_PANE, Kind.LAYERED_PANE), Role.PANE),
    **dict.fromkeys((Kind.SCROLL_PANE, Kind.VIEWPORT, Kind.DOCUMENT_FRAME), Role.PANE),
    Kind.RADIO_BUTTON: Role.RADIO,
    Kind.COMBO_BOX: Role.COMBO_BOX,
    Kind.LINK: Role.LINK,
    Kind.PAGE_TAB: Role.TAB,
    Kind.TERMINAL: Role.TERMINAL,
    Kind.STATIC: Role.TEXT,
    Kind.LABEL: Role.LABEL,
    Kind.CANVAS: Role.CANVAS,
    Kind.ALERT: Role.ALERT,
    Kind.DOCUMENT_WEB: Role.PAGE,
    Kind.POPUP_MENU: Role.MENU,
    Kind.MENU_BAR: Role.MENU_BAR,
    Kind.TOOL_BAR: Role.TOOL_BAR,
    Kind.PAGE_TAB_LIST: Role.TAB_LIST,
    Kind.DOCUMENT_SPREADSHEET: Role.SPREADSHEET,
    Kind.DIRECTORY_PANE: Role.FILE_PANE,
}
_STATES = {
    State.SHOWING: atspi.State.SHOWING,
    State.SELECTED: atspi.State.SELECTED,
    State.SELECTABLE: atspi.State.SELECTABLE,
    State.CHECKED: atspi.State.CHECKED,
    State.FOCUSED: atspi.State.FOCUSED,
    State.EXPANDED: atspi.State.EXPANDED,
    State.BUSY: atspi.State.BUSY,
    State.MODAL: atspi.State.MODAL,
    State.DEFAULT: atspi.State.IS_DEFAULT,
}
_QUERIES: dict[Detail, tuple[Query, ...]] = {
    "role": (queries.KIND,),
    "states": (queries.STATES,),
    "name": (queries.NAME,),
    "rect": (queries.EXTENTS,),
    "description": (queries.DESCRIPTION, queries.ATTRIBUTES, queries.INTERFACES),
    "actions": (queries.INTERFACES,),
    "shortcuts": (queries.INTERFACES,),
    "attributes": (queries.ATTRIBUTES,),
    "text": (queries.INTERFACES, queries.TEXT_LENGTH),
    "parts": (queries.WHOLE_TEXT,),
    "content": (queries.KIND, queries.STATES),
}
_PAINTED = (Kind.DRAWING_AREA, Kind.EMBEDDED, Kind.INTERNAL_FRAME)
_QT_FILE_CHOOSERS = ("QFileDialog", "KFileWidget", "KDEPlatformFileDialog")
_TRAILING_SHORTCUT = re.compile(r" (?:(?:\w+\+)+\S+(?: \w+)?|F\d+)$")
# GTK 4 names a widget after its class for want of better, and keeps the underscore of a mnemonic.
_GTK4_RAW_NAME = re.compile(r"(?:[A-Z][a-z]+){2,}|.*_.*")
_LONGEST_RUN = 1000
_MOST_ASKED_ONE_BY_ONE = 60
_MOST_FIELDS_FOUND = 100  # a table of thousands would take longer than all the rest


class AtspiTree(WindowTree):
    """The shared rules' view of a window on the bus."""

    exposes_every_form = True

    def __init__(self, toplevel: Toplevel, accelerators: Accelerators) -> None:
        self.toplevel = toplevel
        self.window = toplevel.window
        self.scale = toplevel.units.scale
        self.accelerators_hide_mnemonics = toplevel.toolkit == "qt"
        self.enter_presses_focus = toplevel.toolkit != "qt"
        self._accelerators = accelerators
        self._nodes: dict[ObjectRef, AtspiNode] = {}

    def node(self, ref: ObjectRef) -> "AtspiNode":
        if ref not in self._nodes:
            self._nodes[ref] = AtspiNode(self, ref)
        return self._nodes[ref]

    def nodes(self, refs: Iterable[ObjectRef]) -> list[Node]:
        return [self.node(ref) for ref in refs]

    @property
    def top(self) -> Node:
        return self.node(self.toplevel.top)

    @property
    def is_browser(self) -> bool:
        return self.toplevel.is_browser

    @property
    def page(self) -> Node | None:
        return self.node(self.toplevel.page) if self.toplevel.page else None

    def accelerator_target(self, focus: Node, chord: Chord) -> Node | None:
        item = None if self.is_browser else self._accelerators.item_for(self.toplevel, chord)
        return self.node(item) if item else None

    def possible_pages(self) -> list[Node]:
        """A browser's menus and dialogs are windows of their own, beside those that embed a page."""
        tree = self.toplevel.tree
        application = self.toplevel.application
        if not application.is_browser:
            return []
        tops = [top for top in windows_of(tree, application) if tree.related(top, Relation.EMBEDS)]
        tops = [top for top in tops if tree.has(top, atspi.State.ACTIVE)] or tops
        return self.nodes(page for top in tops for page in tree.related(top, Relation.EMBEDS))

    def showing_children(self, parents: Sequence[Node]) -> list[Node]:
        return self.nodes(self.toplevel.tree.showing_children(_refs(parents)))

    def in_sight(self, parent: Node, children: Sequence[Node]) -> Sequence[Node]:
        """A page is asked once for all that shows, since it may hold thousands of nodes that do not."""
        if parent.in_web and len(parent.children) > _MOST_ASKED_ONE_BY_ONE and isinstance(parent, AtspiNode):
            showing = set(self.toplevel.tree.search(parent.ref, [atspi.State.SHOWING]))
            return [child for child in children if isinstance(child, AtspiNode) and child.ref in showing]
        self.prefetch(children, "states")
        return [child for child in children if child.has(State.SHOWING)]

    def node_with_id(self, id: str) -> Node | None:
        owner, slash, path = id.partition("/")
        ref = ObjectRef(owner, slash + path)
        tree = self.toplevel.tree
        tree.load([ref], queries.KIND, queries.STATES)
        if tree.get(ref, queries.KIND) is None or tree.has(ref, atspi.State.DEFUNCT):
            return None
        if self.toplevel.toolkit == "office":
            _reach_from_above(self.toplevel, ref)
        lineage = self.toplevel.lineage(ref)
        is_in_other_tab = self.toplevel.page and self.toplevel.page not in lineage and self.toplevel.is_web(lineage)
        return None if is_in_other_tab else self.node(ref)

    def prefetch(self, nodes: Iterable[Node], *details: Detail) -> None:
        refs = _refs(nodes)
        words = (queries.INTERFACES if self.toplevel.toolkit == "gecko" else queries.NAME,)
        self.toplevel.tree.load(refs, *(query for detail in details for query in _QUERIES.get(detail, words)))
        if "shortcuts" in details:
            bindings(self.toplevel.tree, refs)
        if "content" in details:
            prefetch_content(self.toplevel, refs)
        if "parts" in details:
            tree = self.toplevel.tree
            tree.load(
                [ref for ref in refs if 0 < _whole_text(tree, ref).count(CHILD_MARK) <= MOST_PARTS], queries.CHILDREN
            )


class AtspiNode(Node):
    """The shared rules' view of an object on the bus."""

    tree: AtspiTree

    def __init__(self, tree: AtspiTree, ref: ObjectRef) -> None:
        self.tree = tree
        self.ref = ref
        self._toplevel = tree.toplevel
        self._cache = tree.toplevel.tree

    @cached_property
    def _kind(self) -> int:
        return self._cache.kind(self.ref)

    @cached_property
    def role(self) -> Role:
        if self._toplevel.is_whole_menu(self.ref):
            return Role.MENU
        # Most icons are decoration, but those in a list can be selected. Nautilus calls its files canvases.
        if self._kind in (Kind.ICON, Kind.CANVAS) and self.has(State.SELECTABLE):
            return Role.ITEM
        if self._kind == Kind.TEXT and not (self._is(atspi.State.FOCUSABLE) or self.has(State.EDITABLE)):
            return Role.LABEL  # as some of Qt's labels are
        return _ROLES.get(self._kind, Role.GROUP)

    def has(self, state: State) -> bool:
        match state:
            case State.EDITABLE:
                return self._kind == Kind.ENTRY or self._is(atspi.State.EDITABLE)
            case State.MULTILINE:
                return self._is(atspi.State.MULTI_LINE) or self._kind not in atspi.FIELDS | {Kind.COMBO_BOX}
            case State.PASSWORD:
                return self._kind == Kind.PASSWORD_TEXT or self._attribute("text-input-type") == "password"
            case State.SWITCH if self._kind == Kind.TOGGLE_BUTTON:
                return self._attribute("xml-roles") == "switch" if self.tree.is_browser else self._action == "toggle"
            case State.CLICKABLE:
                return self._action == "click"
            case State.HAS_MENU:
                return self._has_menu()
            case State.IN_SIDE_BAR:
                return file_view.is_in_side_bar(self._toplevel, self._toplevel.lineage(self.ref))
            case State.FORM:
                return self._kind == Kind.FORM or (self._kind == Kind.LANDMARK and self._attribute("tag") == "form")
            case State.DISABLED:
                return not (self._is(atspi.State.SENSITIVE) or self._is(atspi.State.ENABLED))
            case State.HIDDEN:
                return not (self._is(atspi.State.VISIBLE) or self._is(atspi.State.SHOWING))
            case State.HAS_UNREAD_CHILDREN:
                count = 0 if self.is_searchable else self._cache.get(self.ref, queries.CHILD_COUNT)
                return (count or 0) > MOST_VIRTUAL_CHILDREN
            case State.DATE:
                return self._kind == Kind.DATE_EDITOR
            case State.DOCUMENT:
                return self._kind == Kind.DOCUMENT_TEXT
            case State.EDITABLE_SHEET:
                return self._is_editable_sheet()
            case State.HEADING:
                return self._kind == Kind.HEADING
            case State.SEARCH | State.NAVIGATION:
                return self._kind == Kind.LANDMARK and self._attribute("xml-roles") == state.name.lower()
            case State.FILE_CHOOSER:
                return self._kind == Kind.FILE_CHOOSER or self._is_qt_file_chooser()
        return state in _STATES and self._is(_STATES[state])

    @property
    def id(self) -> str:
        return self.ref.owner + self.ref.path

    @property
    def name(self) -> str:
        name = "" if self._has_raw_name() else self._cache.name(self.ref)
        if not name and self._kind == Kind.TABLE_CELL and not self.tree.is_browser:
            return self._cache.name_of_cell(self.ref)
        if self._toplevel.toolkit in ("chromium", "qt") and _TRAILING_SHORTCUT.search(name):
            return _TRAILING_SHORTCUT.sub("", name) if self.role is Role.MENU_ITEM and not self.in_web else name
        return name

    @property
    def description(self) -> str:
        return self._cache.description(self.ref)

    @property
    def identifiers(self) -> Sequence[str]:
        found = (self._attribute("id"), self._attribute("class"))
        return found if any(found) and self.in_web else ()

    @property
    def rect(self) -> Rect:
        return self._toplevel.rect(self.ref)

    @property
    def parent(self) -> Node | None:
        parent = self._cache.parent(self.ref)
        return self.tree.node(parent) if parent else None

    @cached_property
    def children(self) -> list[Node]:
        return self.tree.nodes(self._cache.children(self.ref))

    @property
    def address(self) -> str | None:
        return self._cache.address(self.ref)

    def text(self, limit: int) -> str:
        return self._cache.text(self.ref, limit)

    def selected(self, most: int) -> tuple[list[Node], int | None]:
        items, count = selection.selected_items(self._toplevel, self.ref, most)
        return self._descendants(items), count

    @property
    def placeholder(self) -> str:
        return self._attribute("placeholder") or self._attribute("placeholder-text")

    @property
    def labels(self) -> list[Node]:
        return self._related(Relation.LABELLED_BY)

    @property
    def label_target(self) -> Node | None:
        return next(iter(self._related(Relation.LABEL_FOR)), None)

    @property
    def radio_group(self) -> list[Node]:
        return self._related(Relation.MEMBER_OF) if self.tree.is_browser else []

    @property
    def shortcuts(self) -> list[Chord]:
        return bindings(self._cache, [self.ref]).get(self.ref, [])

    @property
    def marked_text(self) -> str:
        """Firefox has no nodes for runs of text."""
        return self.text(_LONGEST_RUN) if self._toplevel.toolkit == "gecko" else ""

    @property
    def language(self) -> str:
        return str((self._cache.get(self.ref, queries.TEXT_ATTRIBUTES) or {}).get("language", ""))

    @property
    def input_type(self) -> str:
        return self._attribute("text-input-type")

    @property
    def input_name(self) -> str:
        return self._attribute("html-input-name")

    def parts(self, around: Node | None = None) -> list[Part]:
        """A node's text has a mark for each child that is more than text. Only Chromium has children for text too."""
        cache = self._cache
        if self.role is Role.IMAGE:
            return [self.words]
        runs = _whole_text(cache, self.ref).split(CHILD_MARK)
        if len(runs) == 1 and around is None:
            return [runs[0][:_LONGEST_RUN]]
        if len(runs) - 1 <= MOST_PARTS:
            indexes = range(len(runs) - 1)
            children = self._descendants(cache.children(self.ref))
        else:
            place = cache.get(around.ref, queries.INDEX_IN_PARENT) if isinstance(around, AtspiNode) else 0
            indexes = part_range(place or 0, cache.get(self.ref, queries.CHILD_COUNT) or 0)
            children = self._descendants(cache.children_at(self.ref, indexes))
        if self._toplevel.toolkit != "gecko" or len(children) != len(indexes) or indexes.stop >= len(runs):
            return list(children)
        parts: list[Part] = [runs[indexes.start][-_LONGEST_RUN:]]
        for index, child in zip(indexes, children, strict=True):
            parts += [child, runs[index + 1][:_LONGEST_RUN]]
        return parts

    @cached_property
    def content(self) -> list[Part]:
        parts = content_of(self._toplevel, self.ref)
        self._descendants(part for part in parts if not isinstance(part, str))
        return [part if isinstance(part, str) else self.tree.node(part) for part in parts]

    def paragraphs(self) -> tuple[list[Node], bool]:
        refs, is_complete = paragraphs_of(self._toplevel, self.ref)
        return self.tree.nodes(refs), is_complete

    @cached_property
    def grid(self) -> AtspiGrid | None:
        is_table = self._kind in atspi.LISTS and not self.in_web and self._cache.offers(self.ref, "Table")
        is_in_text = is_table and self._toplevel.toolkit == "office" and self.is_searchable
        return AtspiGrid(self._toplevel, self.ref, self.tree.node) if is_table and not is_in_text else None

    @property
    def hides_its_items(self) -> bool:
        return not any(child.role is Role.LIST or child.children for child in self.children)

    def scroll_into_view(self, may_go_on: Callable[[], bool]) -> bool:
        return scroll_into_view(self._toplevel, self.ref, may_go_on)

    def text_around_caret(self) -> tuple[str, str] | None:
        return fields.text_around_caret(self._cache, self.ref)

    @property
    def lineage(self) -> list[Node]:
        """It ends at the page, if the node is in one."""
        return self.tree.nodes(self._toplevel.lineage(self.ref))

    @cached_property
    def in_web(self) -> bool:
        return self._toplevel.is_web(self._toplevel.lineage(self.ref))

    @property
    def is_dialog(self) -> bool:
        if self._toplevel.toolkit == "gecko" and self._kind == Kind.PANEL:
            return self._attribute("xml-roles") in ("dialog", "alertdialog")  # as a script's confirm() is
        if self._kind == Kind.FILE_CHOOSER and self is not self.tree.top:
            # GTK gives the role to the list of files too, which has neither the title nor the buttons.
            return not self.tree.top.is_dialog
        return super().is_dialog

    @property
    def is_searchable(self) -> bool:
        return not self._cache.has_virtual_children(self.ref)

    @property
    def paints_itself(self) -> bool:
        return self._kind in _PAINTED or super().paints_itself

    @property
    def is_named_after_content(self) -> bool:
        is_own_combo_box = self._kind == Kind.COMBO_BOX and not self.tree.is_browser
        return self._kind in (Kind.PARAGRAPH, Kind.STATIC) or is_own_combo_box or super().is_named_after_content

    @property
    def words(self) -> str:
        """A run of text has its own spaces, and may end inside a word."""
        name = "" if self._has_raw_name() else self._cache.get(self.ref, queries.NAME) or ""
        if not name and self._kind == Kind.INVALID:  # as the label of a menu's item is in GTK 4
            name = self.text(LONGEST_NAME)
        return name if self._kind == Kind.STATIC else f" {name} "

    @property
    def whole_text(self) -> str | None:
        return fields.text_of(self._cache, self.ref) if self._cache.offers(self.ref, "Text") else None

    @property
    def mnemonic(self) -> str:
        return self._attribute("keyshortcuts").lower() if self._toplevel.toolkit == "chromium" else super().mnemonic

    @property
    def menu_items(self) -> list[Node]:
        items = items_of(self._cache, self.ref)
        self._cache.load(items, queries.NAME, queries.ATTRIBUTES, queries.INTERFACES)
        return self.tree.nodes(items)

    def find(self, roles: Collection[Role], state: State | None = State.SHOWING) -> Matches:
        """A browser searches by itself. In other programs only what shows is found."""
        cache = self._cache
        kinds = {Kind(kind) for kind, role in _ROLES.items() if role in roles}
        if self._kind == Kind.COMBO_BOX:
            kinds.discard(Kind.MENU)  # its list, which is no option
        if self.tree.is_browser:
            most = _MOST_FIELDS_FOUND if Role.FIELD in roles else 0
            refs = cache.search(self.ref, [_STATES[state]] if state else [], kinds, most)
            return Matches(self._descendants(refs), not most or len(refs) < most)
        levels = cache.levels(self.ref, lambda ref: cache.kind(ref) not in atspi.BUTTONS | atspi.MENU_ITEMS)
        found = self._descendants(ref for level in levels for ref in level if cache.kind(ref) in kinds)
        return Matches([node for node in found if state is None or node.has(state)])

    def _descendants(self, refs: Iterable[ObjectRef]) -> list[Node]:
        nodes = self.tree.nodes(refs)
        if self.in_web:
            for node in nodes:
                node.in_web = True  # which saves asking for its ancestors
        return nodes

    def _is(self, state: atspi.State) -> bool:
        return self._cache.has(self.ref, state)

    def _attribute(self, name: str) -> str:
        return self._cache.attributes(self.ref).get(name, "")

    @property
    def _action(self) -> str:
        return self._cache.first_action(self.ref)

    def _related(self, relation: Relation) -> list[Node]:
        return self._descendants(self._cache.related(self.ref, relation))

    def _has_raw_name(self) -> bool:
        is_widget = self._toplevel.toolkit == "gtk4" and self._kind not in {Kind.LABEL, *atspi.ITEMS}
        return is_widget and bool(_GTK4_RAW_NAME.fullmatch(self._cache.name(self.ref)))

    def _has_menu(self) -> bool:
        if self._kind in (Kind.MENU, Kind.PUSH_BUTTON_MENU):
            return True
        if self._toplevel.toolkit != "qt":
            is_stated = self._attribute("haspopup") in ("true", "menu", "listbox")
            return is_stated or (self._kind in atspi.MENU_ITEMS and self._is(atspi.State.HAS_POPUP))
        # A tool button with an arrow beside it has a menu too, but acts when it is clicked.
        if self._kind in atspi.BUTTONS:
            return self._action.replace(" ", "") == "ShowMenu"
        children = self._cache.children(self.ref) if self._kind == Kind.MENU_ITEM else []
        return any(self._cache.kind(child) in atspi.MENUS for child in children)

    def _is_editable_sheet(self) -> bool:
        """A dialog takes the keys as soon as its program lists it, which is before it gets the desktop's focus."""
        parent = self.parent if self._kind == Kind.TABLE and self._is(atspi.State.EDITABLE) else None
        if parent is None or parent.role is not Role.SPREADSHEET:
            return False
        windows = windows_of(self._cache, self._toplevel.application)
        return not any(self._cache.has(window, atspi.State.MODAL) for window in windows)

    def _is_qt_file_chooser(self) -> bool:
        if self._toplevel.toolkit != "qt" or self._kind != Kind.DIALOG or self is not self.tree.top:
            return False
        classes = f"{self._cache.get(self.ref, queries.IDENTIFIER)} {self._attribute('class')}"
        return any(name in classes for name in _QT_FILE_CHOOSERS)


def _reach_from_above(toplevel: Toplevel, ref: ObjectRef) -> None:
    """LibreOffice's parents skip the wrappers from which its places are corrected."""
    tree = toplevel.tree
    kinds_above = {tree.kind(one) for one in queries.Tree(tree.bus, tree.deadline).lineage(ref)}
    closed = {Kind.MENU_BAR, Kind.TOOL_BAR, Kind.STATUS_BAR, *atspi.BUTTONS} - kinds_above
    for level in tree.levels(toplevel.top, lambda one: tree.kind(one) not in closed):
        if ref in level:
            return


def _whole_text(tree: queries.Tree, ref: ObjectRef) -> str:
    return tree.get(ref, queries.WHOLE_TEXT) or ""


def _refs(nodes: Iterable[Node]) -> list[ObjectRef]:
    return [node.ref for node in nodes if isinstance(node, AtspiNode)]
