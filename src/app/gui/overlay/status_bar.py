"""The small bar with the state, Pause and Stop. It unfolds into the last actions and the live log."""

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QDialog, QLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from app.gui.common import screens
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import ElidedLabel, button, row
from app.gui.overlay.border import OVERLAY
from app.gui.overlay.stacking import OwnMenus, raise_overlays
from app.gui.overlay.status_panel import StatusPanel
from app.gui.overlay.status_text import brief_note, needs_explaining, waits_for_resume
from safety import actions
from safety.geometry import Point, Rect
from safety.journal import events
from safety.journal.records import Event
from safety.session.config import SessionConfig
from safety.session.state import PauseCause, State
from safety.session.ui import Status
from safety.text import one_line
from safety.view.covered_menu import covered_menu

_WIDTH_CHARACTERS = 82
_LOG_HEIGHT_PX = 380
_MARGINS = QMargins(48, 3, 48, 3)  # inside the corner marks and the border
_WINDOW_BUTTONS_PX = 150  # left free at the top right, besides the margin
_CLEARANCE_PX = 12
_MENU_POLL_MS = 300


class StatusBar(StatusPanel):
    """The status panel as a bar that stays on top of the agent's screen, and moves out of the way.

    It is one short row while the agent works, since it hides a part of what the person is watching.
    """

    _ICON_PX = 16

    def __init__(self, config: SessionConfig) -> None:
        super().__init__(config, OVERLAY)
        self.setObjectName("bar")
        self.setWindowTitle(tr("Handrail status"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._fold = button(tr("More"))
        self._fold.setAccessibleDescription(tr("Shows or hides the details and the live log."))
        self._note = ElidedLabel("muted")
        self._note.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)  # or the row gives it no room
        self._is_unfolded = False
        self._is_one_row = False  # for a dialog's sake, whatever there is to show
        self._drag_offset: QPoint | None = None
        self._own_menus = OwnMenus(self)
        self._person_may_have_menu = False  # from their input until the agent's next
        self._menu_search = BackgroundTask(self, failed=lambda _: None)  # the session itself reports a lost screen
        self._menu_poll = QTimer(self, interval=_MENU_POLL_MS)
        self._menu_poll.timeout.connect(self._look_for_covered_menu)
        self._layout = self._lay_out()
        self._fold.clicked.connect(lambda: self._set_unfolded(not self._is_unfolded))
        self._recent.news_changed.connect(self._arrange)
        self._available_area = screens.put_on_free_area(self, config.monitor.rect).marginsRemoved(_MARGINS)
        self._full_width = min(self.fontMetrics().averageCharWidth() * _WIDTH_CHARACTERS, self._available_area.width())
        self._show(self._first_status)
        self._move_to(self._places()[0])

    def _lay_out(self) -> QVBoxLayout:
        self._log.setFixedHeight(_LOG_HEIGHT_PX)
        self._log.hide()
        for control in (self._message, self._fold, self._pause, self._stop):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        top = row(self._icon, self._headline, self._note, self._message, self._fold, self._pause, self._stop)
        top.setSpacing(5)
        top.setStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        layout.setContentsMargins(5, 2, 3, 2)
        layout.setSpacing(4)
        layout.addLayout(top)
        for part in (self._counted_grants, self._details, self._log):
            part.setContentsMargins(4, 2, 6, 4)
            layout.addWidget(part)
        self.ensurePolished()
        # Fixed, so that no button shifts under the pointer when a word changes.
        _fix_width(self._fold, tr("Less"), tr("More"))
        _fix_width(self._pause, tr("Resume"), tr("Pause"))
        return layout

    def _arrange(self) -> None:
        has_details = needs_explaining(self._status) or self._recent.has_news or self._is_unfolded
        shows_details = has_details and not self._is_one_row
        shows_grants = bool(self._status.counted_grants) and not self._is_one_row
        self._log.setVisible(self._is_unfolded and not self._is_one_row)
        self._counted_grants.setVisible(shows_grants)
        self._details.setVisible(shows_details)
        self._message.setVisible(shows_details and self._takes_message)
        self._note.setText("" if shows_details else one_line(brief_note(self._status)))
        self._note.setVisible(bool(self._note.text()))
        for words in (self._headline, self._note):
            needed_px = words.fontMetrics().size(0, words.text()).width() + 2
            words.setMinimumWidth(min(needed_px, self._full_width // 2))
        self._note.setMaximumWidth(self._note.minimumWidth())
        self._layout.invalidate()
        self._layout.activate()  # or the row inside it would keep its last size
        is_wide = shows_details or shows_grants
        needed = self._layout.totalSizeHint()
        self._resize(QSize(self._full_width if is_wide else min(needed.width(), self._full_width), needed.height()))

    def _resize(self, size: QSize) -> None:
        """Grows to the left and away from the screen's edge, so that Pause and Stop stay where they are."""
        if size != self.size():
            grows_up = self._layout.direction() == QBoxLayout.Direction.BottomToTop
            top = self.geometry().bottom() - size.height() + 1 if grows_up else self.y()
            self.setGeometry(self._within_area(QRect(QPoint(self.geometry().right() - size.width() + 1, top), size)))
            self._keep_clear_of()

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
        self._keep_clear_of()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Watches the dialogs that the bar has made way for."""
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self._keep_clear_of()
        elif event.type() == QEvent.Type.Hide and self._is_one_row:
            self._set_one_row(is_on=False)
        return False

    def _covers(self, window: QWidget) -> bool:
        return self.geometry().intersects(window.frameGeometry())

    def _set_one_row(self, *, is_on: bool) -> None:
        self._is_one_row = is_on
        self._fold.setEnabled(not is_on)
        self._arrange()

    def _keep_clear_of(self, *areas: QRect) -> bool:
        """Moves off these areas and Handrail's dialogs, which cannot rise above the bar. Returns whether it moved.

        Where no place is free, the bar is one row until the dialog closes. Dialogs leave room for that at the top.
        """
        windows = QApplication.topLevelWidgets() if self.isVisible() else []
        dialogs = [window for window in windows if isinstance(window, QDialog) and window.isVisible()]
        needed = [*areas, *(dialog.frameGeometry() for dialog in dialogs)]

        def is_free(place: QRect) -> bool:
            place = place.adjusted(-_CLEARANCE_PX, -_CLEARANCE_PX, _CLEARANCE_PX, _CLEARANCE_PX)
            return not any(place.intersects(area) for area in needed)

        place = None if is_free(self.geometry()) else next(filter(is_free, self._places()), None)
        if place:
            self._move_to(place)
        elif not self._is_one_row and (covered := [one for one in dialogs if self._covers(one)]):
            covered[0].installEventFilter(self)
            self._set_one_row(is_on=True)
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
        # From the right edge, which stays in place if the bar grows during the drag.
        self._drag_offset = event.globalPosition().toPoint() - self.geometry().topRight()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_offset is not None:
            place = QRect(self.geometry())
            place.moveTopRight(event.globalPosition().toPoint() - self._drag_offset)
            self.move(self._within_area(place).topLeft())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag_offset = None
        self._move_to(self.geometry())

    def _places(self) -> list[QRect]:
        """Where the bar may stand, from the best place to the worst.

        The best is in a maximised window's title bar, between the title and the window's buttons. Menus, tool bars,
        side bars and sheet tabs all begin at the left, and panels are outside the available area.
        """
        area = self._available_area
        home = area.right() - _WINDOW_BUTTONS_PX
        beside_home = home - self.width() - 2 * _CLEARANCE_PX
        top = area.top()
        bottom = area.bottom() - self.height() + 1
        corners = [(home, top), (beside_home, top), (area.right(), bottom), (area.left(), bottom), (area.left(), top)]
        return [self._within_area(QRect(QPoint(right - self.width() + 1, y), self.size())) for right, y in corners]

    def _set_unfolded(self, unfolded: bool) -> None:
        self._is_unfolded = unfolded
        self._fold.setText(tr("Less") if unfolded else tr("More"))
        self._arrange()

    def _move_to(self, place: QRect) -> None:
        """The row of buttons goes on the side that is nearer to the screen's edge."""
        is_low = place.center().y() > self._available_area.center().y()
        self._layout.setDirection(QBoxLayout.Direction.BottomToTop if is_low else QBoxLayout.Direction.TopToBottom)
        self.move(place.topLeft())

    def _within_area(self, place: QRect) -> QRect:
        """The nearest place in the available area that leaves room to grow to the full width."""
        area = self._available_area
        right = max(area.left() + self._full_width - 1, min(place.right(), area.right()))
        top = max(area.top(), min(place.top(), area.bottom() - place.height() + 1))
        return QRect(QPoint(right - place.width() + 1, top), place.size())


def _fix_width(control: QPushButton, *texts: str) -> None:
    """Makes a button as wide as the widest of these texts needs, and leaves the last one on it."""
    widths = []
    for text in texts:
        control.setText(text)
        widths.append(control.sizeHint().width())
    control.setFixedWidth(max(widths))
