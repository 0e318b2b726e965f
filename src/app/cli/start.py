"""`handrail`, `handrail run` and `handrail practice`: become the app, or hand over to the one that is open."""

import argparse
import contextlib
import signal
import time
from dataclasses import asdict, replace
from typing import NoReturn

from app.cli.arguments import chosen_settings
from app.config import api_keys, paths
from app.session.request import SessionRequest
from safety.errors import DesktopError, HandrailError, NoDisplayError
from safety.system import local_socket, platforms, quick_screen_check


def start(arguments: argparse.Namespace) -> int:
    keys = api_keys.take_from_environment()
    request = _request(arguments)
    deadline = time.monotonic() + local_socket.ANSWER_TIME_S
    while time.monotonic() < deadline:
        if peer := local_socket.connect(paths.control_folder()):
            with contextlib.closing(peer):
                if request:
                    return _hand_over(peer, replace(request, api_keys=keys))
                return 0 if arguments.tray else _raise_window(peer)
        if not arguments.tray:  # at login there is no terminal, and the window names the fault
            _check(request)
        try:
            server = local_socket.Server(paths.control_folder())
        except local_socket.AlreadyRunning:  # it is just starting, or just quitting
            time.sleep(0.1)
        else:
            _run_app(server, api_keys.ApiKeys(keys), request, is_hidden=arguments.tray)
    raise HandrailError(local_socket.NOT_ANSWERING)


def _run_app(
    server: local_socket.Server, keys: api_keys.ApiKeys, request: SessionRequest | None, *, is_hidden: bool
) -> NoReturn:
    if request and not platforms.has_screen():
        from app.cli import headless

        headless.run(server, keys, request)
    from app.gui import application

    application.run(server, keys, request, mode="tray" if is_hidden else "window")


def _request(arguments: argparse.Namespace) -> SessionRequest | None:
    if arguments.command == "practice":
        return SessionRequest(None, arguments.monitor, desktop=arguments.desktop)
    if arguments.command == "run":
        return SessionRequest(
            arguments.task,
            arguments.monitor,
            chosen_settings(arguments),
            arguments.base_url,
            desktop=arguments.desktop,
            apps=arguments.app,
            sandbox=arguments.sandbox,
        )
    return None


def _check(request: SessionRequest | None) -> None:
    """Raises what would keep the app from starting. It comes before Qt, which aborts where there is no screen."""
    if request:
        from app.session.proposed_config import propose_config

        propose_config(request)
    elif quick_screen_check.has_passed():
        return  # the settings are checked once the window is up
    else:
        from app.config.settings_file import load_settings

        load_settings()
    if request and (request.desktop == "host" or not platforms.has_screen()):
        return
    from safety.view import previews

    try:
        previews.monitors()
    except NoDisplayError:
        raise
    except DesktopError:
        pass  # the window says so, and past sessions can still be read


def _raise_window(peer: local_socket.Peer) -> int:
    peer.send({"op": "show"})
    if not (answer := peer.receive()):
        raise HandrailError(local_socket.NOT_ANSWERING)
    if answer.get("has_window") is False:
        from app.session.manager import NO_WINDOW

        raise HandrailError(NO_WINDOW)
    return 0


def _hand_over(peer: local_socket.Peer, request: SessionRequest) -> int:
    """Has the open app run the session, prints its steps, and returns its exit status."""
    from app.history.terminal import say_report

    peer.send({"op": "run", "request": asdict(request)})
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: peer.send({"op": "stop"}))
    while message := peer.receive(seconds=None):
        say_report(message)
        if "status" in message:
            return int(message["status"])
    raise HandrailError("Handrail was closed during the session. See: handrail sessions show last")
