"""The clipboard is read from its owner, who may hold a secret or never answer."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from Xlib import X, Xatom, display
from Xlib.protocol import event

from safety.desktop.clipboard import Copied
from safety.desktop.x11.clipboard import read_clipboard

pytestmark = pytest.mark.small_screen


def answer(x, offers):
    while (request := x.next_event()).type != X.SelectionRequest:
        pass
    if request.target == x.get_atom("TARGETS"):
        request.requestor.change_property(request.property, Xatom.ATOM, 32, [x.get_atom(name) for name in offers])
    else:
        request.requestor.change_property(request.property, request.target, 8, "Salary €81250".encode())
    fields = {name: getattr(request, name) for name in ("time", "requestor", "selection", "target", "property")}
    request.requestor.send_event(event.SelectionNotify(**fields))
    x.flush()


def test_it_gives_the_text_but_no_secret_and_does_not_wait_for_a_hung_owner(screen, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen.name)
    with contextlib.closing(display.Display(screen.name)) as x, ThreadPoolExecutor(1) as pool:
        owner = x.screen().root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        owner.set_selection_owner(x.get_atom("CLIPBOARD"), X.CurrentTime)
        x.sync()
        assert read_clipboard("selection") is None

        reading = pool.submit(read_clipboard, "clipboard")
        answer(x, ["UTF8_STRING"])
        answer(x, ["UTF8_STRING"])
        assert reading.result() == Copied("Salary €81250")

        reading = pool.submit(read_clipboard, "clipboard")
        answer(x, ["UTF8_STRING", "x-kde-passwordManagerHint"])
        assert reading.result() == Copied(is_secret=True)

        assert read_clipboard("clipboard") is None
