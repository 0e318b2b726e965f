"""Draws the app's icon in each system's format: `python installer/icons.py FOLDER`."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SOURCE = Path(__file__).resolve().parents[1] / "resources" / "icons" / "idle.svg"
_SIDE = 1024


def main(folder: Path) -> None:
    canvas = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    canvas.fill(Qt.GlobalColor.transparent)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    icon = Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(canvas.constBits()))
    folder.mkdir(parents=True, exist_ok=True)
    icon.save(folder / "handrail.ico")
    icon.save(folder / "handrail.icns")
    icon.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "handrail.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
