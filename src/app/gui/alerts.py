"""The sound and the notification that call the person back."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from agent import answers
from app.config.settings import Settings
from app.gui.common.translation import tr
from app.history import wording
from safety.session.state import Ending, PauseCause
from safety.session.ui import Status

# Not at once: a notification is a new window, after which the agent has to look again, and may have to ask again.
UNANSWERED_MS = 10_000
_SHOWN_MS = 5000
_QUESTIONS = (PauseCause.APPROVAL, PauseCause.QUESTION, PauseCause.HANDED_OVER)
_STUCK = (PauseCause.REPEATING, PauseCause.REFUSALS)


class Alerts(QObject):
    """Alerts the person when a session needs them or has ended. It says nothing of the task, which others may see."""

    def __init__(self, tray: QSystemTrayIcon, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._tray = tray
        self._settings = settings
        self._is_waiting = False
        self._unanswered = QTimer(self, singleShot=True, interval=UNANSWERED_MS)
        self._unanswered.timeout.connect(lambda: self._notify(tr("The agent is waiting for you.")))

    def on_status(self, status: Status) -> None:
        is_waiting = status.pause_cause in (*_QUESTIONS, *_STUCK)
        if is_waiting and not self._is_waiting:
            self._sound()
            self._unanswered.start()
        elif not is_waiting or status.is_attended:
            self._unanswered.stop()
        self._is_waiting = is_waiting

    def on_ended(self, ending: Ending) -> None:
        self._unanswered.stop()
        is_persons_doing = ending.outcome == "declined" or (ending.outcome == "stopped" and ending.reason != "watchdog")
        if not is_persons_doing:
            self._sound()
            has_not_acted = ending.message.startswith(answers.WITHOUT_ACTING)
            outcome = wording.WITHOUT_ACTING if has_not_acted else wording.OUTCOMES[ending.outcome]
            self._notify(tr("The session has ended: {outcome}.").format(outcome=outcome))

    def _sound(self) -> None:
        if self._settings.sound:
            QApplication.beep()

    def _notify(self, text: str) -> None:
        if self._settings.notifications:
            self._tray.showMessage("Handrail", text, QSystemTrayIcon.MessageIcon.NoIcon, _SHOWN_MS)
