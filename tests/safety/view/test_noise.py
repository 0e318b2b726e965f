"""Which changes count as those of a video, and for how long."""

from PIL import Image

from safety.view.frames import Change
from safety.view.noise import Noise

PAGE = (0, 0, 1200, 600)
PANEL = (900, 300, 1100, 500)


def change(*boxes):
    difference = Image.new("RGB", PAGE[2:])
    for box in boxes:
        difference.paste("white", box)
    return Change.between(Image.new("RGB", PAGE[2:]), difference, None)


def ball(left):
    return left, 100, left + 80, 180


def noise_of_a_ball():
    """It was learnt at second 0, from a wait in which the whole page changed once, too."""
    noise = Noise()
    noise.learn([change(PAGE), *(change(ball(left)) for left in range(0, 50, 5))], 0)
    return noise


def test_only_what_kept_changing_is_left_out():
    assert noise_of_a_ball().removed_from(change(ball(50), PANEL)).boxes == [PANEL]


def test_motion_is_followed_and_a_change_beside_it_is_not():
    noise = noise_of_a_ball()
    for frame, left in enumerate(range(50, 600, 10)):
        noise.follow(change(ball(left), PANEL), frame / 30, is_before_input=False)
        assert noise.removed_from(change(ball(left), PANEL)).boxes == [PANEL]


def test_motion_is_found_again_after_the_model_has_thought():
    noise = noise_of_a_ball()
    noise.follow(change(ball(45), ball(600)), 20, is_before_input=True)
    assert noise.removed_from(change(ball(605), PANEL)).boxes == [PANEL]


def test_a_place_counts_again_once_it_has_been_still():
    noise = noise_of_a_ball()
    noise.follow(change(PANEL), 1.1, is_before_input=True)
    assert noise.removed_from(change(ball(45), PANEL)).boxes == [ball(45), PANEL]
