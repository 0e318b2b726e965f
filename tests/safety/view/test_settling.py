"""When a screenshot is taken, for what the screen does after a click."""

import io
import random

import pytest
from PIL import Image, ImageChops

from safety.geometry import Size
from safety.view.frame_history import FrameHistory
from safety.view.frames import Comparer, Encoder
from safety.view.settling import GIVE_UP_S, QUIET_AFTER_CLICK_S, REACTION_S, Settling

BUTTON = (0, 0, 40, 20)
PANEL = (50, 0, 150, 100)
CARET = (160, 10, 162, 30)
LEFT_BUTTON = (0, 70, 40, 90)
STATUS = (170, 80, 190, 95)
SCROLL_BAR = (294, 0, 300, 100)


def frame(*patches):
    image = Image.new("RGB", (300, 100))
    for box, level in patches:
        image.paste((level,) * 3, box)
    return image


def settled_at(patches_at, **expected):
    settling = Settling(0, expects_reaction=True, controls=[BUTTON, LEFT_BUTTON], **expected)
    compare = Comparer()
    before = frame()
    for now in (step / 100 for step in range(1000)):
        may_end = now >= settling.may_end_at
        settling.see(change := compare(before, current := frame(*patches_at(now))), now)
        before = current if change else before
        if now >= settling.ends_at:
            assert may_end
            return now
    return None


def test_a_prompt_change_is_taken_soon_whatever_a_caret_does():
    assert settled_at(lambda now: [(PANEL, 255), (CARET, 255 * (int(now * 50) % 2))]) <= QUIET_AFTER_CLICK_S + 0.03


@pytest.mark.parametrize("delay", [0.02, 0.1, 0.2, 0.4])
def test_buttons_that_light_up_or_go_out_are_not_yet_the_reaction(delay):
    assert settled_at(lambda now: [(BUTTON, 255), (LEFT_BUTTON, 255), (PANEL, 255 * (now >= delay))]) > delay


@pytest.mark.parametrize(
    "patch_at",
    [lambda share: (PANEL, round(255 * share**3)), lambda share: ((50, 0, 50 + round(150 * share**2), 100), 255)],
)
def test_an_animation_that_begins_slowly_is_waited_out(patch_at):
    assert 1.5 <= settled_at(lambda now: [patch_at(min(1, now / 1.5))]) < GIVE_UP_S


@pytest.mark.parametrize("delay", [0.06, 0.2, 0.4])
def test_a_line_of_status_is_not_yet_the_answer_to_a_command(delay):
    assert settled_at(lambda now: [(STATUS, 255), (PANEL, 255 * (now >= delay))], least_cells=8) > delay


def test_a_large_answer_to_a_command_is_taken_soon():
    assert settled_at(lambda _: [(STATUS, 255), (PANEL, 255)], least_cells=8) <= QUIET_AFTER_CLICK_S + 0.01


def test_a_selection_is_taken_soon_with_its_line_of_status_while_a_scroll_bar_fades():
    def patches_at(now):
        return [(PANEL, 255), (STATUS, 255 * (now >= 0.03)), (SCROLL_BAR, min(255, round(now * 400)))]

    assert 0.03 < settled_at(patches_at) <= QUIET_AFTER_CLICK_S + 0.04


@pytest.mark.parametrize("delay", [0, 0.03, 0.08])
def test_a_file_managers_status_bar_is_waited_for_and_ends_the_wait(delay):
    taken_at = settled_at(lambda now: [(PANEL, 255), (STATUS, 255 * (now >= delay))], status_bar=STATUS)
    assert taken_at == pytest.approx(max(delay, QUIET_AFTER_CLICK_S))


def test_a_status_bar_that_stays_the_same_or_keeps_changing_is_no_sign():
    assert settled_at(lambda _: [(PANEL, 255)], status_bar=STATUS) == 0.1
    assert settled_at(lambda now: [(PANEL, 255), (STATUS, round(200 * min(now, 1)))], status_bar=STATUS) >= 1
    assert settled_at(lambda now: [(STATUS, 255), (PANEL, 255 * (now >= 0.03))], status_bar=STATUS) > 0.03


def test_a_spinner_in_the_button_is_waited_out_after_a_change_elsewhere():
    assert settled_at(lambda now: [(PANEL, 255), (BUTTON, 100 + int(min(now, 1) * 30) % 2 * 100)]) >= 1


def test_no_change_and_a_video_each_have_a_cap():
    assert settled_at(lambda _: []) == REACTION_S
    assert settled_at(lambda now: [(PANEL, 100 + int(now * 30) % 2 * 100)]) == GIVE_UP_S


@pytest.mark.parametrize("size", [Size(300, 100), Size(213, 71), Size(107, 36)])
def test_a_picture_made_from_changes_is_the_one_made_whole(size):
    chance = random.Random(1)
    encoder = Encoder(size, Comparer())
    patches = []
    for _ in range(40):
        for left, top in ((chance.randrange(300), chance.randrange(100)) for _ in range(2)):
            box = (left, top, left + chance.randint(1, 30), top + chance.randint(1, 30))
            patches.append((box, chance.randrange(256)))
        pictures = (one.picture_of(frame(*patches)) for one in (encoder, Encoder(size, Comparer())))
        difference = ImageChops.difference(*(Image.open(io.BytesIO(picture.data)) for picture in pictures))
        assert max(most for _, most in difference.getextrema()) < 12


def test_a_comparison_of_the_painted_boxes_finds_what_one_of_whole_frames_does():
    chance = random.Random(1)
    history = FrameHistory()
    patches = []
    frames = [frame()]
    history.add(frames[0], None)
    for _ in range(60):
        corners = [(chance.randrange(270), chance.randrange(70)) for _ in range(chance.randint(1, 3))]
        boxes = [(left, top, left + chance.randint(1, 30), top + chance.randint(1, 30)) for left, top in corners]
        patches += [(box, chance.choice((0, 8, 255))) for box in boxes]
        frames.append(frame(*patches))
        history.add(frames[-1], boxes)
        for earlier in frames[-4:-1]:
            assert history.painted_between(earlier, frames[-1])
            assert Comparer(history)(earlier, frames[-1]) == Comparer()(earlier, frames[-1])
        history.narrow(frames[-1], Comparer()(*frames[-2:]).boxes)
    history.add(unrelated := frame(), None)
    assert history.painted_between(frames[-1], unrelated) is None
