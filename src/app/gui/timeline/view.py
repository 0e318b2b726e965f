"""The timeline. One selection drives the slider, the strip, the list and the details."""

from collections.abc import Collection

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, row
from app.gui.timeline.details import RowDetails
from app.gui.timeline.lists import RowList, ScreenshotStrip
from app.gui.timeline.model import RowModel
from app.gui.timeline.slider import TimelineSlider
from app.history.log_rows import LogRows, Row
from safety.journal.records import Event

_PLAY_MS = 900


class Timeline(QWidget):
    """A session step by step. The compact form is for the status panel, and takes no focus by itself."""

    def __init__(self, *, is_compact: bool = False) -> None:
        super().__init__()
        self._log = LogRows()
        self._rows = RowModel(self)
        self._list = RowList(tr("Action log"), self._rows)
        self._slider = TimelineSlider(self._rows)
        self._strip = ScreenshotStrip(self._rows, QSize(80, 45) if is_compact else QSize(112, 63))
        self._strip.setSelectionModel(self._list.selectionModel())
        self._play = button(tr("&Play"))
        self._attention = QCheckBox()
        self._details = RowDetails(is_compact=is_compact)
        self._has_unshown_events = False
        self._mnemonic = "" if is_compact else "&"
        self._player = QTimer(self, interval=_PLAY_MS)
        self._player.timeout.connect(self._play_on)
        self._play.clicked.connect(self._toggle_playing)
        self._attention.toggled.connect(self._show_rows)
        self._slider.valueChanged.connect(self._select)
        self._list.selectionModel().currentChanged.connect(self._on_selected)
        for key, by in ((Qt.Key.Key_Left, -1), (Qt.Key.Key_Right, 1)):
            shortcut = QShortcut(QKeySequence(key), self, lambda by=by: self._select(self._position + by))
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.setAccessibleName(tr("Timeline"))
        self._lay_out(is_compact=is_compact)
        self._show_rows()

    def _lay_out(self, *, is_compact: bool) -> None:
        self._play.setFixedWidth(self.fontMetrics().horizontalAdvance("Pause") + 40)
        controls = row(self._play, self._slider, self._attention)
        body = QVBoxLayout() if is_compact else QHBoxLayout()
        layout = QVBoxLayout(self)
        controls.setStretch(1, 1)
        body.setSpacing(6 if is_compact else 12)
        body.addWidget(self._list, 1)
        body.addWidget(self._details, 0 if is_compact else 2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4 if is_compact else 8)
        layout.addLayout(controls)
        layout.addWidget(self._strip)
        layout.addLayout(body, 1)
        if is_compact:
            self._play.hide()  # beside the session's own Pause, it would mislead
            for part in self.findChildren(QWidget):
                part.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def join_tab_order(self) -> None:
        """Lets the Tab key reach the compact form, in a window that takes keys."""
        for part in (self._attention, self._list):
            part.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def selected(self) -> Row | None:
        return self._rows.rows[self._position] if 0 <= self._position < len(self._rows.rows) else None

    def add_event(self, event: Event) -> None:
        """Adds a live event. The selection follows the newest row, unless the person has chosen an earlier one."""
        self._log.add(event)
        self._has_unshown_events = True
        if self.isVisible():  # folded away, it must not cost a long session more with each step
            self._catch_up()

    def _catch_up(self) -> None:
        follows = self._position == len(self._rows.rows) - 1
        self._has_unshown_events = False
        self._show_rows()
        if follows:
            self._select(len(self._rows.rows) - 1)

    def show_log(self, log: LogRows, expired: Collection[str], *, is_live: bool) -> None:
        self._set_playing(False)
        self._log = log
        self._details.expired = expired
        self._rows.is_live = is_live
        self._attention.setChecked(False)
        self._show_rows()
        self._select(next((place for place, one in enumerate(self._rows.rows) if one.step), 0))

    def show_step(self, step: int) -> None:
        if not any(one.step == step for one in self._rows.rows):
            self._attention.setChecked(False)
        self._select(next((place for place, one in enumerate(self._rows.rows) if one.step == step), 0))
        for view in (self._list, self._strip):
            view.scrollTo(view.currentIndex(), view.ScrollHint.PositionAtCenter)

    def focusInEvent(self, event: object) -> None:
        self._list.setFocus()  # as a focus proxy, it would take the controls before it out of the Tab order

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            event.ignore()
        elif not event.isAutoRepeat():
            self._toggle_playing()

    def showEvent(self, event: object) -> None:
        if self._has_unshown_events:
            self._catch_up()
        self._on_selected()

    def hideEvent(self, event: object) -> None:
        self._set_playing(False)

    @property
    def _position(self) -> int:
        return self._list.currentIndex().row()

    def _show_rows(self) -> None:
        selected = self.selected
        ending = [self._log.ending] if self._log.ending else []
        everything = [one for one in self._log.rows if not one.is_folded] + ending
        marked = [one for one in everything if self._rows.marks(one)]
        rows = marked if self._attention.isChecked() else everything
        self._attention.setText(
            tr("Only what needed {mnemonic}attention ({marked})").format(mnemonic=self._mnemonic, marked=len(marked))
        )
        self._list.when_empty = tr("Nothing needed attention.") if everything else tr("Nothing has happened.")
        self._rows.show(rows)
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(max(len(rows) - 1, 0))
        if selected is not self.selected or not selected:
            # The nearest row that is left, from the one that was selected onwards.
            onwards = everything[everything.index(selected) :] if selected in everything else []
            left = set(rows)
            self._select(next((rows.index(one) for one in onwards if one in left), len(rows) - 1))
        self._details.show_row(self.selected, is_live=self._rows.is_live)
        for view in (self._list.viewport(), self._strip.viewport(), self._slider):
            view.update()

    def _select(self, place: int) -> None:
        self._list.setCurrentIndex(self._rows.index(min(max(place, 0), len(self._rows.rows) - 1)))

    def _on_selected(self) -> None:
        with QSignalBlocker(self._slider):
            self._slider.setValue(self._position)
        if self.isVisible():
            self._list.scrollTo(self._list.currentIndex())
            self._strip.scrollTo(self._list.currentIndex())
        self._details.show_row(self.selected, is_live=self._rows.is_live)

    def _toggle_playing(self) -> None:
        if not self._player.isActive() and self._position == len(self._rows.rows) - 1:
            self._select(0)
        self._set_playing(not self._player.isActive())

    def _play_on(self) -> None:
        self._select(self._position + 1)
        if self._position == len(self._rows.rows) - 1:
            self._set_playing(False)

    def _set_playing(self, is_playing: bool) -> None:
        if is_playing:
            self._player.start()
        else:
            self._player.stop()
        self._play.setText(tr("&Pause") if is_playing else tr("&Play"))
