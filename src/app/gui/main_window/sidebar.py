"""The main window's side: its places, the recent sessions, and the ways to set Handrail up."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label
from app.gui.main_window.session_list import SessionList


class Sidebar(QFrame):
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
        self.connect_agent = self._entry(tr("Connect an &agent…"), "connect")
        self.key = self._entry(tr("API &key…"), "key")
        self.self_test = self._entry(tr("Self-test…"), "self_test")
        self.settings = self._entry(tr("Se&ttings…"), "settings")
        self.welcome = self._entry(tr("Getting started"), "guide")
        self._places = (self.new, self.history, self.welcome)
        for place in self._places:
            place.setCheckable(True)

    def mark(self, current: QPushButton | None) -> None:
        for place in self._places:
            place.setChecked(place is current)

    def _entry(self, words: str, icon: str) -> QPushButton:
        entry = button(words, "place")
        entry.setIcon(theme.icon(icon))
        entry.setIconSize(QSize(22, 16))
        self._layout.addWidget(entry)
        return entry
