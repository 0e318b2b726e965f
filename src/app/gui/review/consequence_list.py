"""The list of what was sent, paid or deleted."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Signal
from PySide6.QtGui import QPainter

from app.gui.common import theme
from app.gui.common.painted_list import ListModel, PaintedList
from app.gui.common.translation import tr
from app.gui.timeline import drawing
from app.history import summary_words, wording
from app.history.export.words import stakes, verdict
from app.history.log_rows import Mark
from safety.journal.digest import Consequence
from safety.text import one_line

_PAD = 8
_LONGEST_LINE = 400
_MARKS: dict[str, Mark] = {"done": "approved", "refused": "refused", "unknown": "unknown"}


class ConsequenceList(PaintedList):
    """Two lines for each action: what it was, and what came of it. `is_dated` is for a list of several sessions."""

    chosen_changed = Signal()

    def __init__(self, *, is_dated: bool) -> None:
        self._is_dated = is_dated
        self._items = ListModel[Consequence](None, lambda one: ". ".join(self._lines(one)))
        super().__init__(tr(summary_words.CONSEQUENCES), self._items)
        self._items.setParent(self)
        self.selectionModel().currentChanged.connect(self.chosen_changed)

    @property
    def chosen(self) -> Consequence | None:
        return self._items.at(self.currentIndex())

    def show_all(self, consequences: Sequence[Consequence], when_empty: str) -> None:
        chosen = self.chosen
        self.when_empty = when_empty
        self._items.replace(consequences)
        first = next((place for place, one in enumerate(consequences) if one.status != "refused"), 0)
        self.setCurrentIndex(self._items.index(consequences.index(chosen) if chosen in consequences else first))
        self.chosen_changed.emit()

    def item_size(self) -> QSize:
        return QSize(1, 2 * (self.fontMetrics().height() + 2) + 2 * _PAD)

    def paint_item(self, painter: QPainter, area: QRect, number: int) -> None:
        one = self._items.items[number]
        colours = theme.colours()
        title, result = self._lines(one)
        area = area.adjusted(_PAD + 3, _PAD, -_PAD, -_PAD)
        drawing.mark(painter, _mark(one), area.left(), area.top())
        area.setLeft(area.left() + drawing.MARK_PX + _PAD)
        drawing.line(painter, area, title, colours.text, strong=True)
        drawing.line(painter, area.translated(0, self.fontMetrics().height() + 3), result, colours.muted)

    def _lines(self, one: Consequence) -> tuple[str, str]:
        when = wording.short_time(one.time) if self._is_dated else tr("step {step}").format(step=one.step)
        values = one.entered if one.headline else stakes(one)  # a headline has the rest already
        parts = (verdict(one), when, *(f"{name}: {value}" for name, value in values))
        return summary_words.title(one), one_line(" · ".join(parts), _LONGEST_LINE)


def _mark(one: Consequence) -> Mark:
    if one.status == "done" and one.category == "unreadable":
        return "unknown"
    return "unasked" if one.status == "done" and one.allowed_by in (None, "settings") else _MARKS[one.status]
