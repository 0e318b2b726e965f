"""Finding things in a window by what a person sees of them."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QListView, QPlainTextEdit, QWidget

DISGUISE = '<b>Cancel</b> "$(id)"\n\u202eredro'


def words(window):
    """All that it shows as text. No label may take its text for markup."""
    labels = [label for label in window.findChildren(QLabel) if label.isVisible() and label.text()]
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    boxes = [box.toPlainText() for box in window.findChildren(QPlainTextEdit) if box.isVisible()]
    models = [view.model() for view in window.findChildren(QListView) if view.isVisible()]
    rows = [model.index(number, 0).data() for model in models for number in range(model.rowCount())]
    return "\n".join([label.text() for label in labels] + boxes + rows)


def button(window, text):
    buttons = window.findChildren(QAbstractButton)
    (found,) = [one for one in buttons if one.isVisible() and one.text().replace("&", "") == text]
    return found


def click(window, text):
    QTest.mouseClick(button(window, text), Qt.MouseButton.LeftButton)


def named(window, name):
    (found,) = [part for part in window.findChildren(QWidget) if part.accessibleName() == name and part.isVisible()]
    return found


def retype(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)


def tab_stops(window):
    """What the Tab key reaches, once round from where the focus is."""
    stops = []
    while window.focusWidget() not in stops:
        stops.append(window.focusWidget())
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    return stops
