"""The settings' pages, and the list to choose one by."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QListWidget, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import label, row
from app.gui.settings_window.editors import Editor
from app.gui.settings_window.fields import PAGES, Field, Page
from app.gui.settings_window.hotkey import HotkeyBox


class Form(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._grids: dict[str, QGridLayout] = {}
        self._titles = QListWidget()
        self._pages = QStackedWidget()
        self._titles.setObjectName("sections")
        self._titles.ensurePolished()  # or its rows are laid out without the style sheet's padding
        self._titles.setAccessibleName(tr("Sections"))
        self._titles.setFixedWidth(self.fontMetrics().averageCharWidth() * 30)
        self._titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._titles.currentRowChanged.connect(self._pages.setCurrentIndex)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._titles)
        layout.addWidget(self._pages)
        for page in PAGES:
            self._pages.addWidget(self._page(page))
            self._titles.addItem(page.title)
        self._titles.setCurrentRow(0)
        self.setFocusProxy(self._titles)

    def go_to(self, key: str) -> None:
        editor = cast(QWidget, self.editors[key])
        number = next(number for number, page in enumerate(PAGES) if any(field.key == key for field in page.fields))
        self._titles.setCurrentRow(number)
        editor.setFocus()
        cast(QScrollArea, self._pages.currentWidget()).ensureWidgetVisible(editor)

    def add_below(self, key: str, part: QWidget) -> None:
        """At the end of the page that this setting is on."""
        grid = self._grids[key]
        grid.addWidget(part, grid.rowCount(), 0)

    def _page(self, page: Page) -> QScrollArea:
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(24, 18, 24, 16)
        layout.setSpacing(4)
        layout.addWidget(label(page.title, "title"))
        layout.addWidget(label(page.introduction, "muted"))
        layout.addSpacing(12)
        grid = QGridLayout()
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(16)
        layout.addLayout(grid)
        layout.addStretch(1)
        for index, field in enumerate(page.fields):
            line, column = divmod(index, page.columns)
            grid.addLayout(self._field(field), line, column)
            grid.setColumnStretch(column, 1)
            self._grids[field.key] = grid
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(content)
        return area

    def _field(self, field: Field) -> QVBoxLayout:
        self.editors[field.key] = field.editor()
        editor = cast(QWidget, self.editors[field.key])
        editor.setAccessibleName(field.name)
        editor.setAccessibleDescription(f"{field.unit}. {field.hint}".strip(". "))
        beside = [editor.companion] if isinstance(editor, HotkeyBox) else []
        layout = QVBoxLayout()
        layout.setSpacing(4)
        layout.addWidget(label(field.name, "strong"))
        layout.addLayout(row(editor, label(field.unit, wrap=False), None) if field.unit else row(editor, *beside))
        if field.hint:
            layout.addWidget(label(field.hint, "muted"))
        layout.addStretch()
        return layout
