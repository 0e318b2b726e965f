"""The choice of a model for the next session."""

from typing import Any

from PySide6.QtWidgets import QComboBox

from agent.models import known_models
from app.settings import Settings
from safety.text import one_line


class ModelPicker(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Model")
        for known in known_models().values():
            self.addItem(known.name, known.id)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 32)
        self._saved_model: str | None = None
        self.follow(Settings())

    def follow(self, settings: Settings) -> None:
        if settings.model != self._saved_model:  # otherwise a model picked for the next session stays picked
            self._saved_model = settings.model
            self.choose({"model": settings.model})

    def choose(self, options: dict[str, Any]) -> None:
        if model := options.get("model"):
            if self.findData(model) < 0:
                self.addItem(one_line(model, 40), model)
            self.setCurrentIndex(self.findData(model))

    def options(self) -> dict[str, Any]:
        return {"model": self.currentData()}
