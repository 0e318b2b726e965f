"""The search box, and the filters by outcome and date."""

from datetime import date, timedelta
from typing import NamedTuple

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QLineEdit, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import row
from app.history import wording

_PERIODS = {tr("Any time"): None, tr("Today"): 1, tr("Last 7 days"): 7, tr("Last 30 days"): 30}
_BETWEEN = tr("Between…")


class FilterValues(NamedTuple):
    """What the filters are set to. None stands for any."""

    search: str
    outcome: str | None
    since: date | None
    until: date | None


class HistoryFilters(QWidget):
    """The row of filters above the history's tabs."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit()
        self.outcome = QComboBox()
        self._period = QComboBox()
        self._days = (QDateEdit(QDate.currentDate().addDays(-7)), QDateEdit(QDate.currentDate()))
        self.search.setPlaceholderText(tr("Search tasks, steps and typed text"))
        self.outcome.addItem(tr("Any outcome"))
        for outcome, text in wording.OUTCOMES.items():
            if outcome:
                self.outcome.addItem(text, outcome)
        self._period.addItems([*_PERIODS, _BETWEEN])
        parts = (self.search, self.outcome, self._period, *self._days)
        for part, name in zip(
            parts, (tr("Search"), tr("Outcome"), tr("Period"), tr("First day"), tr("Last day")), strict=True
        ):
            part.setAccessibleName(name)
        for signal in (self.search.textChanged, self.outcome.currentIndexChanged, self._period.currentIndexChanged):
            signal.connect(self._on_change)
        for day in self._days:
            day.setDisplayFormat("yyyy-MM-dd")
            day.setCalendarPopup(True)
            day.dateChanged.connect(self._on_change)
        layout = row(*parts)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._on_change()

    def values(self) -> FilterValues:
        since = None
        until = None
        if self._period.currentText() == _BETWEEN:
            since, until = sorted(date(day.date().year(), day.date().month(), day.date().day()) for day in self._days)
        elif days := _PERIODS[self._period.currentText()]:
            since = date.today() - timedelta(days=days - 1)
        return FilterValues(self.search.text().strip(), self.outcome.currentData(), since, until)

    def choose_day(self, day: date) -> None:
        with QSignalBlocker(self):
            self.search.clear()
            self.outcome.setCurrentIndex(0)
            self._period.setCurrentText(_BETWEEN)
            for edit in self._days:
                edit.setDate(QDate(day.year, day.month, day.day))
        self._on_change()

    def _on_change(self) -> None:
        for day in self._days:
            day.setVisible(self._period.currentText() == _BETWEEN)
        self.changed.emit()
