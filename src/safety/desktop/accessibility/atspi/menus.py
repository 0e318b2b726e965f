"""The menus that are open. They take the keys although the X server's focus stays on the window below."""

from itertools import islice

from safety.desktop.accessibility.atspi.bus import ObjectRef
from safety.desktop.accessibility.atspi.constants import CONTROLS, ITEMS, LISTS, MENU_ITEMS, MENUS, Kind, State
from safety.desktop.accessibility.atspi.matching import windows_of
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import CHILDREN, EXTENTS, KIND, STATES, Tree

_BAR_DEPTH = 6
_POPUP_DEPTH = 5


def menu_bars(toplevel: Toplevel) -> list[ObjectRef]:
    tree = toplevel.tree
    known = toplevel.application.menu_bars
    if not known.get(toplevel.top):
        levels = tree.levels(
            toplevel.top, lambda node: tree.kind(node) not in {*CONTROLS, Kind.TOOL_BAR, Kind.ROOT_PANE}
        )
        bars = ([node for node in level if tree.kind(node) == Kind.MENU_BAR] for level in islice(levels, _BAR_DEPTH))
        known[toplevel.top] = next(filter(None, bars), [])
    return known[toplevel.top]


def items_of(tree: Tree, menu: ObjectRef) -> list[ObjectRef]:
    if tree.has_virtual_children(menu):
        return []
    children = tree.children(menu)
    tree.load(children, STATES, KIND)
    return [child for child in tree.showing(children) if tree.kind(child) in MENU_ITEMS | ITEMS]


def highlighted(tree: Tree, menu: ObjectRef) -> ObjectRef | None:
    items = items_of(tree, menu)
    marked = (item for state in (State.FOCUSED, State.SELECTED) for item in items if tree.has(item, state))
    return next(marked, None)


def open_menus(toplevel: Toplevel) -> list[ObjectRef]:
    """Each submenu comes after the menu that it is in."""
    tree = toplevel.tree
    menus = [
        menu for top in windows_of(tree, toplevel.application) if top != toplevel.top for menu in _in_popup(tree, top)
    ]
    if toplevel.toolkit == "gecko":
        tree.load(showing := tree.showing(tree.children(toplevel.top)), KIND)
        menus += [node for node in showing if tree.kind(node) == Kind.MENU]
    elif toplevel.toolkit != "chromium":
        menus += [menu for bar in menu_bars(toplevel) for menu in _opened_from(tree, bar)]
        menus += _signalled_popups(toplevel)
    found: list[ObjectRef] = []
    while menus:
        if items_of(tree, menu := menus.pop(0)):
            found = [*(other for other in found if other != menu), menu]
            menus = _opened_from(tree, menu) + menus
    return found


def _signalled_popups(toplevel: Toplevel) -> list[ObjectRef]:
    tree = toplevel.tree
    recent = toplevel.application.recently_shown
    tree.load(nodes := list(recent), KIND)
    popups = []
    for node in nodes:
        if _is_popup(toplevel, node):
            popups.append(node)
        elif node in recent:
            recent.remove(node)
    return tree.showing(popups)


def _is_popup(toplevel: Toplevel, node: ObjectRef) -> bool:
    tree = toplevel.tree
    kind = toplevel.tree.get(node, KIND)
    if kind == Kind.LIST:
        return any(tree.kind(part) == Kind.COMBO_BOX for part in tree.lineage(node))
    return kind == Kind.POPUP_MENU or (kind == Kind.MENU and toplevel.is_whole_menu(node))


def _in_popup(tree: Tree, top: ObjectRef) -> list[ObjectRef]:
    if tree.kind(top) in MENUS:
        return [top]
    if tree.kind(top) not in (Kind.WINDOW, Kind.FRAME) or (tree.kind(top) == Kind.FRAME and tree.name(top)):
        return []
    for level in islice(tree.levels(top, lambda node: tree.kind(node) not in CONTROLS | LISTS), _POPUP_DEPTH):
        if menus := [node for node in level if tree.kind(node) in MENUS]:
            tree.load(menus, EXTENTS)
            # An entry of a menu bar is also called a menu, but does not fill its window.
            return [menu for menu in menus if tree.extents(menu).area * 2 > tree.extents(top).area]
    return []


def _opened_from(tree: Tree, menu: ObjectRef) -> list[ObjectRef]:
    items = [item for item in items_of(tree, menu) if _may_be_open(tree, item)]
    tree.load(items, CHILDREN)
    popups = [child for item in items for child in tree.showing(tree.children(item)[:1]) if tree.kind(child) in MENUS]
    return [item for item in items if tree.kind(item) == Kind.MENU] + [
        popup for popup in popups if tree.kind(tree.parent(popup) or popup) != Kind.MENU
    ]


def _may_be_open(tree: Tree, item: ObjectRef) -> bool:
    return any(tree.has(item, state) for state in (State.SELECTED, State.FOCUSED, State.EXPANDED))
