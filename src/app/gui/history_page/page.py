"""The page for all sessions. The same filters serve its three lists."""

from datetime import date

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from app.gui.common.journal_tasks import JournalTask
from app.gui.common.table import Column, Table
from app.gui.common.translation import tr
from app.gui.common.widgets import label
from app.gui.history_page.costs import CostTable, total
from app.gui.history_page.filters import HistoryFilters
from app.gui.review.consequence_detail import ConsequenceDetail
from app.gui.review.consequence_list import ConsequenceList
from app.history import wording
from app.history.summary_words import NONE_RECOGNISED
from safety.journal.digest import Consequence
from safety.journal.records import DayCost, Summary

_NO_MATCH = tr("Nothing matches the search and the filters.")
_COLUMNS: list[Column[Summary]] = [
    Column(tr("Task"), wording.task_line),
    Column(tr("Started"), lambda one: wording.day_and_time(one.started), "2000-00-00 00:00"),
    Column(tr("Agent"), wording.agent, tr("Claude Sonnet 0.00")),
    Column(tr("Outcome"), wording.outcome, wording.WITHOUT_ACTING),
    Column(tr("Steps"), lambda one: str(one.steps), tr("Steps"), is_figure=True),
    Column(tr("Cost"), wording.session_cost, wording.cost(0.001), is_figure=True),
]


class HistoryPage(QWidget):
    """Three tabs over all sessions: the sessions, what they sent, paid or deleted, and the cost per day."""

    session_chosen = Signal(str)
    step_chosen = Signal(str, int)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._filters = HistoryFilters()
        self._tabs = QTabWidget()
        self._totals = label(style="muted")
        self._sessions = Table(tr("Sessions"), _COLUMNS, lambda one: self.session_chosen.emit(one.id))
        self._consequences = ConsequenceList(is_dated=True)
        self._detail = ConsequenceDetail(self._consequences)
        self._consequences_tab = _side_by_side(self._consequences, self._detail)
        self._costs = CostTable(self._show_day)
        self._reading = JournalTask(self, self.failed.emit)
        self._tabs.setAccessibleName(tr("History"))
        self._tabs.tabBar().setAccessibleName(tr("Parts of the history"))
        self._tabs.addTab(self._sessions, tr("&Sessions"))
        self._tabs.addTab(self._consequences_tab, tr("Sent, &paid or deleted"))
        self._tabs.addTab(self._costs, tr("&Cost per day"))
        self._tabs.currentChanged.connect(self.refresh)
        self._filters.changed.connect(self.refresh)
        self._filters.search.returnPressed.connect(lambda: self._tabs.currentWidget().setFocus())
        self._detail.step_chosen.connect(self.step_chosen)
        self.clear()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        for part in (label(tr("History"), "title"), self._filters, self._tabs, self._totals):
            layout.addWidget(part)

    def focus_search(self) -> None:
        if self._tabs.currentWidget() is self._costs:
            self._tabs.setCurrentIndex(0)
        self._filters.search.setFocus()
        self._filters.search.selectAll()

    def focus_list(self) -> None:
        self._tabs.currentWidget().setFocus()

    def clear(self) -> None:
        """Empties the lists, so that nothing of a deleted session is seen again while they load."""
        self._sessions.show_all([], "")
        self._consequences.show_all([], "")

    def refresh(self) -> None:
        shown = self._tabs.currentWidget()
        search, outcome, since, until = self._filters.values()
        self._filters.search.setEnabled(shown is not self._costs)
        self._filters.outcome.setEnabled(shown is self._sessions)
        if shown is self._sessions:
            self._reading.start(lambda journal: journal.sessions(search, outcome, since, until), self._show_sessions)
        elif shown is self._consequences_tab:
            self._reading.start(lambda journal: journal.consequences(search, since, until), self._show_consequences)
        else:
            self._reading.start(lambda journal: journal.cost_per_day(), self._show_costs)

    def _show_sessions(self, sessions: list[Summary]) -> None:
        self._sessions.show_all(
            sessions, _NO_MATCH if any(self._filters.values()) else tr("There are no sessions yet.")
        )
        self._totals.setText(wording.count(len(sessions), "session"))

    def _show_consequences(self, found: list[Consequence]) -> None:
        values = self._filters.values()
        self._consequences.show_all(found, _NO_MATCH if values.search or values.since else NONE_RECOGNISED)
        statuses = [one.status for one in found]
        counts = {
            tr("{} done"): statuses.count("done"),
            tr("{} not done"): statuses.count("refused"),
            tr("{} may have happened"): statuses.count("unknown"),
            tr("{} that Handrail could not read"): sum(one.unreadable for one in found),
        }
        self._totals.setText("  ·  ".join(text.format(number) for text, number in counts.items() if number))

    def _show_costs(self, days: list[DayCost]) -> None:
        values = self._filters.values()
        days = [one for one in days if (values.since or date.min) <= one.day <= (values.until or date.max)]
        self._costs.show_all(days, tr("Nothing was spent in this time."))
        self._totals.setText(
            tr("In all: {days}, by Handrail's list of prices. Deleted sessions still count.").format(days=total(days))
        )

    def _show_day(self, day: date) -> None:
        self._filters.choose_day(day)
        self._tabs.setCurrentWidget(self._sessions)
        self._sessions.setFocus()


def _side_by_side(entries: QWidget, detail: QWidget) -> QWidget:
    both = QWidget()
    both.setFocusProxy(entries)
    layout = QHBoxLayout(both)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(12)
    layout.addWidget(entries, 4)
    layout.addWidget(detail, 5)
    return both
