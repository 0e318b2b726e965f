"""Asks the X server where on the screen programs have drawn, through the Damage and XFixes extensions."""

import struct
from typing import Any

from Xlib.ext import damage

from safety.desktop.x11.connection import DAMAGE, XFIXES, Connection
from safety.geometry import Rect

_QUERY_VERSION = 0
_CREATE_DAMAGE = 1
_SUBTRACT_DAMAGE = 3
_CREATE_REGION = 5
_FETCH_REGION = 19
_REPORT_ONCE = damage.DamageReportNonEmpty  # one event until the damage is taken, so that none pile up during a pause
_REPLY_HEAD_BYTES = 24


class DamageTracker:
    """Collects the areas that have been drawn on. It reads no pixels."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        self._damage = connection.display.display.allocate_resource_id()
        self._region = connection.display.display.allocate_resource_id()
        self._has_news = False
        connection.listeners.append(self._on_event)
        # An extension refuses all else until it has been told the client's version.
        connection.query(DAMAGE, _QUERY_VERSION, struct.pack("=II", 1, 1))
        connection.query(XFIXES, _QUERY_VERSION, struct.pack("=II", 2, 0))
        connection.send(XFIXES, _CREATE_REGION, struct.pack("=I", self._region))
        connection.send(DAMAGE, _CREATE_DAMAGE, struct.pack("=IIB3x", self._damage, connection.root.id, _REPORT_ONCE))

    @classmethod
    def open(cls, connection: Connection) -> "DamageTracker | None":
        """None if the server lacks one of the extensions."""
        return cls(connection) if connection.has(DAMAGE) and connection.has(XFIXES) else None

    def has_news(self) -> bool:
        """Whether anything has been drawn since the last `take`. It does not wait for the server."""
        self._x.dispatch()
        return self._has_news

    def take(self) -> list[Rect]:
        """The areas since the last call."""
        self._x.dispatch()
        self._has_news = False
        self._x.send(DAMAGE, _SUBTRACT_DAMAGE, struct.pack("=III", self._damage, 0, self._region))
        reply = self._x.query(XFIXES, _FETCH_REGION, struct.pack("=I", self._region))
        return [Rect(*numbers) for numbers in struct.iter_unpack("=hhHH", reply[_REPLY_HEAD_BYTES:])]

    def _on_event(self, event: Any) -> None:
        self._has_news |= event.type == self._x.display.extension_event.DamageNotify
