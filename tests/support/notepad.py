"""A program for the agent to work in, which tells a test what reached it. Run as a script, it is that program."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.waiting import wait_for, wait_for_value


class Notepad:
    def __init__(self, screen, title="Notepad", left=60, top=80, scale=1, colour="#ffffff", env=None):
        self.title = title
        self.process = screen.start(
            *(sys.executable, "-m", "tests.support.notepad", title, str(left), str(top), colour),
            env={"QT_SCALE_FACTOR": str(scale)} | (env or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
        )
        self.window = screen.activate(title)
        if "WAYLAND_DISPLAY" in screen.env and screen.is_native(self.window):  # it cannot place itself
            screen.move(self.window, left, top)
        self._left, self._top, _, _ = screen.place_of(self.window)

    def ask(self, command="state"):
        self.process.stdin.write(command + "\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def __getitem__(self, name):
        return self.ask()[name]

    def at(self, part):
        x, y = self["places"][part]
        return self._left + x, self._top + y

    def shows(self, name, expected):
        wait_for_value(lambda: self[name], expected)

    def open_menu(self, human):
        human.click(*self.at("menu"))
        wait_for(lambda: self["menu_open"], "the menu")


def _main(title, left, top, colour):
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer
    from PySide6.QtGui import QFont, QKeySequence
    from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu, QPlainTextEdit, QPushButton, QWidget

    from app.gui.common import parent_pipe

    application = QApplication([title])
    application.setApplicationName(title)
    font = application.font()
    font.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)  # Qt shapes a whole paragraph again for each key
    application.setFont(font, "QPlainTextEdit")
    window = QWidget(windowTitle=title, styleSheet=f"background: {colour}")
    scale = 1 if application.platformName() == "wayland" else window.devicePixelRatioF()
    seen = {"clicks": [], "keys": [], "mouse": [], "wheel": [0, 0]}
    parts = {}

    def add(name, part, *place):
        part.setParent(window)
        part.setGeometry(*place)
        parts[name] = part
        if isinstance(part, QPushButton):
            part.clicked.connect(lambda: seen["clicks"].append(name))
        return part

    add("line", QLineEdit(), 10, 10, 380, 30)
    add("text", QPlainTextEdit(tabChangesFocus=True), 10, 50, 380, 120)
    add("button", QPushButton("Count"), 10, 180, 90, 30)
    menu = QMenu(window)
    menu.addAction("Item")
    add("menu", QPushButton("Menu"), 110, 180, 90, 30).setMenu(menu)
    late = add("late", QLabel(), 310, 180, 80, 30)
    slow = add("slow", QPushButton("Slow"), 210, 180, 90, 30)
    slow.clicked.connect(lambda: QTimer.singleShot(200, lambda: late.setStyleSheet("background: #0000ff")))
    slow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    side = round(16 / scale)
    for number in range(5):
        add(f"tiny{number}", QPushButton(accessibleName=f"Tiny {number}"), 11 + number * side, 221, side, side)
    add("canvas_start", QLabel(), 10, 260, 100, 60)
    add("canvas_end", QLabel(), 290, 260, 100, 60)
    password = add("password", QLineEdit(accessibleName="PIN", echoMode=QLineEdit.EchoMode.Password), 140, 260, 140, 26)
    send = add("send", QPushButton("Send"), 140, 292, 140, 28)
    page = add("page", QLabel(), 210, 220, 180, 30)
    add("next", QPushButton("Next"), 110, 220, 90, 30).clicked.connect(lambda: page.setText("■" * len(seen["clicks"])))

    class Spy(QObject):
        def eventFilter(self, _, event):
            kind = event.type()
            if kind == QEvent.Type.KeyPress and not event.isAutoRepeat():
                seen["keys"].append([QKeySequence(event.keyCombination()).toString(), -event.timestamp()])
            elif kind == QEvent.Type.KeyRelease and not event.isAutoRepeat():
                if down := next((key for key in reversed(seen["keys"][-10:]) if key[1] < 0), None):
                    down[1] += event.timestamp()
            elif kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
                under = window.childAt(event.position().toPoint())
                name = next((name for name, part in parts.items() if part is under), "")
                ctrl = "ctrl+" if event.modifiers() & Qt.KeyboardModifier.ControlModifier else ""
                verb = "down" if kind == QEvent.Type.MouseButtonPress else "up"
                seen["mouse"].append(f"{ctrl}{event.button().name.removesuffix('Button').lower()} {verb} {name}")
            elif kind == QEvent.Type.Wheel:
                seen["wheel"] = [
                    old + new // 120 for old, new in zip(seen["wheel"], event.angleDelta().toTuple(), strict=True)
                ]
            return False

    roaming = QTimer(timeout=lambda: window.move((window.x() + 37) % 900, 80))

    def answer():
        command = sys.stdin.readline().strip()
        if not command:
            return application.exit()
        match command.split(" ", 1):
            case ["clear"]:
                parts["text"].clear()
            case ["rename", name]:
                send.setText(json.loads(name))
            case ["fullscreen"]:
                window.showFullScreen()
            case ["roam"]:
                roaming.start(5)
        state = {
            "line": parts["line"].text(),
            "text": parts["text"].toPlainText(),
            "password": password.text(),
            "native_id": int(window.winId()),
            "menu_open": menu.isVisible(),
            "places": {
                name: [int((part.x() + part.width() / 2) * scale), int((part.y() + part.height() / 2) * scale)]
                for name, part in parts.items()
            },
        }
        return print(json.dumps(seen | state), flush=True)

    window.setGeometry(round(int(left) / scale), round(int(top) / scale), 400, 330)
    window.show()
    window.windowHandle().installEventFilter(Spy(window))
    parent_pipe.when_readable(window, answer)
    application.exec()


if __name__ == "__main__":
    _main(*sys.argv[1:])
