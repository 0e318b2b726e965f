"""The self-test's window. Like the consent dialog it says what will happen, and only a deliberate Start begins it."""

import asyncio
import functools

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout

from app.config import paths
from app.gui.common import mac_windows, theme
from app.gui.common.prompt_window import PromptWindow
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, label, row
from app.gui.self_test.card_process import open_card
from app.gui.self_test.permission_list import PermissionList
from app.session.practice_form import open_form_for_checks
from safety.actions.keys import Chord
from safety.doctor import form_checks, readiness
from safety.doctor.checks import Finding
from safety.doctor.form_checks import FormChecks
from safety.doctor.self_test import SUBJECTS, SelfTest, has_passed
from safety.errors import HandrailError
from safety.geometry import Rect

TITLE = tr("Handrail self-test")
_WIDTH_CHARACTERS = 84
_RECHECK_MS = 2000
_WHAT_HAPPENS = tr(
    "Handrail opens a test card, looks for it in a picture of the screen, and clicks and types on it "
    "with your real mouse and keyboard. Then it asks you to take over, and to stop it. No agent takes"
    " part, and no picture is saved or sent."
)
_AND_MORE = tr(
    "It then reads the practice form, with accessibility switched on meanwhile, and asks you to try a corner."
)
_MARKS = {"ok": "✓", "failed": "✗", "skipped": "–"}


class SelfTestWindow(PromptWindow):
    """Runs the self-test, and shows its instructions and findings."""

    found = Signal(Finding)
    _instructed = Signal(str, str)

    def __init__(self, bridge: ThreadBridge, monitor: Rect, hotkey: Chord, *, tries_more: bool = False) -> None:
        super().__init__(TITLE, monitor, _WIDTH_CHARACTERS)
        self._bridge = bridge
        self._monitor = monitor
        self._hotkey = hotkey
        self._tries_more = tries_more
        self._test: SelfTest | FormChecks | None = None
        self._is_closing = False
        self._is_rechecking = False
        self.has_passed = False
        permissions = readiness.needed_permissions()
        self._permissions = PermissionList(permissions)
        self._lines = {subject: label("", "muted") for subject in SUBJECTS + form_checks.SUBJECTS * tries_more}
        self._instruction = label("", "heading")
        self._problem = Notice("problem")
        self._start = self.yes_button(tr("&Start"))
        self._close = button(tr("Close"))
        self._lay_out(has_permissions=bool(permissions))
        self._start.clicked.connect(self._begin)
        self._close.clicked.connect(self.reject)
        self.found.connect(self._show_finding)
        self._instructed.connect(self._show_instruction)
        self._recheck = QTimer(self, interval=_RECHECK_MS)
        self._recheck.timeout.connect(self._look_at_permissions)
        if any(permission.fault for permission in permissions):
            self._recheck.start()
        is_granted = not self._recheck.isActive()
        self._clear(tr("Press Start, then take your hands off.") if is_granted else tr("Grant the permissions first."))
        self.place(at_top_right=True)

    def _lay_out(self, *, has_permissions: bool) -> None:
        untried = Notice("warning")
        table = QGridLayout()
        table.setHorizontalSpacing(16)
        table.setColumnStretch(1, 1)
        for line, (subject, text) in enumerate(self._lines.items()):
            table.addWidget(label(subject, "strong", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
            table.addWidget(text, line, 1)
        self.body.addWidget(label(tr("Does Handrail work on this computer?"), "title"))
        self.body.addWidget(untried)
        self.body.addWidget(label(f"{_WHAT_HAPPENS} {_AND_MORE}" if self._tries_more else _WHAT_HAPPENS))
        if has_permissions:
            self.body.addWidget(label(tr("Permissions"), "heading"))
            self.body.addWidget(self._permissions)
            self.body.addWidget(label(tr("Test"), "heading"))
        self.body.addLayout(table)
        self.footer.addWidget(self._problem)
        self.footer.addWidget(self._instruction)
        self.footer.addLayout(row(None, self._close, self._start))
        untried.set_text(readiness.UNTRIED if readiness.is_untried() else "")

    def stop(self, reason: str) -> None:
        """Stops a running test. Safe from any thread."""
        if test := self._test:
            test.stop(reason)

    def reject(self) -> None:
        """Closes the window, once a running test has let go of everything."""
        self._is_closing = True
        if self._test:
            self.stop("button")
        else:
            super().reject()

    def instruct(self, subject: str, text: str) -> None:
        self._instructed.emit(subject, text)

    def report(self, finding: Finding) -> None:
        self.found.emit(finding)

    def _clear(self, instruction: str) -> None:
        self._problem.set_text("")
        self._instruction.setText(instruction)
        for text in self._lines.values():
            text.setText(tr("Not tried yet."))
            text.setStyleSheet("")

    def _begin(self) -> None:
        if self._test or self._is_closing:  # Alt+S clicks after a short animation, which Esc can overtake
            return
        self._clear(tr("Starting…"))
        self._start.setEnabled(False)
        self._close.setText(tr("Stop"))
        self.has_passed = False
        self._test = SelfTest(self._monitor, self._hotkey, int(self.winId()), open_card, self)
        self._bridge.in_background(self._run(self._test, int(self.winId())), self._conclude)

    async def _run(self, test: SelfTest, own_window: int) -> list[Finding]:
        findings = await test.run()
        if self._tries_more and has_passed(findings) and not self._is_closing:
            open_form = functools.partial(open_form_for_checks, self._monitor)
            self._test = FormChecks(self._monitor, self._hotkey, own_window, open_form, self, paths.journal_folder())
            findings += await self._test.run()
        return findings

    def _show_instruction(self, subject: str, text: str) -> None:
        self._lines[subject].setText(tr("Testing…"))
        self._instruction.setText(text)

    def _show_finding(self, finding: Finding) -> None:
        colours = theme.colours()
        colour = {"ok": colours.good, "failed": colours.danger}.get(finding.verdict, colours.muted)
        self._lines[finding.subject].setText(f"{_MARKS[finding.verdict]} {finding.words}")
        self._lines[finding.subject].setStyleSheet(f"color: {colour};")

    def _conclude(self, findings: list[Finding]) -> None:
        self._test = None
        self.has_passed = all(finding.verdict == "ok" for finding in findings)
        has_failed = any(finding.verdict == "failed" for finding in findings)
        try:
            if has_passed(findings) or has_failed:  # one that was only stopped has shown nothing
                readiness.note_self_test(paths.self_test_record(), passed=has_passed(findings))
        except HandrailError as error:
            self.has_passed = False
            self._problem.set_text(str(error))
        outcome = tr("Failed. Fix what is marked, and start again.") if has_failed else tr("Not finished.")
        self._instruction.setText(tr("Passed.") if self.has_passed else outcome)
        self._start.setEnabled(True)
        self._close.setText(tr("Close"))
        if self._is_closing:
            self.reject()
        else:
            mac_windows.activate()
            self.activateWindow()

    def _look_at_permissions(self) -> None:
        def show(permissions: list[readiness.Permission]) -> None:
            self._is_rechecking = False
            if not self._is_closing:
                self._permissions.show_state(permissions)

        if not (self._test or self._is_rechecking):
            self._is_rechecking = True
            self._bridge.in_background(asyncio.to_thread(readiness.needed_permissions), show)
