"""What Handrail must still notice where it saves time: a dialog between two cells, and a page that is loading."""

import contextlib
import io
import time

import pytest
from PIL import Image

from tests.support.programs import open_desk
from tests.support.scripted_agent import ScriptedAgent
from tests.support.waiting import wait_for
from tests.support.web_server import WebServer

pytestmark = pytest.mark.programs

_NAMES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.{2 if name == "of" else 0}"'
    for name in ("office", "table", "text", "of")
)
# The second cell of the first row asks before it takes a number above 9.
_SHEET = f"""<?xml version="1.0"?><office:document {_NAMES} office:version="1.2"
office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>
<table:content-validations><table:content-validation table:name="digit"
table:condition="of:cell-content-is-whole-number() and cell-content()&lt;10">
<table:error-message table:message-type="warning" table:display="true"><text:p>Too large</text:p></table:error-message>
</table:content-validation></table:content-validations><table:table table:protected="{{protected}}"><table:table-row>
<table:table-cell/><table:table-cell table:content-validation-name="digit"/></table:table-row></table:table>
</office:spreadsheet></office:body></office:document>"""


@pytest.fixture
def desk():
    with open_desk() as desk:
        yield desk


def open_sheet(desk, *, is_protected=False):
    (path := desk.screen.home / "sheet.fods").write_text(_SHEET.format(protected=str(is_protected).lower()))
    desk.start_office("calc", path)
    return wait_for(lambda: getattr(desk.in_focus(), "element", None), "the sheet")


@pytest.mark.parametrize("ending", ["\t", "\n"], ids=["Tab", "Enter"])
def test_no_key_reaches_the_dialog_that_a_cell_brings_up(desk, tmp_path, ending):
    assert open_sheet(desk).is_sheet
    with contextlib.closing(ScriptedAgent(tmp_path / "journal")) as agent:
        agent.look()
        result = agent.attempt("type", text=f"first\t500{ending}okay\nmore\n")
    assert result.text.startswith("Only the first 10 of 20 characters were typed.")
    assert "Too large" in desk.in_focus().question


def test_nor_does_one_when_an_input_method_hands_the_keys_on_late(desk, tmp_path):
    desk.screen.start_ibus("xkb:us::eng")
    assert open_sheet(desk).is_sheet
    with contextlib.closing(ScriptedAgent(tmp_path / "journal")) as agent:
        agent.look()
        result = agent.attempt("type", text=f"first\t{'5' * 120}\tokay\nmore\n")
    assert result.text.startswith("Only the first 127 of 137 characters were typed.")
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
