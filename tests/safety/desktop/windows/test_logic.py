"""The parts of the Windows backend that need no Windows."""

import itertools

import pytest

from safety.actions.keys import MODIFIERS, NAMED_KEYS
from safety.desktop.windows import virtual_keys
from safety.desktop.windows.coordinates import confined, normalised
from safety.geometry import Point, Rect

# A 4K monitor to the left of the primary one, and higher.
MONITORS = [Rect(0, 0, 1920, 1080), Rect(-3840, -600, 3840, 2160)]


@pytest.mark.parametrize("whole", [Rect.around(MONITORS), Rect(0, 0, 1366, 768), Rect(-7680, 0, 15360, 2160)])
def test_every_pixel_is_reached_whatever_the_origin(whole):
    for x, y in zip(range(whole.left, whole.right), itertools.cycle(range(whole.top, whole.bottom))):
        across, down = normalised(Point(x, y), whole)
        assert (whole.left + across * whole.width // 65536, whole.top + down * whole.height // 65536) == (x, y)


@pytest.mark.parametrize(
    ("pushed", "stops"),
    [((-3900, -700), (-3840, -600)), ((1950, -12), (1919, 0)), ((-5, 5), (-5, 5)), ((2000, 1100), (1919, 1079))],
)
def test_a_mouse_pushed_past_a_corner_is_in_it(pushed, stops):
    assert confined(Point(*pushed), MONITORS) == stops


def test_every_named_key_can_be_sent_and_the_hotkey_is_known_by_code_and_place():
    assert set(virtual_keys.CODES) >= {*MODIFIERS, *NAMED_KEYS}
    assert virtual_keys.names_of(0xA3, 0x1D) == {"ctrl"}
    assert virtual_keys.names_of(ord("T"), 0x25) == {"t", "k"}  # Dvorak
