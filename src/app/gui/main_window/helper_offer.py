"""The offer to install the helper for GNOME, and what is still to do after that."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from app.gui.common import saved_state
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from safety.doctor import desktop_helper
from safety.doctor.desktop_helper import HelperStatus
from safety.errors import HandrailError

_DECLINED = "helper_declined"


class HelperOffer(QFrame):
    """A card that shows on GNOME with Wayland until the helper runs, or the person has said no."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._words = label()
        self._install = button(tr("&Install the helper"), "primary")
        self._dismiss = button(tr("No, thanks"))
        self._task = BackgroundTask(self, self._on_failure)
        self._is_offering = False
        self._install.clicked.connect(self._on_install)
        self._dismiss.clicked.connect(self._on_dismiss)
        text = QVBoxLayout()
        text.addWidget(label(tr("Handrail's helper for GNOME"), "strong"))
        text.addWidget(self._words)
        layout = row(self._dismiss, self._install)
        layout.insertLayout(0, text, 1)
        layout.setContentsMargins(14, 10, 10, 10)
        self.setLayout(layout)
        self.hide()

    def check(self) -> None:
        if not saved_state.load(_DECLINED, default=False):
            self._task.start(desktop_helper.status, self._show_unless_running)

    def _show_unless_running(self, status: HelperStatus) -> None:
        if not status.is_running:
            self._show(status)

    def _show(self, status: HelperStatus) -> None:
        self._is_offering = status.can_install
        self._words.setText(desktop_helper.PURPOSE if status.can_install else status.words)
        self._install.setVisible(status.can_install)
        self._install.setEnabled(True)
        self._dismiss.setText(tr("No, thanks") if status.can_install else tr("OK"))
        self.show()

    def _on_install(self) -> None:
        self._install.setEnabled(False)
        self._task.start(desktop_helper.install, self._show)

    def _on_dismiss(self) -> None:
        if self._is_offering:
            saved_state.save(_DECLINED, value=True)
        self.hide()

    def _on_failure(self, error: BaseException) -> None:
        if not isinstance(error, HandrailError):
            raise error
        self._words.setText(str(error))
        self._install.setEnabled(True)
