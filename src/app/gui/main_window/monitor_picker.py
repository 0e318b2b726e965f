"""The screen for a session: a picture of each monitor, which stays in memory, and on Linux a virtual desktop."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QGridLayout, QPlainTextEdit, QToolButton, QVBoxLayout, QWidget

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.common.widgets import label, pixmap, set_tab_order
from app.session.request import SessionRequest
from safety.geometry import Monitor, Size
from safety.system.platforms import HAS_VIRTUAL_DESKTOP
from safety.text import one_line

if TYPE_CHECKING:
    from app.config.settings import Settings

_PICTURE = Size(160, 90)
_AROUND_PICTURE = 24
_PER_ROW = 4
_VIRTUAL = 0
_CONFINED = tr("Its programs reach only the shared folders, and the web only through Handrail.")
_UNCONFINED = tr("Without a sandbox, its programs have your rights, and can reach your files and the network.")


class MonitorPicker(QWidget):
    """A button for each monitor and for a virtual desktop, with a box for that desktop's programs."""

    def __init__(self) -> None:
        super().__init__()
        self._choices = QButtonGroup(self)
        self._grid = QGridLayout()
        self._grid.setColumnStretch(_PER_ROW, 1)
        # So that the page keeps its shape when the pictures come.
        self._grid.setRowMinimumHeight(0, _PICTURE.height + self.fontMetrics().height() + _AROUND_PICTURE)
        self._saved_apps: list[str] = []
        self._apps = QPlainTextEdit(tabChangesFocus=True)
        self._about_apps = QWidget()
        self._sandbox = QCheckBox(tr("In a sand&box"))
        self._sandbox.toggled.connect(self._describe_sandbox)
        self._about_sandbox = label(style="muted")
        self._sandbox_problem = ""
        self._is_sandbox_chosen = False  # by the person or by an earlier session, so that no default applies
        self._apps.setAccessibleName(tr("Programs for the virtual desktop"))
        self._apps.setPlaceholderText(tr("Programs to start there, one command on each line, such as: firefox"))
        self._apps.setFixedHeight(self.fontMetrics().lineSpacing() * 2 + 26)
        about = QVBoxLayout(self._about_apps)
        layout = QVBoxLayout(self)
        about.addWidget(self._apps)
        about.addWidget(self._sandbox)
        about.addWidget(self._about_sandbox)
        layout.addLayout(self._grid)
        layout.addWidget(self._about_apps)
        for one in (about, layout):
            one.setContentsMargins(0, 0, 0, 0)
        self._about_apps.hide()
        self._choices.idToggled.connect(self._on_choice)

    @property
    def sandbox_choice(self) -> bool | None:
        """None until a virtual desktop has been set up."""
        return self._sandbox.isChecked() if self._is_sandbox_chosen else None

    def choose_sandbox(self, *, is_on: bool) -> None:
        self._is_sandbox_chosen = True
        self._sandbox.setChecked(is_on)

    def _on_choice(self) -> None:
        is_virtual = self._choices.checkedId() == _VIRTUAL
        self._about_apps.setVisible(is_virtual)
        if is_virtual:
            from safety.system import sandbox

            self._sandbox_problem = sandbox.why_unavailable()
            if not self._is_sandbox_chosen:  # programs in the settings may need the person's files
                self.choose_sandbox(is_on=not self._sandbox_problem and not self._saved_apps)
            self._describe_sandbox()

    def _describe_sandbox(self) -> None:
        words = _CONFINED if self._sandbox.isChecked() else _UNCONFINED
        problem = tr("The sandbox cannot start. {why}").format(why=self._sandbox_problem)
        if self._sandbox_problem:
            words = problem if self._sandbox.isChecked() else f"{words} {problem}"
        self._about_sandbox.setText(words)

    def chosen_for(self, request: SessionRequest) -> SessionRequest:
        if self._choices.checkedId() != _VIRTUAL:
            return replace(request, monitor=max(self._choices.checkedId(), 1))
        apps = [line.strip() for line in self._apps.toPlainText().splitlines() if line.strip()]
        return replace(request, desktop="virtual", apps=apps, sandbox=self._sandbox.isChecked())

    def choose(self, request: SessionRequest) -> None:
        if request.desktop == "virtual":
            self._apps.setPlainText("\n".join(request.apps or ()))
            self.choose_sandbox(is_on=request.sandbox)
        if choice := self._choices.button(_VIRTUAL if request.desktop == "virtual" else request.monitor):
            choice.setChecked(True)

    def apply_settings(self, settings: Settings) -> None:
        if settings.virtual_apps != self._saved_apps:
            self._saved_apps = settings.virtual_apps
            self._apps.setPlainText("\n".join(settings.virtual_apps))

    def refresh(self) -> None:
        """Lists the monitors anew. Raises DesktopError where no session could run on the person's own screen."""
        from safety.view import previews

        chosen = self._choices.checkedId()
        for old in self._choices.buttons():
            self._choices.removeButton(old)
            old.hide()
            old.deleteLater()
        try:
            for monitor in previews.monitors():
                self._add_monitor(monitor)
        finally:
            if HAS_VIRTUAL_DESKTOP:
                self._add(_VIRTUAL, theme.icon("virtual"), tr("Virtual desktop"), tr("Virtual desktop"))
            if choice := self._choices.button(chosen) or next(iter(self._choices.buttons()), None):
                choice.setChecked(True)
            # New buttons come last in the window's Tab order. This moves them to just before the box.
            set_tab_order(self._apps, *self._choices.buttons(), self._apps)

    def _add_monitor(self, monitor: Monitor) -> None:
        from safety.view import previews

        picture = previews.preview(monitor, Size(*(round(side * self.devicePixelRatioF()) for side in _PICTURE)))
        text = tr("Monitor {number}").format(number=monitor.number)
        self._add(
            monitor.number, QIcon(pixmap(picture)) if picture else theme.icon("monitor"), text, one_line(str(monitor))
        )

    def _add(self, number: int, icon: QIcon, text: str, name: str) -> None:
        choice = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        choice.setCheckable(True)
        choice.setIcon(icon)
        choice.setIconSize(QSize(*_PICTURE))
        choice.setText(text)
        choice.setAccessibleName(name)
        self._grid.addWidget(choice, *divmod(len(self._choices.buttons()), _PER_ROW))
        self._choices.addButton(choice, number)
