"""The small bar with the state, the last actions, Pause and Stop. It unfolds into the live log."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from app.gui.common import screens
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import button
from app.gui.overlay.border import OVERLAY
from app.gui.overlay.stacking import OwnMenus, raise_overlays
from app.gui.overlay.status_panel import StatusPanel
from app.gui.overlay.status_text import waits_for_resume
from safety import actions
from safety.geometry import Point, Rect
from safety.journal import events
from safety.journal.records import Event
from safety.session.config import SessionConfig
from safety.session.state import PauseCause, State
from safety.session.ui import Status
from safety.view.covered_menu import covered_menu

_WIDTH_CHARACTERS = 82
_LOG_HEIGHT_PX = 380
_MARGIN_PX = 20
_CLEARANCE_PX = 12
_MENU_POLL_MS = 300


class StatusBar(StatusPanel):
    """The status panel as a bar that stays on top of the agent's screen, and moves out of the way."""

    def __init__(self, config: SessionConfig) -> None:
        super().__init__(config, OVERLAY)
        self.setObjectName("bar")
        self.setWindowTitle(tr("Handrail status"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._fold = button(tr("Show log"))
        self._drag_offset: QPoint | None = None
        self._own_menus = OwnMenus(self)
        self._person_may_have_menu = False  # from their input until the agent's next
        self._menu_search = BackgroundTask(self, failed=lambda _: None)  # the session itself reports a lost screen
        self._menu_poll = QTimer(self, interval=_MENU_POLL_MS)
        self._menu_poll.timeout.connect(self._look_for_covered_menu)
        self._lay_out()
        self._fold.clicked.connect(lambda: self._set_unfolded(self._log.isHidden()))
        monitor = screens.put_on(self, config.monitor.rect)
        free = monitor.intersected(self.screen().availableGeometry())
        self._available_area = (monitor if free.isEmpty() else free).adjusted(
            _MARGIN_PX, _MARGIN_PX, -_MARGIN_PX, -_MARGIN_PX
        )
        self.setFixedWidth(min(self.fontMetrics().averageCharWidth() * _WIDTH_CHARACTERS, self._available_area.width()))
        self._set_unfolded(False)
        self.move(self._corner_positions()[0].topLeft())

    def _lay_out(self) -> None:
        self._log.setFixedHeight(_LOG_HEIGHT_PX)
        for control in (self._message, self._fold, self._pause, self._stop):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Fixed, so that no button shifts under the pointer when a word changes.
        self._fold.setFixedWidth(self._fold.sizeHint().width())
        self._pause.setFixedWidth(self._fold.sizeHint().width())
        layout = self._column(self._fold)
        layout.setContentsMargins(12, 10, 12, 10)
        self.setLayout(layout)

    def show_status(self, status: Status) -> None:
        super().show_status(status)
        if status.state is State.PAUSED and status.pause_cause is not PauseCause.STARTING:
            self._person_may_have_menu = True
        if status.state is State.RUNNING and not self._person_may_have_menu:
            raise_overlays(self)
        self._keep_clear_of()
        if status.state is not State.PAUSED or status.pause_cause is PauseCause.STARTING:
            self._menu_poll.stop()
        elif self.isVisible() and QGuiApplication.platformName() == "xcb" and not self._menu_poll.isActive():
            self._menu_poll.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._menu_poll.stop()

    def _look_for_covered_menu(self) -> None:
        own_window = int(self.winId())
        self._menu_search.start(lambda: covered_menu(own_window), self._uncover)

    def _uncover(self, menu: Rect | None) -> None:
        if menu:
            self.move_off([menu])

    def add_event(self, event: Event) -> None:
        super().add_event(event)
        if isinstance(event.body, events.Intent) and actions.is_input(event.body.action):
            self._person_may_have_menu = False
            raise_overlays(self)

    def come_forward(self) -> None:
        self._set_unfolded(True)

    def move_off(self, areas: list[Rect]) -> bool:
        return self._keep_clear_of(*(screens.to_qt(area, self.screen()) for area in areas))

    def make_way_for(self, window: QWidget) -> None:
        window.installEventFilter(self)
        self._keep_clear_of(window.frameGeometry())
        if self.geometry().intersects(window.frameGeometry()):
            # No corner is free on a small monitor. Left and right, so that the answers stay uncovered on any.
            self._move_within_area(self._available_area.bottomLeft())
            window.move(
                max(self._available_area.left(), self._available_area.right() - window.frameGeometry().width()),
                window.y(),
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):  # of a dialog that the bar has made way for
            self._keep_clear_of()
        return False

    def _keep_clear_of(self, *areas: QRect) -> bool:
        """Moves off these areas and Handrail's dialogs, which cannot rise above the bar. Returns whether it moved."""
        dialogs = [window for window in QApplication.topLevelWidgets() if isinstance(window, QDialog)]
        needed = [*areas, *(dialog.frameGeometry() for dialog in dialogs if dialog.isVisible() and self.isVisible())]

        def is_free(place: QRect) -> bool:
            place = place.adjusted(-_CLEARANCE_PX, -_CLEARANCE_PX, _CLEARANCE_PX, _CLEARANCE_PX)
            return not any(place.intersects(area) for area in needed)

        place = None if is_free(self.geometry()) else next(filter(is_free, self._corner_positions()), None)
        if place:
            self.move(place.topLeft())
        return place is not None

    def pressed_at(self, point: Point) -> None:
        """Handles a click that another program's open menu may have swallowed. It can only make things stricter."""
        place = screens.to_qt(Rect(*point, 1, 1), self.screen()).topLeft()
        pressed = self.childAt(self.mapFromGlobal(place)) if self.isVisible() else None
        if self._own_menus.took_click_at(place):
            return
        if pressed is self._stop:
            self.stop_pressed.emit()
        elif pressed is self._pause and not waits_for_resume(self._status):
            self._on_pause_pressed()
        elif pressed:
            self._counted_grants.press(pressed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag_offset = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_offset is not None:
            self._move_within_area(event.globalPosition().toPoint() - self._drag_offset)

    def _corner_positions(self) -> list[QRect]:
        lefts = (self._available_area.right() - self.width() + 1, self._available_area.left())
        tops = (self._available_area.bottom() - self.height() + 1, self._available_area.top())
        return [QRect(QPoint(left, top), self.size()) for left in lefts for top in tops]

    def _set_unfolded(self, unfolded: bool) -> None:
        self._log.setVisible(unfolded)
        self._fold.setText(tr("Hide log") if unfolded else tr("Show log"))
        self._fit_height()

    def _fit_height(self) -> None:
        bottom = self.geometry().bottom()
        self.setFixedHeight(self.sizeHint().height())
        self._move_within_area(QPoint(self.x(), bottom - self.height() + 1))
        self._keep_clear_of()

    def _move_within_area(self, corner: QPoint) -> None:
        furthest = self._corner_positions()[0]
        self.move(
            max(self._available_area.left(), min(corner.x(), furthest.x())),
            max(self._available_area.top(), min(corner.y(), furthest.y())),
        )
