"""The choice of a provider and a model for the next session."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QComboBox, QWidget

from agent.providers.services import SERVICES
from app.config.api_keys import ApiKeys
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, row
from safety.errors import HandrailError
from safety.text import one_line

if TYPE_CHECKING:
    from app.config.settings import Settings
    from app.gui.common.connection_task import ConnectionTask
    from app.session.connection_test import ConnectionResult


class ModelPicker(QWidget):
    """Two boxes, for the provider and the model. A local server is asked for its models."""

    def __init__(self, keys: ApiKeys) -> None:
        super().__init__()
        self.problem = Notice("warning")  # for the page to place
        self._providers = QComboBox()
        self._models = QComboBox()
        self._providers.setAccessibleName(tr("Provider"))
        self._models.setAccessibleName(tr("Model"))
        self._models.setMinimumWidth(self.fontMetrics().averageCharWidth() * 36)
        for service in SERVICES.values():
            self._providers.addItem(service.name, service.id)
        self._providers.setCurrentIndex(-1)
        # Also when the same one is picked again, which asks a local server anew.
        self._providers.activated.connect(self._on_provider)
        layout = row(self._providers, self._models)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._keys = keys
        self._settings: Settings
        self._provider = ""
        self.setEnabled(False)  # until it has the settings

    @cached_property
    def _listing(self) -> ConnectionTask:
        from app.gui.common.connection_task import ConnectionTask

        return ConnectionTask(self, self._keys, self._on_listed)

    def apply_settings(self, settings: Settings) -> None:
        before = (self._settings.provider, self._settings.model) if self._provider else None
        self._settings = settings
        self.setEnabled(True)
        if (settings.provider, settings.model) != before:
            self._show(settings.provider, settings.model)
        else:  # a model picked for the next session stays picked
            self.choose(self.options())

    def choose(self, options: dict[str, Any]) -> None:
        if options.get("provider") in SERVICES:
            self._show(options["provider"], options.get("model", ""))

    def options(self) -> dict[str, Any]:
        model = self._models.currentData()
        return {"provider": self._provider} | ({"model": model} if model else {})

    def _on_provider(self) -> None:
        from agent.providers.models import default_model

        provider = self._providers.currentData()
        usual = self._settings.model if provider == self._settings.provider else default_model(provider)
        self._show(provider, (provider == self._provider and self._models.currentData()) or usual)

    def _show(self, provider: str, model: str) -> None:
        from agent.providers.models import known_models, offered_by
        from app.session.model_choice import all_models

        self._provider = provider
        self._providers.setCurrentIndex(self._providers.findData(provider))
        self._listing.drop()
        if not self.problem.isHidden():
            self.problem.set_text("")
        try:
            models = all_models()
        except HandrailError:  # Start names the fault
            models = known_models()
        self._offer({one.id: one.name for one in offered_by(models, provider)}, model)
        if SERVICES[provider].is_local:
            self._models.setPlaceholderText(tr("Asking the server…"))
            self._listing.start(self._settings.model_copy(update={"provider": provider, "model": model}))

    def _on_listed(self, connection: ConnectionResult) -> None:
        self._models.setPlaceholderText(tr("Choose a model") if connection.models else tr("No models"))
        self._offer({model: model for model in connection.models}, self._models.currentData() or "")
        self.problem.set_text("" if connection.models else connection.words)

    def _offer(self, names: dict[str, str], chosen: str) -> None:
        self._models.clear()
        for model, name in (names | ({chosen: names.get(chosen, chosen)} if chosen else {})).items():
            self._models.addItem(one_line(name, 60), model)
        self._models.setCurrentIndex(self._models.findData(chosen))
