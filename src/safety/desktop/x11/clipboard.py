"""Reads the text of the clipboard or the selection from the program that owns it."""

import contextlib
import select
import time
from typing import Any

from Xlib import X

from safety.desktop.clipboard import LONGEST_TEXT, READING_SECONDS, Copied, Source
from safety.desktop.x11.connection import Connection

_SELECTIONS = {"clipboard": "CLIPBOARD", "selection": "PRIMARY"}
_SECRET_MARK = "x-kde-passwordManagerHint"


def read_clipboard(source: Source) -> Copied | None:
    """None if it holds no text, or its owner does not answer in time."""
    deadline = time.monotonic() + READING_SECONDS
    with contextlib.closing(Connection()) as x:
        window = x.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        offered = _convert(x, window, source, "TARGETS", deadline)
        if offered and offered.format == 32 and x.atom(_SECRET_MARK) in offered.value:
            return Copied(is_secret=True)
        text = _convert(x, window, source, "UTF8_STRING", deadline)
        # A very long text comes in pieces, under another type.
        if text is None or text.format != 8 or not text.value:
            return None
        return Copied.of(bytes(text.value).decode(errors="replace"))


def _convert(x: Connection, window: Any, source: Source, target: str, deadline: float) -> Any:
    """Asks the owner to put the content into a property of the window, and returns that property."""
    place = x.atom("HANDRAIL_CLIPBOARD")
    window.convert_selection(x.atom(_SELECTIONS[source]), x.atom(target), place, X.CurrentTime)
    x.display.flush()
    while (seconds := deadline - time.monotonic()) > 0:
        if not x.display.pending_events():
            select.select([x.display], [], [], seconds)
        elif (event := x.display.next_event()).type == X.SelectionNotify:
            # The length counts units of four bytes, which is the most that a character takes.
            return window.get_property(place, X.AnyPropertyType, 0, LONGEST_TEXT + 1) if event.property else None
    return None
