"""One changed file: a diff of its text, or its image before and after."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QVBoxLayout, QWidget

from app.errors import describe_journal_error
from app.gui.common import theme
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, pixmap, row
from app.gui.timeline import drawing
from app.history.file_diff import Diff, diff_of
from app.history.user_journal import open_file_history
from safety.changes.file_state import FileState
from safety.changes.history import FileHistory
from safety.changes.listing import Change

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_MOST_PIXELS = 50_000_000
_SHOWN_SIZE = (1200, 900)


@dataclass(frozen=True)
class _Version:
    """One side of a change to an image. Without an image, the note says why."""

    note: str
    image: Image.Image | None = None
    is_image: bool = False


class _ImagePane(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self._pixmap = QPixmap()
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.hide()

    def show_version(self, version: _Version) -> None:
        self._pixmap = pixmap(version.image) if version.image else QPixmap()
        self.setAccessibleDescription(version.note)
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        note = self.accessibleDescription()
        area = self.rect().adjusted(0, self.fontMetrics().height() + 4, 0, 0)
        with QPainter(self) as painter:
            caption = self._title if self._pixmap.isNull() else f"{self._title}: {note}"
            drawing.line(painter, self.rect(), caption, colours.muted)
            painter.fillRect(area, QColor(colours.line))
            if self._pixmap.isNull():
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, note)
                return
            place = QRect()
            size = self._pixmap.size()
            place.setSize(size.scaled(area.size().boundedTo(size), Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(area.center())
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawPixmap(place, self._pixmap.scaled(place.size() * self.devicePixelRatioF(), mode=smooth))


class _DiffHighlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colours = theme.colours()
        if colour := {"+": colours.good, "-": colours.danger, " ": None}.get(text[:1], colours.muted):
            self.setFormat(0, self.currentBlock().length(), QColor(colour))


class FilePreview(QWidget):
    """Compares a change's two versions in the background, and shows the result."""

    def __init__(self) -> None:
        super().__init__()
        self._task = BackgroundTask(self, lambda error: self._show(Diff(note=describe_journal_error(error))))
        self._note = Notice("muted")
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._text.setAccessibleName(tr("What changed in the file"))
        self._text.setObjectName("code")
        self._highlighter = _DiffHighlighter(self._text.document())
        self._images = (_ImagePane(tr("Before")), _ImagePane(tr("After")))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._note)
        layout.addWidget(self._text, 1)
        layout.addLayout(row(*self._images))

    def show_change(self, change: Change | None) -> None:
        self._show(Diff())
        if change:
            self._task.start(lambda: _compare(change), self._show)
        else:
            self._task.drop()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self._highlighter.rehighlight()
        return super().event(event)

    def _show(self, found: Diff | list[_Version]) -> None:
        diff = found if isinstance(found, Diff) else Diff()
        self._note.set_text(diff.note if diff.lines else "")
        self._text.setPlainText("\n".join(diff.lines) or diff.note)
        self._text.setVisible(isinstance(found, Diff))
        for number, pane in enumerate(self._images):
            if isinstance(found, Diff):
                pane.hide()
            else:
                pane.show_version(found[number])


def _compare(change: Change) -> Diff | list[_Version]:
    with open_file_history() as history:
        versions = [_version(state, history) for state in (change.before, change.after)]
        return versions if any(version.is_image for version in versions) else diff_of(change, history)


def _version(state: FileState | None, history: FileHistory) -> _Version:
    if state is None:
        return _Version(tr("There was no such file."))
    copy = history.copy_of(state)
    return _read_image(copy) if copy else _Version(tr("Handrail has no copy of this version."))


def _read_image(path: Path) -> _Version:
    too_large = _Version(tr("This image is too large to show."), is_image=True)
    try:
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > _MOST_PIXELS:  # only its header has been read so far
                return too_large
            note = tr("{width} × {height} pixels").format(width=image.width, height=image.height)
            image.thumbnail(_SHOWN_SIZE)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        return too_large
    except (OSError, ValueError, SyntaxError):  # Pillow's errors for a file that it cannot decode
        return _Version(tr("This version is not an image that Handrail can show."))
    shown = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    return _Version(note, shown.convert("RGB"), is_image=True)
