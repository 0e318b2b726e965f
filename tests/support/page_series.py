"""Web pages that a real browser shows one after another."""

import time

from safety.desktop.elements import Reading
from safety.geometry import Point
from tests.support.waiting import wait_for

_PAGE = """<!doctype html><html lang="{language}"><meta charset="utf-8"><title>Page {number}</title>
<style>[data-t] {{ position: fixed; left: 40%; top: 45%; width: 30%; height: 30%; margin: 0; z-index: 9 }}</style>
<script>onkeydown = event => {{ if (event.key == "{key}") location = "{following}.html" }}</script>
<body>{body}"""
_PRESS_AGAIN_S = 2  # Firefox drops a key that comes just as a page has loaded


def _key_of(number):
    """The key that leads on from a page. The next page has another, so a second press cannot skip that."""
    return ("F2", "F8")[number % 2]


class PageSeries:
    """Takes each page's language and body, and yields the reading of its control that has the attribute `data-t`."""

    def __init__(self, desk, browser, pages):
        self._desk = desk
        self._count = len(pages)
        self._last_seen = []
        for number, (language, body) in enumerate(pages):
            page = _PAGE.format(language=language, number=number, following=number + 1, key=_key_of(number), body=body)
            (desk.screen.home / f"{number}.html").write_text(page, encoding="utf-8")
        getattr(desk, f"start_{browser}")((desk.screen.home / "0.html").as_uri(), "Page 0")
        window = desk.inspector.focused_window().rect
        self.point = Point(window.left + window.width * 55 // 100, window.top + window.height * 65 // 100)

    def __iter__(self):
        for number in range(self._count):
            self._pressed_at = float("-inf")
            yield wait_for(lambda number=number: self._reading(number), self._last_seen, seconds=60)

    def _reading(self, number):
        reading = self._desk.at(self.point)
        self._last_seen[:] = [f"the control of page {number}", self._desk.inspector.focused_window().title, reading]
        is_shown = isinstance(reading, Reading) and (reading.address or "").endswith(f"/{number}.html")
        if number and not is_shown and time.monotonic() - self._pressed_at > _PRESS_AGAIN_S:
            self._pressed_at = time.monotonic()
            self._desk.press(_key_of(number - 1))
        return reading if is_shown and reading.page else None
