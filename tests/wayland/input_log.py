"""Every event that the compositor is asked to make, the agent's and the person's, in the order of the session bus."""

import contextlib
import time
from typing import NamedTuple

from jeepney import HeaderFields, MatchRule, Monitoring
from jeepney.io.blocking import open_dbus_connection

_SESSION = "org.gnome.Mutter.RemoteDesktop.Session"


class Event(NamedTuple):
    is_agents: bool
    method: str
    arguments: tuple

    @property
    def is_release(self):
        return self.method.endswith(("Keysym", "Keycode", "Button")) and not self.arguments[1]


class InputLog:
    def __init__(self, screen):
        self._bus = open_dbus_connection(screen.env["DBUS_SESSION_BUS_ADDRESS"])
        rule = MatchRule(type="method_call", interface=_SESSION).serialise()
        self._bus.send_and_get_reply(Monitoring().BecomeMonitor([rule]), timeout=20)
        self.persons_sessions = set()
        self._events = []

    def read(self):
        with contextlib.suppress(TimeoutError):
            while True:
                message = self._bus.receive(timeout=0.005)
                fields = message.header.fields
                if fields.get(HeaderFields.member, "").startswith("Notify"):
                    is_agents = fields[HeaderFields.path] not in self.persons_sessions
                    self._events.append(Event(is_agents, fields[HeaderFields.member], message.body))
        return self._events

    def is_quiet_for(self, seconds):
        count = len(self.read())
        time.sleep(seconds)
        return len(self.read()) == count

    def agent_events(self, since=0):
        """Presses and moves. Letting go is what a stop must do."""
        return sum(event.is_agents and not event.is_release for event in self.read()[since:])

    def agent_events_after_person(self, since):
        events = self.read()
        return self.agent_events(next(index for index in range(since, len(events)) if not events[index].is_agents))

    def held_by_agent(self):
        held = {}
        for event in self.read():
            if event.is_agents and event.method.endswith(("Keysym", "Keycode", "Button")):
                held[event.method, event.arguments[0]] = not event.is_release
        return ["button" if method.endswith("Button") else "key" for (method, _), is_down in held.items() if is_down]
