"""Firefox, Calc and Thunar as they fill a benchmark's screen.

Each opener returns a function that finds the points to click. Until that is called, nothing has read the program.
"""

import contextlib
import time

from safety.desktop.accessibility.atspi.constants import Kind
from tests.benchmarks.rig import rig
from tests.support.programs import ProgramDesktop
from tests.support.waiting import wait_for

_START_UP_S = 5  # a program goes on loading after its window shows
_CATALOGUE = """<!doctype html><html lang=en><title>Catalogue</title><h1>Catalogue</h1>
<form><label>Search <input name=q></label> <button type=button id=next>Next page</button></form>
<table id=rows></table><script>
let page = 0;
(next.onclick = () => {
  page++;
  rows.innerHTML = Array.from({length: 25}, (_, row) =>
    `<tr><td><a href=#${row}>Article ${page * 25 + row}</a><td>${(page * 7 + row * 13) % 90} in stock`).join("");
})();
</script>"""


@contextlib.contextmanager
def rig_with_programs():
    with rig() as bench:
        bench.screen.turn_accessibility(on=True)
        bench.documents.mkdir()
        with contextlib.closing(ProgramDesktop(bench.screen)) as desk:
            yield bench, desk


def maximise(desk):
    desk.screen.run("wmctrl", "-r", ":ACTIVE:", "-b", "add,maximized_vert,maximized_horz")
    wait_for(lambda: desk.inspector.focused_window().rect.width == desk.screen.size[0], "the window to fill the screen")
    time.sleep(_START_UP_S)


def open_firefox(desk, folder):
    """Each click is on a button that replaces a table of 25 links."""
    (page := folder / "catalogue.html").write_text(_CATALOGUE)
    desk.start_firefox(page.as_uri(), "Catalogue")
    maximise(desk)
    return lambda: [desk.place_of("Next page").centre]


def open_calc(desk, folder, rows=60):
    """Each click selects another cell of a filled sheet."""
    cells = (f"<table:table-cell><text:p>Item {number}</text:p></table:table-cell>" * 12 for number in range(rows))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    (sheet := folder / "sheet.fods").write_text(
        f'<?xml version="1.0"?><office:document {names} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>'
        f"<table:table>{table}</table:table></office:spreadsheet></office:body></office:document>"
    )
    desk.start_office("calc", sheet)
    maximise(desk)
    return lambda: _spread_over(desk.place_of(None, Kind.TABLE), (60, 150), (126, 92))


def open_thunar(desk, folder):
    """Each click selects another of 200 files, in the view of icons that Thunar starts with."""
    for number in range(200):
        (folder / f"Letter {number}.txt").write_text("Dear Ms Vane")
    desk.start("thunar", folder, title=folder.name)
    maximise(desk)
    return lambda: _spread_over(desk.place_of(None, Kind.DIRECTORY_PANE), (55, 135), (104, 95))


def _spread_over(area, first, pitch):
    """Points of a grid, in an order in which no two in a row are neighbours."""
    places = ((number * 3 % 7, number % 5) for number in range(35))
    return [(area.left + first[0] + column * pitch[0], area.top + first[1] + row * pitch[1]) for column, row in places]
