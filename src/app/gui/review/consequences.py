"""What was sent, paid or deleted, in one session or in all: a list, and the picture and values of the chosen entry."""

import contextlib
from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common import theme
from app.gui.common.painted_list import ListModel, PaintedList
from app.gui.common.translation import tr
from app.gui.common.widgets import FactsView, button
from app.gui.timeline import drawing
from app.gui.timeline.picture import CaptionedPicture, PicturePane
from app.history import summary_words, wording
from app.history.export.words import stakes, verdict
from app.history.log_rows import Mark
from app.history.user_journal import open_journal
from safety.errors import JournalError
from safety.journal.digest import Consequence
from safety.text import one_line

_PAD = 9
_MARKS: dict[str, Mark] = {"done": "approved", "refused": "refused", "unknown": "unknown"}


def _mark(one: Consequence) -> Mark:
    if one.status == "done" and one.category == "unreadable":
        return "unknown"
    return "unasked" if one.status == "done" and one.allowed_by in (None, "settings") else _MARKS[one.status]


def _values(one: Consequence) -> list[str]:
    return [f"{name}: {value}" for name, value in stakes(one)]


def _lines(one: Consequence) -> tuple[str, str, str]:
    when = tr("{time} · step {step}").format(time=wording.day_and_time(one.time), step=one.step)
    return summary_words.title(one), f"{verdict(one)} · {when}", " · ".join(_values(one))[:400]


class _List(PaintedList):
    def __init__(self, items: ListModel[Consequence]) -> None:
        super().__init__(tr("Sent, paid or deleted"), items)
        self._items = items

    def item_size(self) -> QSize:
        return QSize(1, 3 * (self.fontMetrics().height() + 2) + 2 * _PAD)

    def paint_item(self, painter: QPainter, area: QRect, number: int) -> None:
        one = self._items.items[number]
        colours = theme.colours()
        area = area.adjusted(_PAD + 3, _PAD, -_PAD, -_PAD)
        drawing.mark(painter, _mark(one), area.left(), area.top())
        area.setLeft(area.left() + drawing.MARK_PX + _PAD)
        for place, text in enumerate(_lines(one)):
            drawing.line(painter, area, text, colours.muted if place == 2 else colours.text, strong=not place)
            area.setTop(area.top() + self.fontMetrics().height() + 2)


class ConsequencesPane(QWidget):
    """The list of consequential actions, beside the details of the selected one."""

    step_chosen = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        self._items = ListModel[Consequence](self, lambda one: ". ".join(filter(None, _lines(one))))
        self._list = _List(self._items)
        self._picture = PicturePane()
        self._facts = FactsView(tr("About this action"))
        self._detail = QWidget()
        show = button(tr("Sh&ow in the timeline"))
        show.clicked.connect(self._on_chosen)
        self._list.activated.connect(self._on_chosen)
        self._list.selectionModel().currentChanged.connect(self._show_detail)

        detail = QVBoxLayout(self._detail)
        detail.setContentsMargins(0, 0, 0, 0)
        detail.addWidget(self._picture, 3)
        detail.addWidget(self._facts, 2)
        detail.addWidget(show)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        layout.addWidget(self._list, 3)
        layout.addWidget(self._detail, 2)
        self.setFocusProxy(self._list)
        self.show_all([], "")

    def show_all(self, consequences: Sequence[Consequence], when_empty: str) -> None:
        chosen = self._chosen()
        self._list.when_empty = when_empty
        self._items.replace(consequences)
        first = next((place for place, one in enumerate(consequences) if one.status != "refused"), 0)
        self._list.setCurrentIndex(self._items.index(consequences.index(chosen) if chosen in consequences else first))
        self._show_detail()

    def _chosen(self) -> Consequence | None:
        return self._items.at(self._list.currentIndex())

    def _on_chosen(self) -> None:
        if one := self._chosen():
            self.step_chosen.emit(one.session, one.step)

    def _show_detail(self) -> None:
        one = self._chosen()
        expired = set()
        self._detail.setVisible(one is not None)
        if one:
            with contextlib.suppress(JournalError), open_journal() as journal:
                expired = journal.expired_images(one.session)
            placeholder = (
                tr("Nothing was done, so no picture was taken.")
                if one.status == "refused"
                else CaptionedPicture.placeholder
            )
            self._picture.show_view(
                CaptionedPicture(tr("The screen after it"), one.image, placeholder=placeholder), expired
            )
            place = " · ".join(filter(None, (one.app, one.site)))
            self._facts.set_text(
                summary_words.title(one),
                {tr("Result"): verdict(one), tr("Where"): one_line(place), tr("Values"): "\n".join(_values(one))},
            )
