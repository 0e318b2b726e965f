"""What gives a control its meaning: the dialog, the menu and the web page that it is in."""

from functools import partial

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query
from safety.desktop.accessibility.atspi.constants import (
    BUTTONS,
    DIALOGS,
    ITEMS,
    MENU_ITEMS,
    MENUS,
    Kind,
    Relation,
    State,
)
from safety.desktop.accessibility.atspi.matching import windows_of
from safety.desktop.accessibility.atspi.toplevel import Toplevel
from safety.desktop.accessibility.atspi.tree import IDENTIFIER, PREFIX, Tree
from safety.desktop.accessibility.atspi.words import contents_of

_LONGEST_QUESTION = 600
_QUESTION_NODES = 120
_QUESTION_INPUTS = 4
_DOCUMENT_ATTRIBUTES = Query(PREFIX + "Document", "GetAttributes")
_QT_FILE_CHOOSERS = ("QFileDialog", "KFileWidget", "KDEPlatformFileDialog")


def dialog_around(toplevel: Toplevel, line: list[ObjectRef]) -> ObjectRef | None:
    tree = toplevel.tree
    # In a page an alert is any text that is announced, such as a warning inside the dialog that matters.
    dialogs = sorted(filter(partial(_is_dialog, toplevel), line), key=lambda node: tree.kind(node) == Kind.ALERT)
    if dialogs and tree.kind(dialogs[0]) == Kind.FILE_CHOOSER and toplevel.top in dialogs:
        return toplevel.top  # GTK gives the role to the list of files too, which has neither the title nor the buttons
    return next(iter(dialogs), toplevel.top if toplevel.top in line and tree.has(toplevel.top, State.MODAL) else None)


def _is_dialog(toplevel: Toplevel, node: ObjectRef) -> bool:
    tree = toplevel.tree
    if toplevel.toolkit == "gecko" and tree.kind(node) == Kind.PANEL:
        return tree.attributes(node).get("xml-roles") in ("dialog", "alertdialog")  # as a script's confirm() is
    return tree.kind(node) in DIALOGS


def is_in_file_chooser(toplevel: Toplevel, line: list[ObjectRef]) -> bool:
    tree = toplevel.tree
    if any(tree.kind(node) == Kind.FILE_CHOOSER for node in (*line, toplevel.top)):
        return True
    if toplevel.toolkit != "qt" or tree.kind(toplevel.top) != Kind.DIALOG:
        return False
    classes = f"{tree.get(toplevel.top, IDENTIFIER)} {tree.attributes(toplevel.top).get('class')}"
    return any(name in classes for name in _QT_FILE_CHOOSERS)


def question_of(toplevel: Toplevel, line: list[ObjectRef]) -> str:
    tree = toplevel.tree
    if (dialog := dialog_around(toplevel, line)) is None:
        return ""
    title = (toplevel.window.title if dialog == toplevel.top else "") or tree.name(dialog)
    if is_in_file_chooser(toplevel, line):
        return title[:_LONGEST_QUESTION]
    contents = contents_of(toplevel, dialog, _QUESTION_NODES)
    inputs = [node for node in contents.controls if tree.kind(node) not in BUTTONS]
    is_settings = len(inputs) > _QUESTION_INPUTS or any(tree.kind(node) == Kind.PAGE_TAB for node in inputs)
    message = "" if is_settings else contents.text or tree.description(dialog)
    return (message if message.startswith(title) else f"{title} {message}").strip()[:_LONGEST_QUESTION]


def is_in_menu(toplevel: Toplevel, line: list[ObjectRef]) -> bool:
    tree = toplevel.tree
    if tree.kind(line[0]) in MENU_ITEMS and line[1:] and tree.kind(line[1]) == Kind.MENU_BAR:
        return False
    is_listed = tree.kind(line[0]) in ITEMS and any(tree.kind(node) == Kind.COMBO_BOX for node in line[1:])
    return is_listed or any(tree.kind(node) in MENUS for node in line[1:])


def is_in_page(toplevel: Toplevel, line: list[ObjectRef]) -> bool:
    """A browser's own panels and developer tools are web documents too."""
    return toplevel.page in line if toplevel.page else toplevel.is_web(line) and not _pages(toplevel)


def address_of(toplevel: Toplevel, line: list[ObjectRef]) -> str | None:
    tree = toplevel.tree
    if toplevel.page:
        return _address(tree, toplevel.page)
    if pages := _pages(toplevel):
        addresses = {_address(tree, page) for page in pages}
        return addresses.pop() if len(addresses) == 1 else None
    documents = [node for node in line if tree.kind(node) == Kind.DOCUMENT_WEB]
    return _address(tree, documents[-1]) if documents else None


def frames_of(toplevel: Toplevel, line: list[ObjectRef]) -> tuple[str, ...]:
    frames = [node for node in line if toplevel.tree.kind(node) == Kind.DOCUMENT_WEB and node != toplevel.page]
    return tuple(filter(None, (_address(toplevel.tree, frame) for frame in frames)))


def _pages(toplevel: Toplevel) -> list[ObjectRef]:
    """Those that a browser's menu or dialog may belong to."""
    tree = toplevel.tree
    if not toplevel.application.is_browser:
        return []
    below = [top for top in windows_of(tree, toplevel.application) if tree.related(top, Relation.EMBEDS)]
    below = [top for top in below if tree.has(top, State.ACTIVE)] or below
    return [page for top in below for page in tree.related(top, Relation.EMBEDS)]


def _address(tree: Tree, document: ObjectRef) -> str | None:
    attributes = tree.get(document, _DOCUMENT_ATTRIBUTES) or {}
    return attributes.get("URI") or attributes.get("DocURL") or None
