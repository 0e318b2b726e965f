"""Frees the memory that the app does not need while it waits."""

import gc
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QPixmapCache

from safety.system import memory

_AFTER_DELETION_MS = 500  # by when Qt has deleted a session's windows


class IdleMemory(QObject):
    """Drops only what is read or drawn again when it is next shown, and never during a session."""

    def __init__(self, parent: QObject, is_in_session: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._is_in_session = is_in_session
        self._timer = QTimer(self, interval=_AFTER_DELETION_MS, singleShot=True)
        self._timer.timeout.connect(self._release)

    def release_soon(self) -> None:
        self._timer.start()

    def _release(self) -> None:
        from app.gui.timeline import images

        if self._is_in_session():
            return
        images.forget()
        QPixmapCache.clear()
        gc.collect()  # a session's frames are large, and are held in cycles
        memory.release_freed()
