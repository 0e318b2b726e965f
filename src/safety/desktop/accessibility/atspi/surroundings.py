"""What gives a control its meaning: the dialog, the menu and the web page that it is in."""

from functools import partial

from safety.desktop.atspi.bus import Node, Query
from safety.desktop.atspi.matching import windows_of
from safety.desktop.atspi.scene import Scene
from safety.desktop.atspi.tree import IDENTIFIER, PREFIX, Tree
from safety.desktop.atspi.vocabulary import BUTTONS, DIALOGS, ITEMS, MENU_ITEMS, MENUS, Kind, Relation, State
from safety.desktop.atspi.words import contents_of

_LONGEST_QUESTION = 600
_QUESTION_NODES = 120
_QUESTION_INPUTS = 4
_DOCUMENT_ATTRIBUTES = Query(PREFIX + "Document", "GetAttributes")
_QT_FILE_CHOOSERS = ("QFileDialog", "KFileWidget", "KDEPlatformFileDialog")


def dialog_around(scene: Scene, line: list[Node]) -> Node | None:
    tree = scene.tree
    # In a page an alert is any text that is announced, such as a warning inside the dialog that matters.
    dialogs = sorted(filter(partial(_is_dialog, scene), line), key=lambda node: tree.kind(node) == Kind.ALERT)
    if dialogs and tree.kind(dialogs[0]) == Kind.FILE_CHOOSER and scene.top in dialogs:
        return scene.top  # GTK gives the role to the list of files too, which has neither the title nor the buttons
    return next(iter(dialogs), scene.top if scene.top in line and tree.has(scene.top, State.MODAL) else None)


def _is_dialog(scene: Scene, node: Node) -> bool:
    tree = scene.tree
    if scene.toolkit == "gecko" and tree.kind(node) == Kind.PANEL:
        return tree.attributes(node).get("xml-roles") in ("dialog", "alertdialog")  # as a script's confirm() is
    return tree.kind(node) in DIALOGS


def is_in_file_chooser(scene: Scene, line: list[Node]) -> bool:
    tree = scene.tree
    if any(tree.kind(node) == Kind.FILE_CHOOSER for node in (*line, scene.top)):
        return True
    if scene.toolkit != "qt" or tree.kind(scene.top) != Kind.DIALOG:
        return False
    classes = f"{tree.get(scene.top, IDENTIFIER)} {tree.attributes(scene.top).get('class')}"
    return any(name in classes for name in _QT_FILE_CHOOSERS)


def question_of(scene: Scene, line: list[Node]) -> str:
    tree = scene.tree
    if (dialog := dialog_around(scene, line)) is None:
        return ""
    title = (scene.window.title if dialog == scene.top else "") or tree.name(dialog)
    if is_in_file_chooser(scene, line):
        return title[:_LONGEST_QUESTION]
    contents = contents_of(scene, dialog, _QUESTION_NODES)
    inputs = [node for node in contents.controls if tree.kind(node) not in BUTTONS]
    is_settings = len(inputs) > _QUESTION_INPUTS or any(tree.kind(node) == Kind.PAGE_TAB for node in inputs)
    message = "" if is_settings else contents.text or tree.description(dialog)
    return (message if message.startswith(title) else f"{title} {message}").strip()[:_LONGEST_QUESTION]


def is_in_menu(scene: Scene, line: list[Node]) -> bool:
    tree = scene.tree
    if tree.kind(line[0]) in MENU_ITEMS and line[1:] and tree.kind(line[1]) == Kind.MENU_BAR:
        return False
    is_listed = tree.kind(line[0]) in ITEMS and any(tree.kind(node) == Kind.COMBO_BOX for node in line[1:])
    return is_listed or any(tree.kind(node) in MENUS for node in line[1:])


def is_in_page(scene: Scene, line: list[Node]) -> bool:
    """A browser's own panels and developer tools are web documents too."""
    return scene.page in line if scene.page else scene.is_web(line) and not _pages(scene)


def address_of(scene: Scene, line: list[Node]) -> str | None:
    tree = scene.tree
    if scene.page:
        return _address(tree, scene.page)
    if pages := _pages(scene):
        addresses = {_address(tree, page) for page in pages}
        return addresses.pop() if len(addresses) == 1 else None
    documents = [node for node in line if tree.kind(node) == Kind.DOCUMENT_WEB]
    return _address(tree, documents[-1]) if documents else None


def frames_of(scene: Scene, line: list[Node]) -> tuple[str, ...]:
    frames = [node for node in line if scene.tree.kind(node) == Kind.DOCUMENT_WEB and node != scene.page]
    return tuple(filter(None, (_address(scene.tree, frame) for frame in frames)))


def _pages(scene: Scene) -> list[Node]:
    """Those that a browser's menu or dialog may belong to."""
    tree = scene.tree
    if not scene.application.is_browser:
        return []
    below = [top for top in windows_of(tree, scene.application) if tree.related(top, Relation.EMBEDS)]
    below = [top for top in below if tree.has(top, State.ACTIVE)] or below
    return [page for top in below for page in tree.related(top, Relation.EMBEDS)]


def _address(tree: Tree, document: Node) -> str | None:
    attributes = tree.get(document, _DOCUMENT_ATTRIBUTES) or {}
    return attributes.get("URI") or attributes.get("DocURL") or None
