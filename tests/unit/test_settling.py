"""When a screenshot is taken, for what the screen does after a click."""

import pytest
from PIL import Image

from safety.view.settling import GIVE_UP_S, QUIET_S, REACTION_S, Settling

BUTTON, PANEL, CARET = (0, 0, 40, 20), (50, 0, 150, 100), (160, 10, 162, 30)


def frame(*patches):
    image = Image.new("RGB", (200, 100))
    for box, level in patches:
        image.paste((level,) * 3, box)
    return image


def settled_at(patches_at):
    settling = Settling(frame(), 0, expects_reaction=True, control=BUTTON)
    for now in (step / 100 for step in range(1000)):
        settling.see(frame(*patches_at(now)), now)
        if now >= settling.ends_at:
            return now
    return None


def test_a_prompt_change_is_taken_soon_whatever_a_caret_does():
    assert settled_at(lambda now: [(PANEL, 255), (CARET, 255 * (int(now * 50) % 2))]) <= QUIET_S + 0.03


@pytest.mark.parametrize("delay", [0.02, 0.1, 0.2, 0.4])
def test_a_button_that_lights_up_is_not_yet_the_reaction(delay):
    assert settled_at(lambda now: [(BUTTON, 255), (PANEL, 255 * (now >= delay))]) > delay


@pytest.mark.parametrize(
    "patch_at",
    [lambda share: (PANEL, round(255 * share**3)), lambda share: ((50, 0, 50 + round(150 * share**2), 100), 255)],
)
def test_an_animation_that_begins_slowly_is_waited_out(patch_at):
    assert 1.5 <= settled_at(lambda now: [patch_at(min(1, now / 1.5))]) < GIVE_UP_S


def test_no_change_and_a_video_each_have_a_cap():
    assert settled_at(lambda _: []) == REACTION_S
    assert settled_at(lambda now: [(PANEL, 100 + int(now * 30) % 2 * 100)]) == GIVE_UP_S
