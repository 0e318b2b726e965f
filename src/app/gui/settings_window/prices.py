"""The table of the person's own prices."""

import itertools
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from app.config.settings import Settings
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.settings_window.editors import NumberBox, TextBox

KINDS = {"input": tr("Input"), "output": tr("Output"), "cache_write": tr("Cache write"), "cache_read": tr("Cache read")}


class _PriceRow(QWidget):
    def __init__(self, model: str, price: Any) -> None:
        super().__init__()
        self.model = TextBox(placeholderText=tr("The model's id"))
        self.model.setAccessibleName(tr("Priced model"))
        self.model.show_value(model)
        given = price if isinstance(price, dict) else {}
        # A setting that was written below a price's heading must not vanish on saving.
        self._misplaced = {key: value for key, value in given.items() if key in Settings.model_fields}
        self._boxes = {kind: NumberBox() for kind in KINDS}
        for kind, box in self._boxes.items():
            box.setAccessibleName(tr("{kind} price").format(kind=KINDS[kind]))
            box.setPlaceholderText(tr("as input") if kind.startswith("cache") else "")
            box.show_value(given.get(kind, ""))
        self.remove = button(tr("Remove"))
        self.parts: list[QWidget] = [self.model, *self._boxes.values(), self.remove]
        layout = row(*self.parts)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def price(self) -> dict[str, Any]:
        return {kind: box.value() for kind, box in self._boxes.items() if box.value() != ""} | self._misplaced


class PriceTable(QWidget):
    """The editor for the prices, with a row for each model."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[_PriceRow] = []
        self._headings = _column_headings()
        self._add = button(tr("Add a price"))
        self._add.clicked.connect(lambda: self._add_row("", {}).model.setFocus())
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(4)
        self._layout.addLayout(row(self._add, None))
        self._layout.addWidget(self._headings)

    def show_value(self, value: Any) -> None:
        for old in list(self._rows):
            self._remove_row(old)
        self._headings.hide()
        for model, price in value.items() if isinstance(value, dict) else ():
            self._add_row(model, price)

    def value(self) -> dict[str, Any]:
        prices: dict[str, Any] = {}
        for price_row in self._rows:
            model = price_row.model.value()
            if model or price_row.price():
                # Under a spelling of its own, a second price for one model is refused, and not lost.
                prices[model + " " if model in prices else model] = price_row.price()
        return prices

    def _add_row(self, model: str, price: Any) -> _PriceRow:
        price_row = _PriceRow(model, price)
        price_row.remove.clicked.connect(self._add.setFocus)
        price_row.remove.clicked.connect(lambda: self._remove_row(price_row))
        self._rows.append(price_row)
        self._layout.addWidget(price_row)
        price_row.show()
        self._headings.show()
        for before, after in itertools.pairwise([self._add, *(part for one in self._rows for part in one.parts)]):
            QWidget.setTabOrder(before, after)
        return price_row

    def _remove_row(self, price_row: _PriceRow) -> None:
        self._rows.remove(price_row)
        self._layout.removeWidget(price_row)
        price_row.hide()
        price_row.deleteLater()
        self._headings.setVisible(bool(self._rows))


def _column_headings() -> QWidget:
    headings = QWidget()
    width = NumberBox().maximumWidth()
    kinds = [label(text, "muted", wrap=False) for text in KINDS.values()]
    for kind in kinds:
        kind.setFixedWidth(width)
    as_wide_as_remove = button(tr("Remove"))
    policy = QSizePolicy()
    policy.setRetainSizeWhenHidden(True)
    as_wide_as_remove.setSizePolicy(policy)
    as_wide_as_remove.setFixedHeight(1)
    as_wide_as_remove.hide()
    layout = row(label(tr("Model"), "muted", wrap=False), None, *kinds, as_wide_as_remove)
    layout.setContentsMargins(0, 0, 0, 0)
    headings.setLayout(layout)
    return headings
