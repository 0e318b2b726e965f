"""The stop keys, typed or recorded."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPushButton

from app.gui.common.translation import tr
from app.gui.settings_window.editors import TextBox
from safety.actions.keys import parse_chord

# On a Mac, Qt calls Command Control, and Control Meta.
_IS_MAC = sys.platform == "darwin"
_MODIFIERS = {
    Qt.KeyboardModifier.ControlModifier: "super" if _IS_MAC else "ctrl",
    Qt.KeyboardModifier.AltModifier: "alt",
    Qt.KeyboardModifier.ShiftModifier: "shift",
    Qt.KeyboardModifier.MetaModifier: "ctrl" if _IS_MAC else "super",
}
_ONLY_MODIFY = (
    Qt.Key.Key_Control,
    Qt.Key.Key_Alt,
    Qt.Key.Key_Shift,
    Qt.Key.Key_Meta,
    Qt.Key.Key_Super_L,
    Qt.Key.Key_Super_R,
)


class HotkeyBox(TextBox):
    """The editor for the hotkey. Its `companion` is the button that records one."""

    def __init__(self) -> None:
        super().__init__()
        self.companion = _Recorder(self)


class _Recorder(QPushButton):
    def __init__(self, box: TextBox) -> None:
        super().__init__(autoDefault=False)
        self._box = box
        self.setCheckable(True)
        self.toggled.connect(self._show_state)
        self._show_state()

    def event(self, event: QEvent) -> bool:
        if self.isChecked() and isinstance(event, QKeyEvent):
            event.accept()  # also ahead of the window's own shortcuts
            if event.type() == QEvent.Type.KeyPress and event.key() not in _ONLY_MODIFY:
                self._take(event)
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setChecked(False)
        super().focusOutEvent(event)

    def _take(self, event: QKeyEvent) -> None:
        held = [name for modifier, name in _MODIFIERS.items() if event.modifiers() & modifier]
        if held or event.key() != Qt.Key.Key_Escape:
            try:
                chord = parse_chord("+".join([*held, QKeySequence(event.key()).toString().replace("PgDown", "PgDn")]))
            except ValueError:
                chord = ("?",)
            # A sign or the keypad's digit is another key under another layout or modifier.
            if not chord[-1][0].isalnum() or (
                event.modifiers() & Qt.KeyboardModifier.KeypadModifier and len(chord[-1]) == 1
            ):
                self.setText(tr("Try another key"))
                return
            self._box.setText("+".join(chord).lower())
        self.setChecked(False)

    def _show_state(self) -> None:
        self.setText(tr("Press the keys, or Esc") if self.isChecked() else tr("Re&cord"))
        if self.isChecked():
            self.setFocus()
