"""The status bar's two lines for what has just happened, which the progress of a long copy takes over."""

from pathlib import PurePath

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import ElidedLabel, button, row
from app.history import file_words
from safety.journal import events
from safety.journal.records import Event
from safety.session.file_protection import FileStatus
from safety.text import one_line

_QUICK_COPY_MS = 500  # one that is over by then is not shown
_PROGRESS_STEPS = 1000
_NAMED_GAPS = 3
_GAPS_ARE_NEWS_MS = 6000


class _CopyRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._words = ElidedLabel("muted")
        self._progress = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self._progress.setAccessibleName(tr("Copied so far"))
        self.skip = button(tr("Skip"))
        self.skip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.skip.setAccessibleDescription(tr("Changes to files that have no copy yet cannot be undone then."))
        self.skip.clicked.connect(self._show_skipping)
        left = QVBoxLayout()
        left.setSpacing(2)
        left.addWidget(self._words)
        left.addWidget(self._progress)
        layout = row(self.skip)
        layout.insertLayout(0, left, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_progress(self, done: int, total: int) -> None:
        if not self.skip.isEnabled():
            return
        sizes = tr("Copying your folders for undo: {done} of {total}").format(
            done=file_words.size(done), total=file_words.size(total)
        )
        self._words.setText(sizes if total else tr("Looking through your folders, to copy them for undo…"))
        self._progress.setValue(min(done, total) * _PROGRESS_STEPS // max(total, 1))

    def _show_skipping(self) -> None:
        """Saving what has been copied can take seconds, in which the press would seem lost."""
        self.skip.setEnabled(False)
        self._words.setText(tr("Skipping the rest, and saving what has been copied…"))


class RecentActivity(QStackedWidget):
    """The last two actions. The older one gives way to the files, once there is something to say of them."""

    skip_pressed = Signal()
    news_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._latest = ElidedLabel("muted")
        self._second = ElidedLabel("muted")
        self._action_before = ""
        self._files = FileStatus()
        self._coverage: events.FilesProtected | None = None
        self._lines = QWidget()
        self._copy = _CopyRow()
        self._copy.skip.clicked.connect(self.skip_pressed)
        self._delay = QTimer(self, singleShot=True, interval=_QUICK_COPY_MS)
        self._delay.timeout.connect(lambda: self.setCurrentWidget(self._copy))
        self._gaps_are_news = QTimer(self, singleShot=True, interval=_GAPS_ARE_NEWS_MS)
        self._gaps_are_news.timeout.connect(self.news_changed)
        self._delay.timeout.connect(self.news_changed)
        layout = QVBoxLayout(self._lines)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self._latest)
        layout.addWidget(self._second)
        self.addWidget(self._lines)
        self.addWidget(self._copy)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def has_news(self) -> bool:
        """Whether it should be seen unasked: during a long copy, and just after one that left files out."""
        return self.currentWidget() is self._copy or self._gaps_are_news.isActive()

    def show_files(self, files: FileStatus) -> None:
        if files.copying is None:
            self._delay.stop()
            self.setCurrentWidget(self._lines)
        else:
            self._copy.show_progress(*files.copying)
            if self._files.copying is None:
                self._delay.start()
        self._files = files
        self._show_second_line()

    def add_event(self, event: Event) -> None:
        match event.body:
            case events.Outcome() as outcome:
                mark = "✓" if outcome.status == "done" else "✕"
                self._action_before = self._latest.text()
                self._latest.setText(f"{mark} {one_line(outcome.sentence)}")
            case events.FilesProtected() as coverage:
                self._coverage = coverage
                if coverage.gap_counts:
                    self._gaps_are_news.start()
                    self.news_changed.emit()
            case _:
                return
        self._show_second_line()

    def _show_second_line(self) -> None:
        self._second.setText(one_line(_files_line(self._files, self._coverage)) or self._action_before)


def _files_line(files: FileStatus, coverage: events.FilesProtected | None) -> str:
    """The names come last, since a long line is cut at its end."""
    gaps = coverage.gap_counts if coverage else {}
    if files.changed:
        changed = tr("{files} changed").format(files=file_words.count(files.changed))
        not_covered = [tr("{number:,} not covered by undo").format(number=sum(gaps.values()))] if gaps else []
        latest = tr("latest: {name}").format(name=PurePath(files.latest).name)
        return "  ·  ".join([changed, *not_covered, latest])
    if not (coverage and gaps):
        return ""
    names = [PurePath(path).name for path, _ in coverage.gaps[:_NAMED_GAPS]]
    more = ["…"] if sum(gaps.values()) > len(names) else []
    return tr("Not covered by undo: {reasons} ({names})").format(
        reasons=file_words.gaps_in_brief(gaps), names=", ".join(names + more)
    )
