"""Uses the clipboard to paste text that no key gives, and then restores what it held, in every format."""

import contextlib
import os
import threading
import time
from typing import Any

from safety.desktop.protocols import InputError, Waiting
from safety.desktop.wayland.portal import Portal, RefusedError, until

Contents = dict[str, bytes]  # by media type

_TEXT_TYPES = ("text/plain;charset=utf-8", "text/plain", "UTF8_STRING")
_NOT_FOR_HISTORY = {"x-kde-passwordManagerHint": b"secret"}
# GNOME puts back its copy of the last text when the clipboard is emptied, unless something else came between.
_NOTHING = {"application/x-handrail-nothing": b""}
_SAVING_S = 3.0
_MOST_BYTES = 64 << 20
_COPIED_S = 1.0
_QUIET_S = 0.05
_TAKEN_S = 2.0
_CLOSING_S = 0.5
_NOT_KEPT = "This text needs the clipboard, and what the person has there could not be kept safe. Nothing was pasted."


class Clipboard:
    """The clipboard of a RemoteDesktop session."""

    def __init__(self, portal: Portal) -> None:
        self._portal = portal
        self._session = ""
        self._foreign_types: list[str] | None = []  # None while the clipboard is ours
        self._saved: Contents = {}
        self._offered: Contents = {}
        self._is_lent = False
        self._due_back = 0.0
        self._last_asked = 0.0
        self._changes = 0
        self._transfers = 0
        self._transfers_before_paste = 0
        self._writers: dict[int, threading.Thread] = {}

    def request(self, session: str) -> None:
        """Asks for clipboard access. Call it before the session starts, when the desktop lists its formats."""
        self._session = session
        self._portal.listen("SelectionOwnerChanged", self._on_new_owner)
        self._portal.listen("SelectionTransfer", self._on_transfer)
        self._call("RequestClipboard", "a{sv}", {})

    def lend(self, text: str) -> Waiting[None]:
        yield from self.await_return()
        changes = self._changes
        if self._foreign_types is not None:
            self._saved = yield from self._read_all(self._foreign_types)
        if changes != self._changes:
            raise InputError(_NOT_KEPT)
        transfers = self._transfers
        self._is_lent = True
        self._due_back = float("inf")
        self._offer(dict.fromkeys(_TEXT_TYPES, text.encode()) | _NOT_FOR_HISTORY)
        # GNOME takes a copy at once, which must not pass for the paste.
        is_copied = yield from until(lambda: self._transfers > transfers and self._is_quiet(), _COPIED_S)
        if not (is_copied and self._is_lent):
            raise InputError("This text needs the clipboard, which the desktop did not hand over. Nothing was pasted.")
        self._transfers_before_paste = self._transfers

    def hold_for_paste(self) -> None:
        """A program that read it after it was put back would paste what the person had there."""
        self._due_back = time.monotonic() + _TAKEN_S

    def await_paste(self) -> Waiting[bool]:
        is_taken = yield from until(lambda: self._was_taken() or not self._is_lent, _TAKEN_S)
        return is_taken and self._transfers > self._transfers_before_paste

    def await_return(self) -> Waiting[None]:
        yield from until(lambda: not self._is_lent and self._is_quiet(), 2 * _TAKEN_S)

    def give_back(self) -> None:
        """Restores the clipboard at once, or as soon as a paste that is under way has been taken."""
        if self._due_back == float("inf") or self._was_taken():
            self._due_back = 0
        self.serve()

    def serve(self) -> None:
        for serial in [serial for serial, writer in self._writers.items() if not writer.is_alive()]:
            del self._writers[serial]
            with contextlib.suppress(RefusedError):  # the reader has given up
                self._call("SelectionWriteDone", "ub", serial, True)
        if self._is_lent and time.monotonic() > self._due_back:
            self._is_lent = False
            self._offer(self._saved or _NOTHING)
            if not self._saved:
                self._call("SetSelection", "a{sv}", {})

    def close(self) -> None:
        """Stays until GNOME has its copy of what was put back, which is all that outlives the session."""
        for _ in range(2):
            for pause_s in until(lambda: self._was_taken() if self._is_lent else self._is_quiet(), _CLOSING_S / 2):
                time.sleep(pause_s)
                self._portal.dispatch()
                self.serve()
            self._due_back = 0
            self.serve()

    def _was_taken(self) -> bool:
        return self._transfers > self._transfers_before_paste and self._is_quiet()

    def _is_quiet(self) -> bool:
        return not self._writers and time.monotonic() - self._last_asked > _QUIET_S

    def _offer(self, contents: Contents) -> None:
        self._offered = contents
        self._foreign_types = None
        self._call("SetSelection", "a{sv}", {"mime_types": ("as", list(contents))})
        self._last_asked = time.monotonic() + _QUIET_S

    def _read_all(self, types: list[str]) -> Waiting[Contents]:
        deadline = time.monotonic() + _SAVING_S
        contents = dict[str, bytearray]()
        for kind in types:
            try:
                (pipe,) = self._call("SelectionRead", "s", kind)
            except RefusedError:
                raise InputError(_NOT_KEPT) from None
            with pipe.to_file("rb", buffering=0) as file:
                os.set_blocking(file.fileno(), False)
                contents[kind] = bytearray()
                while (data := file.read(1 << 20)) != b"":
                    if time.monotonic() > deadline or sum(map(len, contents.values())) > _MOST_BYTES:
                        raise InputError(_NOT_KEPT)
                    contents[kind] += data or b""
                    yield 0 if data else 0.002
        return {kind: bytes(data) for kind, data in contents.items()}

    def _on_new_owner(self, _session: str, details: dict[str, tuple[str, Any]]) -> None:
        if details.get("session_is_owner", ("b", False))[1]:
            self._foreign_types = None
            return
        signature, types = details.get("mime_types", ("as", []))
        types = types[0] if signature == "(as)" else types  # as GNOME 48 sends it
        if types or self._foreign_types is not None:  # between two of our own offers, there is no owner for a moment
            self._foreign_types = list(types)
            self._saved = {}
            self._is_lent = False
            self._changes += 1

    def _on_transfer(self, _session: str, kind: str, serial: int) -> None:
        self._transfers = self._transfers + 1
        self._last_asked = time.monotonic()
        with contextlib.suppress(RefusedError):  # it was for an earlier offer
            (pipe,) = self._call("SelectionWrite", "u", serial)
            writer = threading.Thread(target=_write, args=(pipe, self._offered.get(kind, b"")), daemon=True)
            self._writers[serial] = writer
            writer.start()

    def _call(self, method: str, signature: str, *arguments: object) -> tuple[Any, ...]:
        return self._portal.call("Clipboard", method, f"o{signature}", self._session, *arguments)


def _write(pipe: Any, data: bytes) -> None:
    """Runs on a thread, since the reader may be slow."""
    with contextlib.suppress(OSError), pipe.to_file("wb") as file:
        os.set_blocking(file.fileno(), True)
        file.write(data)
