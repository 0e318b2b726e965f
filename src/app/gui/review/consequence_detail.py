"""The picture and the values of one thing that was sent, paid or deleted."""

import contextlib
from functools import reduce

from PySide6.QtCore import QRect, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import FactsView, button
from app.gui.review.consequence_list import ConsequenceList
from app.gui.timeline import images
from app.gui.timeline.picture import CaptionedPicture, PicturePane
from app.gui.timeline.picture_dialog import PictureDialog
from app.history import summary_words
from app.history.export.words import stakes, verdict
from app.history.log_rows import LogRows
from app.history.user_journal import open_journal
from safety.errors import JournalError
from safety.journal.digest import Consequence
from safety.text import one_line

_FACT_LINES = 7


class ConsequenceDetail(QWidget):
    """Follows the chosen entry of a list. Given the session's log, it shows what that action changed close up."""

    step_chosen = Signal(str, int)

    def __init__(self, entries: ConsequenceList) -> None:
        super().__init__()
        self._entries = entries
        self._log = LogRows()
        self._session_id = ""
        self._view = CaptionedPicture("", None)
        self._expired: set[str] = set()
        self._picture = PicturePane()
        self._facts = FactsView(tr("About this action"))
        self._facts.setFixedHeight(self.fontMetrics().height() * _FACT_LINES + 20)
        self._enlarge = button(tr("&Full picture"))
        self._show_step = button(tr("Sh&ow in the timeline"))
        self._enlarge.clicked.connect(lambda: PictureDialog(self._view, self._expired, self).open())
        self._show_step.clicked.connect(self._on_step_chosen)
        entries.activated.connect(self._on_step_chosen)
        entries.chosen_changed.connect(self._refresh)
        buttons = QVBoxLayout()
        buttons.addWidget(self._enlarge)
        buttons.addWidget(self._show_step)
        buttons.addStretch()
        under = QHBoxLayout()
        under.addWidget(self._facts, 1)
        under.addLayout(buttons)
        under.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._picture, 1)
        layout.addLayout(under)

    def use_log(self, session_id: str, log: LogRows) -> None:
        """Takes the log of the one session that the list is about. While the list is empty, its last screen shows."""
        self._session_id = session_id
        self._log = log

    def _on_step_chosen(self) -> None:
        if one := self._entries.chosen:
            self.step_chosen.emit(one.session, one.step)

    def _refresh(self) -> None:
        one = self._entries.chosen
        last_screen = CaptionedPicture(tr("The last picture of the screen"), self._log.last_screen)
        self._view = self._picture_of(one) if one else last_screen
        self._expired = set()
        if self._view.image:
            with contextlib.suppress(JournalError), open_journal() as journal:
                self._expired = journal.expired_images(one.session if one else self._session_id)
        self._picture.show_view(self._view, self._expired)
        self._enlarge.setEnabled(bool(self._view.image))
        self._facts.setVisible(bool(one))
        self._show_step.setVisible(bool(one))
        self.setVisible(bool(one or self._view.image))
        if one:
            where = one_line(" · ".join(place for place in (one.app, one.site) if place and place not in one.sentence))
            values = "\n".join(f"{name}: {value}" for name, value in stakes(one))
            self._facts.set_text(
                summary_words.title(one), {tr("Result"): verdict(one), tr("Where"): where, tr("Details"): values}
            )

    def _picture_of(self, one: Consequence) -> CaptionedPicture:
        caption = tr("The screen afterwards")
        row = next((row for row in self._log.rows if row.step == one.step), None)
        if one.status == "refused" and row and row.shown:
            return CaptionedPicture(tr("What you were shown"), row.shown)
        if one.status == "refused":
            return CaptionedPicture(caption, one.image, placeholder=tr("Nothing was done, so no picture was taken."))
        before = row.before if row else None
        regions = images.changed_regions(before, one.image) if before and one.image else None
        return CaptionedPicture(caption, one.image, focus=reduce(QRect.united, regions) if regions else None)
