"""What Handrail must still notice where it saves time: a dialog between two cells, and a page that is loading."""

import contextlib
import io
import time

import pytest
from PIL import Image

from tests.support.office import sheet_with_a_warning
from tests.support.programs import open_desk
from tests.support.scripted_agent import ScriptedAgent
from tests.support.waiting import wait_for
from tests.support.web_server import WebServer

pytestmark = pytest.mark.programs


@pytest.fixture
def desk():
    with open_desk() as desk:
        yield desk


def open_sheet(desk, *, is_protected=False):
    desk.start_office("calc", sheet_with_a_warning(desk.screen.home, is_protected=is_protected))
    return wait_for(lambda: getattr(desk.in_focus(), "element", None), "the sheet")


@pytest.mark.parametrize(
    ("has_input_method", "cell", "typed"),
    [(False, "500\t", "10 of 20"), (False, "500\n", "10 of 20"), (True, f"{'5' * 120}\t", "127 of 137")],
    ids=["Tab", "Enter", "handed on late by an input method"],
)
def test_no_key_reaches_the_dialog_that_a_cell_brings_up(desk, tmp_path, has_input_method, cell, typed):
    if has_input_method:
        desk.screen.start_ibus("xkb:us::eng")
    assert open_sheet(desk).is_sheet
    with contextlib.closing(ScriptedAgent(tmp_path / "journal")) as agent:
        agent.look()
        result = agent.attempt("type", text=f"first\t{cell}okay\nmore\n")
    assert result.text.startswith(f"Only the first {typed} characters were typed.")
    assert "Too large" in desk.in_focus().question


def test_a_protected_sheet_gets_one_key_at_a_time(desk):
    assert not open_sheet(desk, is_protected=True).is_sheet


def test_the_picture_after_a_link_waits_for_as_long_as_the_page_loads(desk, tmp_path):
    def slowly(request):
        time.sleep(1.2)
        request.wfile.write(b"<title>There</title><body style='background: blue'>")

    with WebServer() as server:
        server.pages["/slow"] = (200, {"Content-Type": "text/html"}, slowly)
        desk.start_firefox(server.put("/", "<title>Here</title><a href=/slow>Onward</a>"), "Here")
        with contextlib.closing(ScriptedAgent(tmp_path / "journal")) as agent:
            agent.look()
            agent.do("left_click", desk.place_of("Onward").centre)
            red, _, blue = Image.open(io.BytesIO(agent.look().data)).getpixel((400, 400))
    assert red < 20 < 230 < blue
