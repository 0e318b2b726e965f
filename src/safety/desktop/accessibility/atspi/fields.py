"""What a field or a terminal holds."""

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.constants import Kind
from safety.desktop.accessibility.atspi.tree import PREFIX, TEXT_LENGTH, Tree, as_ref
from safety.desktop.accessibility.node import CHILD_MARK, LONGEST_TEXT

_CARET = property_of(PREFIX + "Text", "CaretOffset")


def text_around_caret(tree: Tree, terminal: ObjectRef) -> tuple[str, str] | None:
    if not tree.offers(terminal, "Text") or (caret := tree.get(terminal, _CARET)) is None:
        return None
    start = max(caret - LONGEST_TEXT, 0)
    end = min(caret + LONGEST_TEXT, tree.get(terminal, TEXT_LENGTH) or 0)
    before = tree.get(terminal, Query(PREFIX + "Text", "GetText", "ii", (start, caret)))
    after = tree.get(terminal, Query(PREFIX + "Text", "GetText", "ii", (caret, end)))
    return before or "", after or ""


def text_of(tree: Tree, field: ObjectRef) -> str:
    """A page's editor keeps its text in paragraphs, for each of which its own text has a mark."""
    if tree.kind(field) == Kind.PASSWORD_TEXT:
        return ""
    text, *runs = tree.text(field, LONGEST_TEXT).split(CHILD_MARK)
    for index, run in enumerate(runs):
        link = as_ref(tree.get(field, Query(PREFIX + "Hypertext", "GetLink", "i", (index,))))
        part = link and as_ref(tree.get(link, Query(PREFIX + "Hyperlink", "GetObject", "i", (0,))))
        is_inline = not text or part is None or tree.kind(part) in (Kind.LINK, Kind.STATIC, Kind.IMAGE)
        text += ("" if is_inline else "\n") + (text_of(tree, part) if part else "") + run
    return text[:LONGEST_TEXT]
