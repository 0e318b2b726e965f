"""How many of the person's keys could be noticed on KDE. After setup.sh:

tests/wayland/inside.sh python -m tests.wayland.measure_kde
"""

import random
import tempfile
import threading
import time
from pathlib import Path

from tests.wayland.kde import IdleNotifications, Keyboard, Screen

TRIALS = 100
_LETTER = 38
_F6 = 72
_CHARACTERS_A_SECOND = 50
_CHARACTERS = 5
_STARTING_S = 5
# It keeps the screen awake, as a video player does.
_PLAYER = """
imports.gi.versions.Gtk = '4.0';
const {Gtk} = imports.gi, application = new Gtk.Application();
application.connect('activate', () => {
    const window = new Gtk.ApplicationWindow({application});
    window.present();
    imports.gi.GLib.timeout_add(0, 1000, () => void application.inhibit(window, Gtk.ApplicationInhibitFlags.IDLE, ''));
});
application.run([]);
"""


def missed_while_typing(person, agent, notifications, chance):
    """A key is noticed if there are more notifications than the agent has sent events."""
    gap_s = 1 / _CHARACTERS_A_SECOND / 2
    notifications.take_count()
    cutting_in = threading.Timer(chance.uniform(0, 2 * _CHARACTERS * gap_s), person.key, [_F6], {"down": True})
    cutting_in.start()
    for down in (True, False) * _CHARACTERS:
        agent.key(_LETTER, down=down)
        time.sleep(gap_s)
    cutting_in.join()
    is_missed = notifications.take_count() <= 2 * _CHARACTERS
    person.key(_F6, down=False)
    return is_missed


def missed_alone(person, notifications):
    notifications.take_count()
    person.press(_F6)
    return not notifications.take_count()


def main(screen):
    person = Keyboard(screen)
    agent = Keyboard(screen)
    notifications = IdleNotifications(screen)
    chance = random.Random(1)
    print(screen.run("kwin_wayland", "--version").stdout.strip())
    print(f"A key alone: missed in {sum(missed_alone(person, notifications) for _ in range(TRIALS))} of {TRIALS}")
    missed = sum(missed_while_typing(person, agent, notifications, chance) for _ in range(TRIALS))
    print(f"A key while the agent types {_CHARACTERS_A_SECOND} characters a second: missed in {missed} of {TRIALS}")
    (program := screen.home / "player.js").write_text(_PLAYER)
    screen.start("gjs", program)
    time.sleep(_STARTING_S)
    missed = sum(missed_alone(person, notifications) for _ in range(TRIALS))
    print(f"A key alone, beside a window that keeps the screen awake: missed in {missed} of {TRIALS}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Screen(Path(home)) as kde:
        main(kde)
