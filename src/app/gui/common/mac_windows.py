"""Makes the supervising windows behave on macOS as they do elsewhere. On any other system this does nothing."""

import contextlib
import os
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, qt_set_sequence_auto_mnemonic
from PySide6.QtWidgets import QWidget

from safety.view import own_windows


def is_mac() -> bool:
    return QGuiApplication.platformName() == "cocoa"


def prepare() -> None:
    """Sets what Qt needs on a Mac. It must be called before Qt starts."""
    if sys.platform == "darwin":
        # Otherwise raising the border would take the keyboard from the program that the agent types in.
        os.environ["QT_MAC_SET_RAISE_PROCESS"] = "0"
        for name in ("QT_SCALE_FACTOR", "QT_SCREEN_SCALE_FACTORS"):  # Qt's units must stay points
            os.environ.pop(name, None)
        qt_set_sequence_auto_mnemonic(True)  # Alt+A


def keep_in_sight(window: QWidget) -> None:
    """Keeps a window showing while another app is in front, when a tool window would otherwise vanish."""
    if is_mac():
        window.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        own_windows.keep_in_sight(int(window.winId()), over_menu_bar=window.windowType() == Qt.WindowType.Tool)


def activate() -> None:
    if is_mac():
        own_windows.activate()


def step_back() -> None:
    """Gives the keyboard to another app, since the agent can send no keys while Handrail has it."""
    if is_mac():
        own_windows.step_back()


def supervising() -> contextlib.AbstractContextManager[None]:
    return own_windows.supervising() if is_mac() else contextlib.nullcontext()
