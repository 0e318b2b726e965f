"""A session in brief: the answer, what was sent, paid or deleted, the files and the sites."""

from collections import Counter

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.common.widgets import TextBlock, button, icon_label, label, row
from app.gui.review.consequence_detail import ConsequenceDetail
from app.gui.review.consequence_list import ConsequenceList
from app.history import file_words, session_files, summary_words, wording
from app.history.export.words import refusals
from app.history.log_rows import MARK_NAMES, LogRows, Mark
from app.history.session_files import SessionFiles
from app.session.past_session import PastSession
from safety.journal.digest import Digest, digest
from safety.text import one_line

_ICON_PX = 20
_MOST_ROWS = 4  # of the list, which scrolls beyond that
_MOST_LINES = 8
_PLURALS: dict[Mark, str] = {"paused": tr("Pauses"), "error": tr("Errors")}


class _Card(QFrame):
    """An icon, a heading and a few lines. It is hidden while there are none."""

    def __init__(self, icon: str, heading: str, *beside: QWidget, style: str = "card") -> None:
        super().__init__()
        self.setObjectName(style)
        self._text = TextBlock(heading, _MOST_LINES)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 8, 10, 10)
        layout.setSpacing(4)
        layout.addLayout(row(icon_label(icon, _ICON_PX), label(heading, "subheading", wrap=False), None, *beside))
        layout.addWidget(self._text)

    def show_lines(self, lines: list[str]) -> None:
        self._text.set_text("\n".join(lines))
        self.setVisible(bool(lines))


class SummaryPane(QWidget):
    """The review's Summary tab."""

    undo_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._digest = Digest((), ())
        self._icon = QLabel()
        self._outcome = label(style="heading", wrap=False)
        self._totals = label(style="muted", wrap=False)
        self._whose_words = label(tr("The agent's own answer, which Handrail has not checked"), "muted", wrap=False)
        self._message = TextBlock(tr("Result"), most_lines=5, style="answer")
        self._consequences = ConsequenceList(is_dated=False)
        self._undo = button(tr("Undo…"), "small")
        self._undo.clicked.connect(self.undo_requested)
        self._unjudged = _Card("mark_unknown", summary_words.UNJUDGED, style="warning_card")
        self._files = _Card("topic_undo", session_files.HEADING, self._undo)
        self._sites = _Card("topic_site", tr("Sites"))
        self._notes = _Card("topic_log", summary_words.NOTES)
        self._facts = TextBlock(tr("Apps and steps"), most_lines=4, style="aside")
        self.detail = ConsequenceDetail(self._consequences)
        columns = QHBoxLayout()
        columns.setSpacing(12)
        columns.addWidget(self._what_happened(), 4)
        columns.addWidget(self.detail, 5)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        layout.addWidget(self._answer_card())
        layout.addLayout(columns, 1)

    def _answer_card(self) -> QFrame:
        card = QFrame()
        card.setObjectName("card")
        inside = QVBoxLayout(card)
        inside.setContentsMargins(14, 10, 14, 10)
        inside.addLayout(row(self._icon, self._outcome, self._whose_words, None, self._totals))
        inside.addWidget(self._message)
        return card

    def _what_happened(self) -> QScrollArea:
        content = QWidget()
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        heading = label(summary_words.CONSEQUENCES, "subheading", wrap=False)
        column.addLayout(row(heading, label(tr("as Handrail saw it"), "muted", wrap=False), None))
        for part in (self._consequences, self._unjudged, self._files, self._sites, self._notes, self._facts):
            column.addWidget(part)
        column.addStretch(1)
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(content)
        return area

    def show_session(self, past: PastSession, log: LogRows) -> None:
        self._digest = found = digest(past.events, past.session.id)
        self._show_answer(past, log)
        self._unjudged.show_lines(summary_words.unjudged(found))
        self._sites.show_lines(summary_words.sites(found))
        self._notes.show_lines(summary_words.notes(found))
        self._facts.set_text(_apps_and_steps(found, log, is_live=past.session.outcome is None))
        self.detail.use_log(past.session.id, log)
        if session_files.file_events(past.events):
            self._files.show_lines([])
            self._show_consequences(tr("Reading which files changed…"))
        else:
            self.show_files(SessionFiles())

    def show_files(self, files: SessionFiles) -> None:
        """Completes the summary once the store has been read."""
        gaps = file_words.gaps_in_brief(Counter(gap.reason for gap in files.changes.gaps))
        lines = [files.overview, one_line(files.problem), gaps and tr("Not covered: {gaps}.").format(gaps=gaps)]
        self._undo.setVisible(bool(files.changes.files) and not files.problem)
        self._files.show_lines(list(filter(None, lines)) if files.is_tracked else [])
        self._show_consequences(summary_words.without_consequences(self._digest, files))

    def _show_answer(self, past: PastSession, log: LogRows) -> None:
        session = past.session
        message, seconds = wording.conclusion(session, past.events)
        mark = log.ending.marks[0] if log.ending and log.ending.marks else None
        if mark is None and self._digest.has_gaps:
            mark = "unknown"
        self._icon.setPixmap(theme.icon(f"mark_{mark or 'approved'}").pixmap(_ICON_PX, _ICON_PX))
        # What a site does with a text is not known, so that gets no tick either.
        self._icon.setVisible(bool(mark) or (session.outcome == "finished" and not self._digest.sites))
        self._outcome.setText(wording.outcome(session))
        self._totals.setText(wording.totals(session.steps, seconds, session.cost_usd))
        self._whose_words.setVisible(wording.is_agents_answer(session, message))
        self._message.set_text(message)

    def _show_consequences(self, when_empty: str) -> None:
        entries = self._digest.consequences
        row_px = self._consequences.item_size().height()
        self._consequences.show_all(entries, when_empty)
        # Half a row more shows that the list goes on, and leaves room for the sentence in an empty one.
        rows = len(entries) if 0 < len(entries) <= _MOST_ROWS else min(len(entries) or 1, _MOST_ROWS) + 0.5
        self._consequences.setFixedHeight(round(rows * row_px) + 2 * self._consequences.frameWidth())


def _apps_and_steps(found: Digest, log: LogRows, *, is_live: bool) -> str:
    marks = Counter(mark for one in log.rows if not one.is_folded for mark in one.all_marks(is_live=is_live))
    parts = (
        refusals(log.refusals()) if mark == "refused" else f"{name}: {marks[mark]}"
        for mark, name in (MARK_NAMES | _PLURALS).items()
        if marks[mark] and mark != "asked"  # each question is counted by its answer
    )
    counts = "  ·  ".join(parts) or ("" if found.has_gaps or marks else tr("No step needed attention."))
    return f"{summary_words.apps_used(found)}\n{counts}".strip()
