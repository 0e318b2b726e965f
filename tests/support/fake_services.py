"""Fakes of a desktop's services on a private bus."""

import contextlib
import threading

from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection

SILENCE = object()
DONE = (None, ())
COOKIE = ("u", (1,))
LISTS_LOCK = ("s", ('<node><interface><method name="Lock"/></interface></node>',))


class Service:
    """Answers each method as it is told to, and refuses all others."""

    def __init__(self, address, name, answers):
        self.calls = {}
        self.callers = {}
        self._answers = answers
        self._is_open = True
        self._bus = open_dbus_connection(address)
        self._bus.send_and_get_reply(message_bus.RequestName(name))
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def _serve(self):
        while self._is_open:
            with contextlib.suppress(TimeoutError):
                self._answer(self._bus.receive(timeout=0.02))

    def _answer(self, call):
        if call.header.message_type == MessageType.method_call:
            method = call.header.fields[HeaderFields.member]
            self.callers[method] = call.header.fields[HeaderFields.sender]
            self.calls[method] = (call.header.fields[HeaderFields.path], *call.body)
            if method not in self._answers:
                self._bus.send(new_error(call, "org.freedesktop.DBus.Error.NotSupported"))
            elif self._answers[method] is not SILENCE:
                self._bus.send(new_method_return(call, *self._answers[method]))

    def close(self):
        self._is_open = False
        self._thread.join()
        self._bus.close()
