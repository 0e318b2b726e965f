"""Tests a connection off the Qt thread."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QObject

from app.api_keys import ApiKeys
from app.background_task import BackgroundTask
from app.connection import Connection, try_connection
from app.model_choice import endpoint_for
from app.request import Request
from app.settings import Settings


class ConnectionTask:
    def __init__(self, parent: QObject, keys: ApiKeys, then: Callable[[Connection], None]) -> None:
        self._keys, self._then = keys, then
        self._task = BackgroundTask(parent, lambda error: then(Connection(str(error))))

    def start(self, settings: Settings) -> None:
        self._task.drop()
        self._task.start(functools.partial(_test, settings, self._keys), self._then)

    def drop(self) -> None:
        self._task.drop()


def _test(settings: Settings, keys: ApiKeys) -> Connection:
    return try_connection(endpoint_for(Request(None), settings), keys)
