"""The menus that are open. They take the keys although the X server's focus stays on the window below."""

from itertools import islice

from safety.desktop.atspi.bus import Node
from safety.desktop.atspi.matching import windows_of
from safety.desktop.atspi.scene import Scene
from safety.desktop.atspi.tree import CHILDREN, EXTENTS, KIND, STATES, Tree
from safety.desktop.atspi.vocabulary import CONTROLS, ITEMS, LISTS, MENU_ITEMS, MENUS, Kind, State

_BAR_DEPTH = 6
_POPUP_DEPTH = 5


def menu_bars(scene: Scene) -> list[Node]:
    tree = scene.tree
    known = scene.application.menu_bars
    if not known.get(scene.top):
        levels = tree.levels(scene.top, lambda node: tree.kind(node) not in {*CONTROLS, Kind.TOOL_BAR, Kind.ROOT_PANE})
        bars = ([node for node in level if tree.kind(node) == Kind.MENU_BAR] for level in islice(levels, _BAR_DEPTH))
        known[scene.top] = next(filter(None, bars), [])
    return known[scene.top]


def items_of(tree: Tree, menu: Node) -> list[Node]:
    if tree.is_endless(menu):
        return []
    children = tree.children(menu)
    tree.load(children, STATES, KIND)
    return [child for child in tree.showing(children) if tree.kind(child) in MENU_ITEMS | ITEMS]


def highlighted(tree: Tree, menu: Node) -> Node | None:
    items = items_of(tree, menu)
    marked = (item for state in (State.FOCUSED, State.SELECTED) for item in items if tree.has(item, state))
    return next(marked, None)


def open_menus(scene: Scene) -> list[Node]:
    """Each submenu comes after the menu that it is in."""
    tree = scene.tree
    menus = [menu for top in windows_of(tree, scene.application) if top != scene.top for menu in _in_popup(tree, top)]
    if scene.toolkit == "gecko":
        menus += [node for node in tree.showing(tree.children(scene.top)) if tree.kind(node) == Kind.MENU]
    elif scene.toolkit != "chromium":
        menus += [menu for bar in menu_bars(scene) for menu in _opened_from(tree, bar)]
        menus += _announced(scene)
    found: list[Node] = []
    while menus:
        if items_of(tree, menu := menus.pop(0)):
            found = [*(other for other in found if other != menu), menu]
            menus = _opened_from(tree, menu) + menus
    return found


def _announced(scene: Scene) -> list[Node]:
    tree = scene.tree
    lately = scene.application.lately_shown
    tree.load(nodes := list(lately), KIND)
    popups = []
    for node in nodes:
        if _is_popup(scene, node):
            popups.append(node)
        elif node in lately:
            lately.remove(node)
    return tree.showing(popups)


def _is_popup(scene: Scene, node: Node) -> bool:
    tree = scene.tree
    kind = scene.tree.get(node, KIND)
    if kind == Kind.LIST:
        return any(tree.kind(part) == Kind.COMBO_BOX for part in tree.lineage(node))
    return kind == Kind.POPUP_MENU or (kind == Kind.MENU and scene.is_whole_menu(node))


def _in_popup(tree: Tree, top: Node) -> list[Node]:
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


def _opened_from(tree: Tree, menu: Node) -> list[Node]:
    items = [item for item in items_of(tree, menu) if _may_be_open(tree, item)]
    tree.load(items, CHILDREN)
    popups = [child for item in items for child in tree.showing(tree.children(item)[:1]) if tree.kind(child) in MENUS]
    return [item for item in items if tree.kind(item) == Kind.MENU] + [
        popup for popup in popups if tree.kind(tree.parent(popup) or popup) != Kind.MENU
    ]


def _may_be_open(tree: Tree, item: Node) -> bool:
    return any(tree.has(item, state) for state in (State.SELECTED, State.FOCUSED, State.EXPANDED))
