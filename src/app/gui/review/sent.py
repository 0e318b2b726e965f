"""Exactly the images and screen texts that left the computer, with nothing drawn over them."""

from collections.abc import Collection

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import label
from app.gui.timeline.lists import RowList
from app.gui.timeline.model import RowModel
from app.gui.timeline.picture import CaptionedPicture, PicturePane
from app.gui.timeline.text_pane import TextPane
from app.history import wording
from app.history.log_rows import LogRows
from app.session.past_session import PastSession
from safety.journal import events
from safety.text import one_line


class SentPane(QWidget):
    """The review's “What the agent saw” tab."""

    def __init__(self) -> None:
        super().__init__()
        self._expired: Collection[str] = ()
        self._account = label()
        self._rows = RowModel(self)
        self._picture = PicturePane()
        self._text = TextPane()
        self._list = RowList(tr("Screenshots and texts that were sent"), self._rows)
        self._list.when_empty = tr("No screenshot or screen text was sent.")
        self._list.selectionModel().currentChanged.connect(self._show_selected)
        self.setFocusProxy(self._list)
        body = QHBoxLayout()
        layout = QVBoxLayout(self)
        body.setSpacing(12)
        body.addWidget(self._list, 1)
        body.addWidget(self._picture, 2)
        body.addWidget(self._text, 2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(10)
        layout.addWidget(self._account)
        layout.addLayout(body, 1)

    def show_session(self, past: PastSession, log: LogRows, expired: Collection[str]) -> None:
        hosts = [event.body.host for event in past.events if isinstance(event.body, events.Request)]
        earlier = tr(", and an account of the earlier session") if past.consent and past.consent.follows else ""
        account = tr(
            "{sent} went to {hosts} in {requests}. You see them exactly as they were sent. The agent also "
            "got the task, your answers and the result of each step{earlier}."
        ).format(
            sent=log.sent_in_words,
            hosts=", ".join(wording.agent_name(host, in_sentence=True) for host in dict.fromkeys(hosts)),
            requests=wording.count(len(hosts), "request"),
            earlier=earlier,
        )
        reviews = [event.body.host for event in past.events if isinstance(event.body, events.ReviewRequest)]
        second = tr("The task and the text around a control went to {host} in {requests} for a second opinion.")
        sentences = [account] if hosts else []
        sentences += (
            [second.format(host=reviews[0], requests=wording.count(len(reviews), "request"))] if reviews else []
        )
        self._account.setText(one_line(" ".join(sentences)) or tr("Handrail sent nothing to a model."))
        self._expired = expired
        self._rows.show(log.sent)
        self._list.setCurrentIndex(self._rows.index(0))
        self._show_selected()

    def _show_selected(self) -> None:
        place = self._list.currentIndex().row()
        one = self._rows.rows[place] if 0 <= place < len(self._rows.rows) else None
        caption = f"{one.sentence} · {one.detail}" if one else ""
        self._picture.setVisible(bool(one and one.image))
        self._picture.show_view(CaptionedPicture(caption, one.image if one else None), self._expired)
        self._text.show_text(caption, one.screen_text if one else None, self._expired)
