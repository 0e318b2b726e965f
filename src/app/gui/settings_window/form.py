"""The form of the settings window, built from the settings' declarations."""

from collections.abc import Callable
from typing import cast, get_origin

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QListWidget, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from agent.providers.services import SERVICES
from app.config.setting_info import Group
from app.config.settings import GROUPS, INFO, Settings, bound, keys_in
from app.gui.common.translation import tr
from app.gui.common.widgets import label, row
from app.gui.settings_window.editors import (
    Choices,
    Editor,
    ListBox,
    ModelBox,
    NumberBox,
    ProviderBox,
    Switch,
    TextBox,
    Ticks,
)
from app.gui.settings_window.gateway import AddressTable, HeaderTable
from app.gui.settings_window.hotkey import HotkeyBox
from app.gui.settings_window.prices import PriceTable
from app.gui.settings_window.undo_page import FolderList

_OWN_EDITORS: dict[str, Callable[[], Editor]] = {
    "provider": ProviderBox,
    "model": ModelBox,
    "base_url": AddressTable,
    "headers": HeaderTable,
    "prices": PriceTable,
    "hotkey": HotkeyBox,
    "protected_folders": lambda: FolderList("protected_folders", tr("Protect a folder")),
    "shared_folders": lambda: FolderList("shared_folders", tr("Share a folder")),
}


class SettingsForm(QWidget):
    """A page for each group of settings, and the list to choose a page by."""

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._fields: dict[str, QWidget] = {}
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
        for group in GROUPS:
            self._pages.addWidget(self._page(group))
            self._titles.addItem(tr(group.title))
        self._titles.setCurrentRow(0)
        self.setFocusProxy(self._titles)
        cast(ProviderBox, self.editors["provider"]).currentIndexChanged.connect(self.show_fields_in_use)

    def show_fields_in_use(self) -> None:
        """Hides the fields of providers that are not chosen. One that the person has filled in stays in sight."""
        provider = self.editors["provider"].value()
        has_own_server = self.editors["local_url"].value() != SERVICES["local"].url
        self._fields["local_url"].setVisible(provider == "local" or has_own_server)
        cast(AddressTable, self.editors["base_url"]).show_provider(provider)

    def go_to(self, key: str) -> None:
        editor = cast(QWidget, self.editors[key])
        self.show_fields_in_use()
        self._titles.setCurrentRow(GROUPS.index(INFO[key].group))
        editor.setFocus()
        cast(QScrollArea, self._pages.currentWidget()).ensureWidgetVisible(editor)

    def add_below(self, key: str, part: QWidget) -> None:
        """Adds a widget at the end of the page that this setting is on."""
        grid = self._grids[key]
        grid.addWidget(part, grid.rowCount(), 0)

    def _page(self, group: Group) -> QScrollArea:
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(24, 18, 24, 16)
        layout.setSpacing(4)
        layout.addWidget(label(tr(group.title), "title"))
        layout.addWidget(label(tr(group.introduction), "muted"))
        layout.addSpacing(12)
        grid = QGridLayout()
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(16)
        layout.addLayout(grid)
        layout.addStretch(1)
        for index, key in enumerate(keys_in(group)):
            line, column = divmod(index, group.columns)
            self._fields[key] = self._field(key)
            grid.addWidget(self._fields[key], line, column)
            grid.setColumnStretch(column, 1)
            self._grids[key] = grid
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(content)
        return area

    def _field(self, key: str) -> QWidget:
        info = INFO[key]
        hint = tr(info.hint).format(least=bound(key, "ge"), most=bound(key, "le"))
        unit = tr(info.unit)
        self.editors[key] = _editor_for(key)
        editor = cast(QWidget, self.editors[key])
        editor.setAccessibleName(label_of(key))
        editor.setAccessibleDescription(f"{unit}. {hint}".strip(". "))
        beside = [editor.companion] if isinstance(editor, HotkeyBox | FolderList) else []
        field = QWidget()
        layout = QVBoxLayout(field)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(label(label_of(key), "strong"))
        layout.addLayout(row(editor, label(unit, wrap=False), None) if info.unit else row(editor, *beside))
        if info.hint:
            layout.addWidget(label(hint, "muted"))
        layout.addStretch()
        return field


def label_of(key: str) -> str:
    return tr(INFO[key].label)


def _editor_for(key: str) -> Editor:
    """Chosen by the setting's type, unless the setting has an editor of its own."""
    info = INFO[key]
    kind = Settings.model_fields[key].annotation
    if key in _OWN_EDITORS:
        return _OWN_EDITORS[key]()
    if info.choices:
        editor_class = Ticks if get_origin(kind) is list else Choices
        return editor_class({choice: tr(text) for choice, text in info.choices.items()})
    if kind is bool:
        return Switch(tr(info.checkbox))
    if kind in (int, float):
        return NumberBox()
    if get_origin(kind) is list:
        return ListBox(tr(info.when_empty), info.lines)
    return TextBox()
