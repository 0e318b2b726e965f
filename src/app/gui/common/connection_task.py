"""Tests a connection off the Qt thread."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QObject

from app.config.api_keys import ApiKeys
from app.config.settings import Settings
from app.gui.common.background_task import BackgroundTask
from app.session.connection_test import ConnectionResult, try_connection
from app.session.model_choice import endpoint_for
from app.session.request import SessionRequest


class ConnectionTask:
    """Runs “Test connection” in the background. A new test replaces the one before."""

    def __init__(self, parent: QObject, keys: ApiKeys, then: Callable[[ConnectionResult], None]) -> None:
        self._keys = keys
        self._then = then
        self._task = BackgroundTask(parent, lambda error: then(ConnectionResult(str(error))))

    def start(self, settings: Settings) -> None:
        self._task.drop()
        self._task.start(functools.partial(_test, settings, self._keys), self._then)

    def drop(self) -> None:
        self._task.drop()


def _test(settings: Settings, keys: ApiKeys) -> ConnectionResult:
    return try_connection(endpoint_for(SessionRequest(None), settings), keys)
