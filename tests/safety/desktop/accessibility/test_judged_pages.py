"""Each page of fixtures/pages/judged.tsv, read in both real browsers and judged by the policy."""

import csv

import pytest

from safety.policy.concerns import strictest
from safety.policy.pressing import pressing
from safety.policy.target import Spot
from tests.support.page_series import PageSeries
from tests.support.programs import PAGES, open_desk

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
