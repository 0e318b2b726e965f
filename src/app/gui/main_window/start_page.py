"""The page for a new session: the task, the model and the monitor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from app.config.api_keys import ApiKeys
from app.gui.common import saved_state
from app.gui.common.translation import tr
from app.gui.common.widgets import button, card, label, row
from app.gui.main_window.model_picker import ModelPicker
from app.gui.main_window.monitor_picker import MonitorPicker
from app.gui.main_window.task_menus import TaskMenus
from app.session.request import SessionRequest

if TYPE_CHECKING:
    from app.config.settings import Settings


class StartPage(QWidget):
    """The form from which a SessionRequest is made."""

    start_requested = Signal(SessionRequest)

    def __init__(self, keys: ApiKeys) -> None:
        super().__init__()
        self.task = QPlainTextEdit(tabChangesFocus=True)
        self.task.setAccessibleName(tr("Task"))
        self.task.setPlaceholderText(
            tr("For example: in the open spreadsheet, sort the rows by date and total column C.")
        )
        self.task.setMinimumHeight(70)
        self.task.setMaximumHeight(self.fontMetrics().height() * 16)
        self._model = ModelPicker(keys)
        self.task_menus = TaskMenus(self.task)
        self._by_settings: list[str] = []
        self.monitors = MonitorPicker()
        self._start = button(tr("&Start session"), "primary")
        practice = button(tr("&Practice"))
        self._start.setEnabled(False)
        self._start.clicked.connect(self._on_start)
        practice.clicked.connect(lambda: self.start_requested.emit(self.monitors.chosen_for(SessionRequest(None))))
        self.task.textChanged.connect(lambda: self._start.setEnabled(bool(self.task.toPlainText().strip())))
        QShortcut(QKeySequence("Ctrl+Return"), self, self._start.click)

        newcomer = card(
            tr("New here? Watch a script fill in a form, and try stopping it. It needs no API key."), practice
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        layout.addWidget(label(tr("What should the agent do?"), "title"))
        layout.addWidget(self.task, 10)
        layout.addWidget(self.task_menus)
        layout.addSpacing(4)
        layout.addWidget(label(tr("Screen that it may see and use"), "strong"))
        layout.addWidget(self.monitors)
        layout.addSpacing(4)
        layout.addWidget(label(tr("Model"), "strong"))
        layout.addLayout(row(self._model, None, self._start))
        layout.addWidget(self._model.problem)
        layout.addSpacing(12)
        layout.addStretch(1)
        layout.addWidget(newcomer)

    def apply_settings(self, settings: Settings) -> None:
        self._by_settings = [settings.provider, settings.model]
        self._model.apply_settings(settings)
        self.monitors.apply_settings(settings)

    def choose_provider(self, provider: str) -> None:
        from agent.providers.models import default_model

        self._model.choose({"provider": provider, "model": default_model(provider)})
        self.save_choices()

    def save_choices(self) -> None:
        request = self.request()
        choices = {"monitor": request.monitor, "desktop": request.desktop, "apps": request.apps, **request.options}
        saved_state.save("choices", choices | {"settings": self._by_settings, "sandbox": self.monitors.sandbox_choice})

    def restore_choices(self) -> None:
        """Restores the last monitor and model. A model that has been put in the settings since then wins."""
        match choices := saved_state.load("choices", dict[str, Any]()):
            case {"monitor": int(monitor), "desktop": str(desktop), "apps": list() | None as apps}:
                self.monitors.choose(SessionRequest(None, monitor, desktop=desktop, apps=list(map(str, apps or ()))))
        if isinstance(is_sandboxed := choices.get("sandbox"), bool):
            self.monitors.choose_sandbox(is_on=is_sandboxed)
        if choices.get("settings") == self._by_settings:
            self._model.choose({name: str(choices[name]) for name in ("provider", "model") if name in choices})

    def _on_start(self) -> None:
        self.save_choices()
        self.start_requested.emit(self.request())

    def fill_in(self, request: SessionRequest) -> None:
        self.task.setPlainText(request.task or "")
        self.monitors.choose(request)
        self._model.choose(request.options)

    def request(self) -> SessionRequest:
        return self.monitors.chosen_for(SessionRequest(self.task.toPlainText(), options=self._model.options()))
