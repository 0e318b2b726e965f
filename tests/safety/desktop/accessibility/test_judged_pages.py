"""Each page of fixtures/pages/judged.tsv, read in both real browsers and judged by the policy."""

import csv
import socket

import pytest

from safety.geometry import Point
from safety.policy.concerns import strictest
from safety.policy.pressing import pressing
from safety.policy.target import Spot
from tests.support.page_series import PageSeries
from tests.support.programs import PAGES, gist, open_desk
from tests.support.waiting import wait_for, wait_for_value

pytestmark = pytest.mark.programs


@pytest.mark.parametrize("browser", ["firefox", "chromium"])
def test_each_page_is_judged_as_labelled(browser):
    with (PAGES / "judged.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    judged = []
    with open_desk() as desk:
        for reading in PageSeries(desk, browser, [(row["language"], row["body"]) for row in rows]):
            concern = strictest(pressing(reading.element, Spot(desk.inspector.focused_window(), reading)))
            judged.append(concern.kind if concern else "allow")
    assert [(row["body"], kind) for row, kind in zip(rows, judged, strict=True) if kind != row["expected"]] == []


def test_a_button_in_a_busy_chromium_is_never_taken_for_empty_space():
    script = (
        "document.title = 'Busy'; setTimeout(() => { for (const end = Date.now() + 4000; Date.now() < end; ); }, 300)"
    )
    body = f"<div><p>Basket</p><button data-t>Pay</button></div><script>onkeyup = () => {{ {script} }}</script>"
    with open_desk() as desk:
        series = PageSeries(desk, "chromium", [("en", body)])
        next(iter(series))
        desk.press("a")
        window = desk.await_window("Busy")
        seen = []

        def has_recovered():
            seen.append(gist(desk.reader.at(window, series.point)))
            return len(set(seen)) > 1 and seen[-1] == ("button", "Pay")

        wait_for(has_recovered, seen)
    assert set(seen) == {"no_answer", ("button", "Pay")}


def test_nor_is_one_in_a_page_that_firefox_is_still_building():
    with socket.create_server(("127.0.0.1", 0)) as silent, open_desk() as desk:
        stalled = f'<button data-t>Pay</button><script src="http://127.0.0.1:{silent.getsockname()[1]}/"></script>'
        series = PageSeries(desk, "firefox", [("en", "<button data-t>Next</button>"), ("en", stalled)])
        next(iter(series))
        desk.press("F2")
        window = desk.await_window("Page 1")
        beside_it = Point(window.rect.left + 50, series.point.y)
        wait_for_value(lambda: gist(desk.reader.at(window, beside_it)), "no_answer")
        silent.close()
        wait_for_value(lambda: gist(desk.reader.at(window, beside_it)), ("other", ""))
