"""What gives a control its meaning: the dialog, the menu and the web page that it is in."""

from safety.desktop.accessibility.contents import contents_of
from safety.desktop.accessibility.node import Node, Role, State

_LONGEST_QUESTION = 600
_QUESTION_NODES = 120
_QUESTION_INPUTS = 4


def dialog_around(node: Node) -> Node | None:
    top = node.tree.top
    lineage = node.lineage
    # In a page an alert is any text that is announced, such as a warning inside the dialog that matters.
    dialogs = sorted((part for part in lineage if part.is_dialog), key=lambda part: part.role is Role.ALERT)
    if dialogs:
        return dialogs[0]
    return top if top in lineage and top.has(State.MODAL) else None


def is_within(node: Node, state: State) -> bool:
    """Whether the node, one of its ancestors or its window has the state."""
    return any(part.has(state) for part in (*node.lineage, node.tree.top))


def question_of(node: Node) -> str:
    """The title and message of the dialog around a node. A file chooser or a page of settings has only its title."""
    if (dialog := dialog_around(node)) is None:
        return ""
    title = (node.tree.window.title if dialog is node.tree.top else "") or dialog.name
    if is_within(node, State.FILE_CHOOSER):
        return title[:_LONGEST_QUESTION]
    contents = contents_of(dialog, _QUESTION_NODES)
    inputs = [control for control in contents.controls if control.role is not Role.BUTTON]
    is_settings = len(inputs) > _QUESTION_INPUTS or any(control.role is Role.TAB for control in inputs)
    message = "" if is_settings else contents.text or dialog.description
    return (message if message.startswith(title) else f"{title} {message}").strip()[:_LONGEST_QUESTION]


def is_in_menu(node: Node) -> bool:
    """An open drop-down list counts as a menu, and a menu bar does not."""
    # Firefox leaves the focus on a menu that has closed.
    if node.tree.window.is_menu or (node.role is Role.MENU and not node.in_web and node.has(State.SHOWING)):
        return True
    above = [part.role for part in node.lineage[1:]]
    if node.role is Role.MENU_ITEM and above[:1] == [Role.MENU_BAR]:
        return False
    # GTK and Firefox make one node of a submenu and the item that opens it.
    return (node.role is Role.ITEM and Role.COMBO_BOX in above) or Role.MENU in above or Role.MENU_ITEM in above


def is_in_page(node: Node) -> bool:
    """A browser's own panels and developer tools are web documents too."""
    tree = node.tree
    return tree.page in node.lineage if tree.page else node.in_web and not tree.possible_pages()


def address_of(node: Node) -> str | None:
    """The address of the page that the node's window shows. None where it could be one of several."""
    tree = node.tree
    if tree.page:
        return tree.page.address
    if pages := tree.possible_pages():
        addresses = {page.address for page in pages}
        return addresses.pop() if len(addresses) == 1 else None
    documents = [part for part in node.lineage if part.role is Role.PAGE]
    return documents[-1].address if documents else None


def frames_of(node: Node) -> tuple[str, ...]:
    """The addresses of the frames around a node, innermost first."""
    frames = [part for part in node.lineage if part.role is Role.PAGE and part is not node.tree.page]
    return tuple(filter(None, (frame.address for frame in frames)))
