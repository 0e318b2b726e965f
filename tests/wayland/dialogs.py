"""The person's answers to GNOME's own dialogs."""

from tests.support.keycodes import HOTKEY
from tests.support.waiting import wait_for

SHORTCUTS = "Add Keyboard Shortcuts"
SHARE = "Remote Desktop"
_BLUE = (0x35, 0x84, 0xE4)


class Dialogs:
    def __init__(self, screen, human):
        self._screen = screen
        self._human = human

    def _open(self, title):
        """Returns its left, top and right, once its yes is drawn."""
        window = self._screen.activate(title)

        def drawn():
            left, top, width, _ = self._screen.place_of(window)
            return self._is_blue(left + width - 14, top + 23) and (left, top, left + width)

        return wait_for(drawn, f"{title!r} to be drawn")

    def _is_blue(self, x, y):
        return all(
            abs(one - other) < 30 for one, other in zip(self._screen.picture().getpixel((x, y)), _BLUE, strict=True)
        )

    def _close(self, title, x, y):
        self._human.click(x, y)
        wait_for(lambda: not self._screen.window(title), f"{title!r} to close")

    def cancel(self, title):
        left, top, _ = self._open(title)
        self._close(title, left + 40, top + 23)

    def until_trial(self, is_on_trial):
        """GNOME asks about the hotkey only the first time."""
        wait_for(lambda: is_on_trial() or self._screen.window(SHORTCUTS), "the hotkey to be asked for", 60)
        if not is_on_trial():
            _, top, right = self._open(SHORTCUTS)
            self._close(SHORTCUTS, right - 40, top + 23)
            wait_for(is_on_trial, "the trial")

    def share(self, *, with_interaction=True, monitor=1):
        if self._screen.monitor_count > 1:
            self._choose(monitor)
        _, top, right = self._open(SHARE)
        if with_interaction:
            self._human.click(right - 200, top + 105)
            wait_for(lambda: self._is_blue(right - 90, top + 105), "the switch to be on")
        self._close(SHARE, right - 40, top + 23)

    def _choose(self, monitor):
        """One of two, which are drawn side by side."""
        window = self._screen.activate(SHARE)

        def drawn():
            left, top, width, _ = self._screen.place_of(window)
            return self._is_blue(left + width - 90, top + 160) and (left + width * (2 * monitor - 1) // 4, top + 360)

        self._human.click(*wait_for(drawn, "the monitors to be drawn"))

    def grant_all(self, agent):
        if not self._screen.has_helper:
            self.until_trial(lambda: agent.is_on_trial)
            self._human.press(*HOTKEY)
        self.share(monitor=agent.config.monitor.number)
