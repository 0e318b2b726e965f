"""A connection to the desktop's portals. All that they grant ends with it, also when this process is killed."""

import contextlib
import itertools
import time
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from safety.desktop.protocols import Waiting
from safety.errors import DesktopError

T = TypeVar("T")
Options = dict[str, tuple[str, Any]]

_SERVICE = "org.freedesktop.portal.Desktop"
_PATH = "/org/freedesktop/portal/desktop"
_PREFIX = "org.freedesktop.portal."
_ANSWER_S = 1.5
START_S = 8  # a portal may have to be started first
_POLL_S = 0.02
_NO_ANSWER = "The desktop has stopped answering Handrail. Try again, or log out and in."


class RefusedError(DesktopError):
    """The service is not there, or has answered with an error."""


def portal_address(interface: str) -> DBusAddress:
    return DBusAddress(_PATH, _SERVICE, interface)


class Portal:
    """Calls the desktop's portals, and hands their signals to listeners."""

    def __init__(self) -> None:
        try:
            self._bus = open_dbus_connection("SESSION", enable_fds=True)
        except (OSError, KeyError, ValueError, RuntimeError):
            raise DesktopError("This Wayland desktop has no session bus. Start Handrail from the desktop.") from None
        self._signals: deque[Any] = deque()
        self._bus.filter(MatchRule(type="signal"), queue=self._signals)
        self._listeners: dict[tuple[str, str], Callable[..., None]] = {}
        self._tokens = (f"handrail{number}" for number in itertools.count())
        self._sender = self._bus.unique_name[1:].replace(".", "_")
        self.is_gone = False
        owner = MatchRule(type="signal", sender=message_bus.bus_name, member="NameOwnerChanged")
        owner.add_arg_condition(0, _SERVICE)
        self.ask(message_bus.AddMatch(owner), START_S)
        self.listen("NameOwnerChanged", self._on_new_owner, message_bus.object_path)

    def fileno(self) -> int:
        return int(self._bus.sock.fileno())

    def ask(self, message: Any, seconds: float = _ANSWER_S) -> tuple[Any, ...]:
        try:
            return tuple(unwrap_msg(self._bus.send_and_get_reply(message, timeout=seconds)))
        except DBusErrorResponse as error:
            raise RefusedError(f"The desktop refused Handrail's request ({error.name}). Try again.") from None
        except OSError:
            raise DesktopError(_NO_ANSWER) from None

    def call(self, interface: str, method: str, signature: str, *arguments: Any) -> tuple[Any, ...]:
        return self.ask(new_method_call(portal_address(_PREFIX + interface), method, signature, arguments))

    def property(self, interface: str, name: str) -> int:
        """0 where the desktop has no such portal."""
        with contextlib.suppress(RefusedError):
            return int(self.ask(Properties(portal_address(_PREFIX + interface)).get(name), START_S)[0][1])
        return 0

    def pid_of(self, bus_name: str) -> int | None:
        with contextlib.suppress(RefusedError):  # it has left the bus
            return int(self.ask(message_bus.GetConnectionUnixProcessID(bus_name))[0])
        return None

    def request(self, interface: str, method: str, *arguments: Any, options: Options) -> Waiting[tuple[int, Any]]:
        """A call that may open a dialog. Each argument is a type and a value. Returns the code and the results."""
        token = next(self._tokens)
        responses: list[tuple[int, Any]] = []
        self.listen("Response", lambda *body: responses.append(body), f"{_PATH}/request/{self._sender}/{token}")
        signature = "".join(kind for kind, _ in arguments)
        values = [value for _, value in arguments]
        body = (*values, options | {"handle_token": ("s", token)})
        self.ask(new_method_call(portal_address(_PREFIX + interface), method, signature + "a{sv}", body), START_S)
        while self.dispatch() or not responses:
            if self.is_gone:
                raise DesktopError(_NO_ANSWER)
            yield _POLL_S
        code, results = responses[0]
        return code, {name: value for name, (_, value) in results.items()}

    def create_session(self, interface: str, on_closed: Callable[[], None]) -> Waiting[str]:
        options: Options = {"session_handle_token": ("s", next(self._tokens))}
        code, results = yield from self.request(interface, "CreateSession", options=options)
        if code:
            raise RefusedError(f"The desktop's {interface} portal did not start. Try again, or log out and in.")
        self.listen("Closed", lambda *_: on_closed(), results["session_handle"])
        return str(results["session_handle"])

    def close_session(self, handle: str) -> None:
        self.ask(new_method_call(DBusAddress(handle, _SERVICE, _PREFIX + "Session"), "Close"))

    def listen(self, member: str, listener: Callable[..., None], path: str = _PATH) -> None:
        """The portals address their signals to the connection that they concern."""
        self._listeners[path, member] = listener

    def dispatch(self) -> bool:
        """Hands the signals that have come to their listeners, and says whether there were any."""
        try:
            while True:
                self._bus.recv_messages(timeout=0)
        except TimeoutError:
            pass
        except OSError:
            raise DesktopError(_NO_ANSWER) from None
        had_any = bool(self._signals)
        while self._signals:
            message = self._signals.popleft()
            fields = message.header.fields
            if listener := self._listeners.get((fields[HeaderFields.path], fields[HeaderFields.member])):
                listener(*message.body)
        return had_any

    def has_signals(self) -> bool:
        return bool(self._signals)

    def close(self) -> None:
        self._bus.close()

    def _on_new_owner(self, _name: str, old: str, _new: str) -> None:
        self.is_gone |= bool(old)


def wait_for(work: Waiting[T]) -> T:
    """Runs waiting work to its end, on a thread that may sleep."""
    try:
        while True:
            time.sleep(next(work))
    except StopIteration as finished:
        result: T = finished.value
        return result


def until(condition: Callable[[], object], seconds: float, pause_s: float = 0.005) -> Waiting[bool]:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        yield pause_s
    return True
