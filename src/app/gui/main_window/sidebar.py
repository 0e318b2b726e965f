"""The main window's sidebar."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label
from app.gui.main_window.session_list import SessionList


class Sidebar(QFrame):
    """A button for each page, the recent sessions, and the ways to set Handrail up."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 38)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(12, 16, 12, 12)
        self._layout.setSpacing(2)
        self.new = self._entry(tr("&New session"), "new")
        self.history = self._entry(tr("&History"), "history")
        self.sessions = SessionList()
        self._layout.addSpacing(14)
        self._layout.addWidget(label(tr("Recent"), "group"))
        self._layout.addWidget(self.sessions)
        self.connect_agent = self._entry(tr("Connect an agent…"), "connect")
        self.key = self._entry(tr("API &key…"), "key")
        self.self_test = self._entry(tr("Self-test…"), "self_test")
        self.settings = self._entry(tr("Se&ttings…"), "settings")
        self.welcome = self._entry(tr("Getting started"), "guide")
        self._page_buttons = (self.new, self.history, self.welcome)
        for page_button in self._page_buttons:
            page_button.setCheckable(True)

    def mark(self, current: QPushButton | None) -> None:
        for page_button in self._page_buttons:
            page_button.setChecked(page_button is current)

    def _entry(self, text: str, icon: str) -> QPushButton:
        entry = button(text, "place")
        entry.setIcon(theme.icon(icon))
        entry.setIconSize(QSize(22, 16))
        self._layout.addWidget(entry)
        return entry
