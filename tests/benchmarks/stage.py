"""A program whose Next button brings a page in a chosen way. Run as a script, it is that program."""

import json
import subprocess
import sys
from pathlib import Path

_LEFT = 40
_TOP = 100
_BACKDROP_LEFT = 520
_PAGE = (10, 10, 440, 160)
_PLACES = {"next": (10, 330, 240, 34), "text": (10, 220, 440, 100), "aside": (330, 330, 120, 34)}


def colour_of(page):
    return 120 + page * 50 % 130, 120 + page * 85 % 130, 120 + page * 20 % 130


class Stage:
    def __init__(self, screen):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
        self._process = screen.start(sys.executable, "-m", "tests.benchmarks.stage", **pipes)
        self._screen = screen
        self.window = screen.activate("Stage")
        self._left, self._top, _, _ = screen.place_of(self.window)

    def ask(self, **manner):
        """Sets how pages come from now on and clears the text, if anything is given. Returns the page and the text."""
        print(json.dumps(manner), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def at(self, name):
        left, top, width, height = _PLACES[name]
        return self._left + left + width // 2, self._top + top + height // 2

    def shows_whole(self, page, image):
        """A fade shows in its middle, and a slide at its far edge, where JPEG blurs the colour."""
        scale = image.width / self._screen.size[0]
        (left, top, width, height) = _PAGE

        def is_near(across, tolerance):
            found = image.getpixel(((self._left + left + across) * scale, (self._top + top + height - 50) * scale))
            return all(abs(one - other) <= tolerance for one, other in zip(found, colour_of(page), strict=True))

        return is_near(width // 2, 3) and is_near(width - 6 / scale, 14)


def _main():
    from PySide6.QtCore import QEasingCurve, Qt, QTimer, QVariantAnimation
    from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QPushButton, QWidget

    from app.gui.common import parent_pipe

    application = QApplication(["Stage"])
    window = QWidget(windowTitle="Stage")
    old, new = (QLabel(window, alignment=Qt.AlignmentFlag.AlignTop) for _ in range(2))
    parts = {"next": QPushButton("Next", window), "text": QPlainTextEdit(window), "aside": QLabel(window)}
    for name, part in parts.items():
        part.setGeometry(*_PLACES[name])
    for page in (old, new):
        page.setGeometry(*_PAGE)
    parts["next"].setFocusPolicy(Qt.FocusPolicy.NoFocus)
    state = {"page": 0, "frame": 0, "manner": {}}
    animation = QVariantAnimation(startValue=0.0, endValue=1.0)

    def paint(label, colour):
        label.setStyleSheet(f"background: rgb{tuple(map(round, colour))}; font-size: 28px")

    def advance(share):
        if "slide_ms" in state["manner"]:
            new.resize(round(_PAGE[2] * share), _PAGE[3])
        blend = share if "fade_ms" in state["manner"] else 1
        pairs = zip(colour_of(state["page"] - 1), colour_of(state["page"]), strict=True)
        paint(new, [before + (after - before) * blend for before, after in pairs])
        if share == 1:
            new.setText(f"Page {state['page']}")

    def bring():
        manner = state["manner"]
        if manner.get("fills_screen"):
            backdrop.setPixmap(faces[state["page"] % 2])
        paint(old, colour_of(state["page"] - 1))
        old.setText(new.text())
        if duration := manner.get("fade_ms") or manner.get("slide_ms"):
            animation.setEasingCurve(QEasingCurve.Type[manner["easing"]])
            animation.setDuration(duration)
            advance(0)
            animation.start()
        else:
            advance(1)

    def clicked():
        state["page"] += 1
        if state["manner"].get("stirs_aside"):
            paint(parts["aside"], colour_of(state["page"]))
        QTimer.singleShot(state["manner"].get("delay_ms", 0), window, bring)

    def next_frame():
        state["frame"] += 1
        paint(parts["aside"], colour_of(state["frame"]))

    def answer():
        if not (line := sys.stdin.readline()):
            return application.exit()
        if manner := json.loads(line):
            state["manner"] = manner
            parts["text"].clear()
            backdrop.setVisible(bool(manner.get("fills_screen")))
            backdrop.lower()
            video.start(33) if manner.get("video") else video.stop()
            application.setCursorFlashTime(200 if manner.get("caret") else 0)
        return print(json.dumps({"page": state["page"], "text": parts["text"].toPlainText()}), flush=True)

    wallpaper = application.primaryScreen().grabWindow(0)
    faces = [wallpaper.copy(_BACKDROP_LEFT, top, wallpaper.width(), wallpaper.height() - 10) for top in (0, 10)]
    backdrop = QLabel(None, Qt.WindowType.X11BypassWindowManagerHint)
    backdrop.setGeometry(_BACKDROP_LEFT, 0, *faces[0].size().toTuple())
    video = QTimer(timeout=next_frame)
    animation.valueChanged.connect(advance)
    parts["next"].clicked.connect(clicked)
    window.setGeometry(_LEFT, _TOP, 460, 380)
    window.show()
    parent_pipe.when_readable(window, answer)
    application.exec()


if __name__ == "__main__":
    _main()
