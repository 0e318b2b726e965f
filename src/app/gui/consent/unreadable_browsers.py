"""The consent dialog's warning about browsers that cannot be read, with the button that mends it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from app.config import paths
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button
from safety.policy.scope import Scope
from safety.session.accessibility_switch import keep_on
from safety.text import one_line
from safety.view.front_tabs import needs_restart
from safety.view.previews import Preview

_CANNOT_READ = tr("Handrail cannot read {apps}, so it will not know which sites are open there.")
_ENTER_ASKS = tr("It will ask before each Enter there.")
_KEEP_ON = tr("To fix that, keep the desktop's accessibility on, also after this session, and restart the browser.")
_RESTART = tr("Accessibility is on. If the browser began while it was off, a restart makes it readable.")
_KEPT_ON = tr("Accessibility is on now, and Handrail leaves it on. Restart the browser to make it readable.")
_FAILED = tr("Accessibility could not be switched on.")


class UnreadableBrowsers(QWidget):
    """Names the browsers that will stay unreadable in this session. It is hidden while there are none."""

    def __init__(self, preview: Preview, confirm: str) -> None:
        super().__init__()
        self._preview = preview
        self._warning = f"{_CANNOT_READ} {_ENTER_ASKS}" if confirm in ("ask", "every") else _CANNOT_READ
        self._scope = Scope()
        self._result = ""
        self._task = BackgroundTask(self, lambda _: self._show_result(False))
        self._notice = Notice("warning")
        self._keep_on = button(tr("&Keep accessibility on"))
        self._keep_on.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._keep_on.clicked.connect(self._on_keep_on)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._notice, 1)
        layout.addWidget(self._keep_on)

    def show_for(self, preview: Preview, scope: Scope) -> None:
        """A browser that the person has hidden from the agent needs no warning."""
        self._preview = preview
        self._scope = scope
        windows = [one for one in self._preview.unreadable_browsers if not scope.app_refusal(one)]
        is_on = self._preview.accessibility_is_on
        can_mend = is_on is not None and any(map(needs_restart, windows))
        advice = self._result or (_RESTART if is_on else _KEEP_ON) * can_mend
        apps = one_line(", ".join(dict.fromkeys(one.display_name for one in windows)), 120)
        self._notice.set_text(f"{self._warning.format(apps=apps)} {advice}".strip() if windows else "")
        self._keep_on.setVisible(can_mend and not is_on and self._result != _KEPT_ON)
        self.setVisible(bool(windows))

    def _on_keep_on(self) -> None:
        self._task.start(lambda: keep_on(paths.journal_folder()), self._show_result)

    def _show_result(self, is_on: bool) -> None:
        self._result = _KEPT_ON if is_on else _FAILED
        self.show_for(self._preview, self._scope)
