"""Colours, icons and the style sheet."""

import sys
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontInfo, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from app.gui.common import mac_windows

RUNNING = "#ea580c"
PAUSED = "#2563eb"
_POINTS_LARGER = (1.5, 2, 3, 5, 7, 11)  # than the desktop's own font, for the style sheet's size_1 and up


@dataclass(frozen=True)
class Colours:
    """The colours that the style sheet and the painted widgets use. The defaults are the light theme."""

    page: str = "#f5f6f7"
    card: str = "#ffffff"
    selected: str = "#e3f1ef"
    line: str = "#e1e4e8"
    edge: str = "#c3c9d1"
    text: str = "#1b1f24"
    muted: str = "#59626e"
    faint: str = "#8a939e"
    accent: str = "#0f766e"
    on_accent: str = "#ffffff"
    good: str = "#15803d"
    warning: str = "#a15c07"
    warning_fill: str = "#fef7e0"
    danger: str = "#c62828"
    danger_fill: str = "#fdeeee"


_DARK = Colours(
    page="#16191d",
    card="#1f2328",
    selected="#1d3a39",
    line="#30363d",
    edge="#4a525c",
    text="#e8ebef",
    muted="#a3acb8",
    faint="#737d89",
    accent="#2dd4bf",
    on_accent="#06201d",
    good="#4ade80",
    warning="#fbbf24",
    warning_fill="#33290f",
    danger="#f87171",
    danger_fill="#391c1c",
)


def colours() -> Colours:
    return _DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else Colours()


@cache
def icon(name: str) -> QIcon:
    return QIcon(_icon_path(name))


def _icon_path(name: str) -> str:
    # In a style sheet a backslash is an escape.
    return Path(str(files("resources") / "icons" / f"{name}.svg")).as_posix()


def create_application(name: str) -> QApplication:
    # Whatever QT_QPA_PLATFORM says: a consent dialog that is not on the supervised screen would be no use.
    mac_windows.prepare()
    platform = {"darwin": "cocoa", "win32": "windows"}.get(sys.platform, "xcb")
    application = QApplication([name.lower(), "-platform", platform])
    application.setApplicationName(name)
    apply(application)
    application.styleHints().colorSchemeChanged.connect(lambda: apply(application))
    return application


def apply(application: QApplication) -> None:
    current = colours()
    palette = QPalette(QColor(current.card), QColor(current.page))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(current.muted))
    sheet = Template((files("resources") / "style.qss").read_text("utf-8"))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setWindowIcon(icon("idle"))
    points = QFontInfo(application.font()).pointSizeF()
    sizes = {f"size_{number}": f"{points + more:g}pt" for number, more in enumerate(_POINTS_LARGER, 1)}
    icons = {name: _icon_path(name) for name in ("chevron", "tick")}
    application.setStyleSheet(sheet.substitute(asdict(current) | sizes | icons))
