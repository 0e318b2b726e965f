"""The session's limits, as boxes that the person can change."""

import math
from dataclasses import replace

from PySide6.QtCore import QLocale, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from app.config.settings import bound
from app.gui.common.translation import tr
from app.gui.common.widgets import label
from safety.session.limits import Limits

_NAMES = {
    "max_steps": tr("Steps"),
    "max_minutes": tr("Minutes"),
    "max_cost_usd": tr("Cost ($)"),
    "daily_cost_usd": tr("Per day ($)"),
}


class _Box(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        locale = self.locale()
        locale.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)
        return locale.toString(value, "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest)


class LimitsEditor(QWidget):
    """A box for each limit, which applies to this session alone."""

    changed = Signal()

    def __init__(self, limits: Limits, *, with_cost: bool) -> None:
        super().__init__()
        self._proposed = limits
        self._boxes: dict[str, _Box] = {}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(2)
        layout.addWidget(label(tr("Limits"), "subheading"), 0, 0, 1, len(_NAMES))
        for column, (key, name) in enumerate(_NAMES.items()):
            layout.setColumnStretch(column, 1)
            if with_cost or "cost" not in key:
                box = self._boxes[key] = _Box()
                box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
                box.setAccessibleName(name)
                box.setDecimals(0 if key == "max_steps" else 4)
                box.setRange(10 ** -box.decimals(), bound(key, "le") or math.inf)
                box.setValue(getattr(limits, key))
                box.valueChanged.connect(self.changed)
                layout.addWidget(label(name, "muted", wrap=False), 1, column)
                layout.addWidget(box, 2, column)

    def limits(self) -> Limits:
        values = {key: box.value() for key, box in self._boxes.items()}
        return replace(self._proposed, max_steps=int(values.pop("max_steps")), **values)
