"""The small bar with the state, the last actions, Pause and Stop. It unfolds into the live log."""

from PySide6.QtCore import QDeadlineTimer, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout

from app import screens, theme, wording
from app.overlay.allowances import Allowances
from app.overlay.border import OVERLAY
from app.overlay.status_words import detail, headline, waits_for_resume
from app.timeline.view import Timeline
from app.widgets import OneLine, button, label, row
from safety import text
from safety.geometry import Point, Rect
from safety.host import Status
from safety.journal.records import Event
from safety.keys import spell
from safety.session import PauseCause, State
from safety.terms import Terms

_WIDTH_CHARACTERS = 76
_LOG_HEIGHT_PX = 380
_MARGIN_PX = 20
_CLEARANCE_PX = 12
_SAME_CLICK_MS = 400
_STARTING = Status(State.PAUSED, pause_cause=PauseCause.STARTING)


class StatusBar(QFrame):
    stop_pressed = Signal()
    pause_pressed = Signal()
    resume_pressed = Signal()
    revoke_pressed = Signal(str)

    def __init__(self, terms: Terms) -> None:
        super().__init__(None, OVERLAY)
        self.setObjectName("bar")
        self.setWindowTitle("Handrail status")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._icon, self._headline, self._totals = QLabel(), OneLine("strong"), OneLine("muted")
        self._detail, self._recent = OneLine(), (OneLine("muted"), OneLine("muted"))
        self._fold, self._pause, self._stop = button("Show log"), button("Pause"), button("Stop", "stop")
        self._log, self._allowances = Timeline(is_compact=True), Allowances()
        self._allowances.revoke_pressed.connect(self.revoke_pressed)
        self._status = _STARTING
        self._grip: QPoint | None = None
        self._same_click = QDeadlineTimer(0)
        self._lay_out(terms)
        self._fold.clicked.connect(lambda: self._set_unfolded(self._log.isHidden()))
        self._pause.pressed.connect(self._on_pause_pressed)
        self._stop.pressed.connect(self.stop_pressed)
        self.show_status(_STARTING)
        monitor = screens.put_on(self, terms.monitor.rect)
        free = monitor.intersected(self.screen().availableGeometry())
        self._room = (monitor if free.isEmpty() else free).adjusted(_MARGIN_PX, _MARGIN_PX, -_MARGIN_PX, -_MARGIN_PX)
        self.setFixedWidth(min(self.fontMetrics().averageCharWidth() * _WIDTH_CHARACTERS, self._room.width()))
        self._set_unfolded(False)
        self.move(self._places()[0].topLeft())

    def _lay_out(self, terms: Terms) -> None:
        self._log.setFixedHeight(_LOG_HEIGHT_PX)
        for control in (self._fold, self._pause, self._stop):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Fixed, so that no button shifts under the pointer when a word changes.
        self._fold.setFixedWidth(self._fold.sizeHint().width())
        self._pause.setFixedWidth(self._fold.sizeHint().width())
        top = row(self._icon, self._headline, self._fold, self._pause, self._stop)
        top.setStretch(1, 1)
        bottom = row(self._totals, label(f"Stop: {spell(terms.hotkey)} or a red corner", "muted", wrap=False))
        bottom.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 10, 12, 10)
        layout.setSpacing(4)
        layout.addWidget(self._log)
        layout.addWidget(self._allowances)
        layout.addLayout(top)
        for line in (self._detail, *self._recent):
            layout.addWidget(line)
        layout.addLayout(bottom)

    def show_status(self, status: Status) -> None:
        self._status = status = _STARTING if status.state is State.AWAITING_CONSENT else status
        self._icon.setPixmap(theme.icon(status.state).pixmap(22, 22))
        self._headline.setText(headline(status))
        self._detail.setText(text.one_line(detail(status)))
        self._totals.setText(wording.totals(status.steps, status.seconds, status.cost_usd))
        self._pause.setText("Resume" if waits_for_resume(status) else "Pause")
        if self._allowances.show_all(status.allowances):
            self._fit_height()
        self.raise_()

    def add_event(self, event: Event) -> None:
        self._log.add_event(event)
        if event.kind == "outcome":
            mark = "✓" if event.data["status"] == "done" else "✕"
            self._recent[1].setText(self._recent[0].text())
            self._recent[0].setText(f"{mark} {text.one_line(event.data['sentence'])}")

    def unfold(self) -> None:
        self._set_unfolded(True)

    def move_off(self, areas: list[Rect]) -> bool:
        return self.keep_clear_of(*(screens.to_qt(area, self.screen()) for area in areas))

    def keep_clear_of(self, *needed: QRect) -> bool:
        def is_free(place: QRect) -> bool:
            place = place.adjusted(-_CLEARANCE_PX, -_CLEARANCE_PX, _CLEARANCE_PX, _CLEARANCE_PX)
            return not any(place.intersects(area) for area in needed)

        place = None if is_free(self.geometry()) else next(filter(is_free, self._places()), None)
        if place:
            self.move(place.topLeft())
        return place is not None

    def pressed_at(self, point: Point) -> None:
        """For a click that another program's open menu may have swallowed. It can only make things stricter."""
        place = screens.to_qt(Rect(*point, 1, 1), self.screen()).topLeft()
        pressed = self.childAt(self.mapFromGlobal(place)) if self.isVisible() else None
        if pressed is self._stop:
            self.stop_pressed.emit()
        elif pressed is self._pause and not waits_for_resume(self._status):
            self._on_pause_pressed()
        elif pressed:
            self._allowances.press(pressed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._move_within_room(event.globalPosition().toPoint() - self._grip)

    def _on_pause_pressed(self) -> None:
        # One click can be heard of twice, from Qt and from the interlock.
        if self._same_click.hasExpired():
            self._same_click.setRemainingTime(_SAME_CLICK_MS)
            (self.resume_pressed if waits_for_resume(self._status) else self.pause_pressed).emit()

    def _places(self) -> list[QRect]:
        lefts = (self._room.right() - self.width() + 1, self._room.left())
        tops = (self._room.bottom() - self.height() + 1, self._room.top())
        return [QRect(QPoint(left, top), self.size()) for left in lefts for top in tops]

    def _set_unfolded(self, unfolded: bool) -> None:
        self._log.setVisible(unfolded)
        self._fold.setText("Hide log" if unfolded else "Show log")
        self._fit_height()

    def _fit_height(self) -> None:
        bottom = self.geometry().bottom()
        self.setFixedHeight(self.sizeHint().height())
        self._move_within_room(QPoint(self.x(), bottom - self.height() + 1))

    def _move_within_room(self, corner: QPoint) -> None:
        furthest = self._places()[0]
        self.move(
            max(self._room.left(), min(corner.x(), furthest.x())), max(self._room.top(), min(corner.y(), furthest.y()))
        )
