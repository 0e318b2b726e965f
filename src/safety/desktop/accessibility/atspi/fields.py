"""What a field or a terminal holds."""

from safety.desktop.accessibility.atspi.bus import ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.constants import CHILD_HERE, Kind
from safety.desktop.accessibility.atspi.tree import PREFIX, TEXT_LENGTH, NothingExposedError, Tree, as_ref

_LONGEST_TEXT = 10_000
_CARET = property_of(PREFIX + "Text", "CaretOffset")


def line_at_caret(tree: Tree, terminal: ObjectRef) -> str:
    """With all the rows that it wraps over."""
    caret = tree.get(terminal, _CARET)
    if caret is None:
        raise NothingExposedError
    end = min(caret + _LONGEST_TEXT, tree.get(terminal, TEXT_LENGTH) or 0)
    before, after = (
        tree.get(terminal, Query(PREFIX + "Text", "GetText", "ii", span)) or ""
        for span in ((max(caret - _LONGEST_TEXT, 0), caret), (caret, end))
    )
    return str(before.rpartition("\n")[2] + after.partition("\n")[0])


def text_of(tree: Tree, field: ObjectRef) -> str:
    """A page's editor keeps its text in paragraphs, for each of which its own text has a mark."""
    if tree.kind(field) == Kind.PASSWORD_TEXT:
        return ""
    text, *runs = tree.text(field, _LONGEST_TEXT).split(CHILD_HERE)
    for index, run in enumerate(runs):
        link = as_ref(tree.get(field, Query(PREFIX + "Hypertext", "GetLink", "i", (index,))))
        part = link and as_ref(tree.get(link, Query(PREFIX + "Hyperlink", "GetObject", "i", (0,))))
        is_inline = not text or part is None or tree.kind(part) in (Kind.LINK, Kind.STATIC, Kind.IMAGE)
        text += ("" if is_inline else "\n") + (text_of(tree, part) if part else "") + run
    return text[:_LONGEST_TEXT]
