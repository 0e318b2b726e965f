"""How long it takes to read a control in a web page with all its evidence, on a small page and on very large ones.

Run it with `python -m tests.benchmarks.page_evidence`.
"""

import statistics
import time
from unittest import mock

from safety.desktop.accessibility import reading
from safety.desktop.elements import Reading
from tests.benchmarks.find_target import timed
from tests.support.page_series import PageSeries
from tests.support.programs import open_desk

ROUNDS = 30
GOAL_MS = 50
_BUTTON = "<p>Your Visa will be charged €5.</p><button data-t>Continue</button>"
_FIELD = "<p><label>Line <input value='Some text'></label>"
PAGES = {
    "A form of 5 fields": f"<h1>Order</h1><form>{_FIELD * 5}{_BUTTON}</form>",
    "10,000 elements after the form": f"<h1>Order</h1><form>{_BUTTON}</form>" + "<p>A row <a href=#>more</a>" * 5000,
    "10,000 elements before the button": "<ul>" + "<li>A row <a href=#>more</a>" * 5000 + f"</ul>{_BUTTON}",
    "10,000 elements in the form": "<form><table>" + "<tr><td>Row<td><input title=Count>" * 2500 + f"</table>{_BUTTON}",
}


def timing_evidence(times):
    """Adds the milliseconds of each gathering to the list."""
    gather = reading.evidence_about

    def timed_gather(control):
        evidence, milliseconds = timed(gather, control)
        times.append(milliseconds)
        return evidence

    return mock.patch.object(reading, "evidence_about", timed_gather)


def main():
    print(f"{'Medians, in ms':46}{'evidence':>9}{'in all':>9}   (goal for the evidence: {GOAL_MS})")
    for browser in ("firefox", "chromium"):
        with open_desk() as desk:
            series = PageSeries(desk, browser, [("en", body) for body in PAGES.values()])
            for name, _ in zip(PAGES, series, strict=True):
                window = desk.inspector.focused_window()
                time.sleep(3)  # for the browser to finish loading
                with timing_evidence(gathering := []):
                    results = [timed(desk.reader.at, window, series.point) for _ in range(ROUNDS)]
                whole = sum(isinstance(one, Reading) and "charged" in one.page.nearby for one, _ in results)
                figures = f"{statistics.median(gathering):9.1f}{statistics.median(ms for _, ms in results):9.1f}"
                print(f"{browser:10}{name:36}{figures}   with the charge: {whole} of {ROUNDS}", flush=True)


if __name__ == "__main__":
    main()
