"""The question before a consequential action."""

import math

from PySide6.QtCore import QDeadlineTimer, QTimer
from PySide6.QtWidgets import QLineEdit, QSpinBox

from app.gui.common.prompt_window import ANSWER_KEYS
from app.gui.common.translation import tr
from app.gui.common.widgets import TextBlock, button, label, row
from app.gui.questions.close_up import CloseUp
from app.gui.questions.question_window import LONGEST_ANSWER, QuestionWindow
from app.history.export.words import selection
from safety.approval.questions import MOST_TIMES_AHEAD, Approval
from safety.geometry import Rect
from safety.text import one_line

TITLE = tr("Allow this action?")
_WIDTH_CHARACTERS = 92
_WIDTH_FOR_SESSION = 104  # its yes button is longer
_TICK_MS = 200
_TIMES_OFFERED = 10
_SHOWN_NAMES = 200
_WAITS = tr("This waits until you are back")


class ApprovalDialog(QuestionWindow):
    """“Allow this action?”, with the action, the reason for asking, and what is at stake."""

    def __init__(self, approval: Approval, monitor: Rect) -> None:
        is_for_session = approval.covers_app or approval.site
        super().__init__(approval, TITLE, monitor, _WIDTH_FOR_SESSION if is_for_session else _WIDTH_CHARACTERS)
        self._note = QLineEdit(
            placeholderText=tr("If you refuse, you can tell the agent why"), maxLength=LONGEST_ANSWER
        )
        self._note.setAccessibleName(tr("Note to the agent"))
        self._note.returnPressed.connect(self.reject)
        self._countdown = label(f"{ANSWER_KEYS}\n{_WAITS}", "muted", wrap=False)
        self._describe(approval)
        if approval.ahead:
            self._offer_ahead(approval.ahead)
        if approval.can_trust_site:
            self._offer_trust(approval.site)
        allow = self.yes_button(tr("&Allow for this session") if is_for_session else tr("&Allow once"))
        allow.clicked.connect(lambda: self.answer(is_yes=True))
        decline = button(tr("Don't allow"))
        decline.clicked.connect(self.reject)
        self.footer.addWidget(self._note)
        self.footer.addLayout(row(self.stop_button(), self._countdown, None, decline, allow))
        if approval.seconds is not None:
            self._count_down(approval.seconds)
        self.place(clear_of=approval.target_area)

    def reject(self) -> None:
        self.answer(is_yes=False, text=self._note.text())

    def _describe(self, approval: Approval) -> None:
        headline = TextBlock(tr("Action"), most_lines=5, style="headline")
        headline.set_text(approval.headline or approval.sentence)
        self.body.addWidget(headline)
        if approval.headline not in ("", approval.sentence):
            self.body.addWidget(label(one_line(approval.sentence)))
        reason = approval.reason
        if approval.covers_app:
            reason += tr(
                " If you allow this, it asks again in {covers_app} only where it sees a risk, or after you refuse."
            ).format(covers_app=approval.covers_app)
        if approval.site:
            reason += tr(" If you allow this, the agent may give that site any text until the session ends.")
        self.body.addWidget(label(one_line(reason), "warning"))
        self.quote(tr("What {site} would get").format(site=one_line(approval.site, 80)), approval.site_text)
        stakes = [f"{name}:  {one_line(value)}" for name, value in approval.stakes]
        heading = tr("At stake") if approval.is_about_tool else tr("At stake, as the page shows it")
        self.quote(heading, "\n".join(stakes), most_lines=6)
        self.quote(tr("The provider's safety check says"), approval.provider_says, most_lines=6)
        self.quote(tr("Allowing this also allows what follows it"), "\n".join(approval.then), most_lines=5)
        self.quote(tr("The command"), approval.command, most_lines=8, style="code")
        self.quote(tr("The whole text"), approval.text)
        if approval.picture:
            self.body.addWidget(CloseUp(approval.picture, approval.outline, self.content_width))
        self.quote(tr("The program says"), approval.dialog, most_lines=3)
        heading, names = selection(approval.selected, approval.selected_count, _SHOWN_NAMES)
        self.quote(heading, "\n".join(names))
        values = [f"{one_line(name, 60)}:  {one_line(value)}" for name, value in approval.entered]
        self.quote(tr("What the agent has entered"), "\n".join(values), most_lines=5)
        self.quote(tr("The agent's own words, which Handrail has not checked"), approval.purpose, most_lines=3)

    def _offer_ahead(self, what: str) -> None:
        times = QSpinBox(minimum=2, maximum=MOST_TIMES_AHEAD, value=_TIMES_OFFERED)
        times.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        times.setAccessibleName(tr("Times"))
        allow = self.yes_button(tr("Allow &up to"), "")
        allow.clicked.connect(lambda: self.answer(is_yes=True, times=times.value()))
        line = row(allow, times, label(one_line(tr("times: {what}").format(what=what), 200)))
        line.setStretch(2, 1)
        self.footer.addLayout(line)

    def _offer_trust(self, site: str) -> None:
        trust = self.yes_button(tr("Al&ways allow this site"), "")
        trust.clicked.connect(lambda: self.answer(is_yes=True, trusts_site=True))
        line = row(trust, label(tr("Adds {site} to the trusted sites in Settings.").format(site=one_line(site, 200))))
        line.setStretch(1, 1)
        self.footer.addLayout(line)

    def _count_down(self, seconds: float) -> None:
        """Shows the time that is left. It is only a display: the guard keeps the deadline."""
        deadline = QDeadlineTimer(round(seconds * 1000))
        timer = QTimer(self, interval=_TICK_MS)

        def show_time() -> None:
            left = math.ceil(deadline.remainingTime() / 1000)
            self._countdown.setText(f"{ANSWER_KEYS}\n" + tr("No answer in {seconds} s means no").format(seconds=left))

        timer.timeout.connect(show_time)
        timer.start()
        show_time()
