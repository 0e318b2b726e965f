"""The hotkey stops the agent however it is pressed, and does nothing else."""

import contextlib

import pytest
from Xlib import X, display

from tests.support.human import ALT, CAPS_LOCK, CTRL, HOTKEY, SHIFT, K
from tests.support.waiting import stays, wait_for

pytestmark = pytest.mark.small_screen

RIGHT_ALT = 108
SUPER = 133
NUM_LOCK = 77
DVORAK_K = 55


@pytest.fixture
def presses(screen):
    """Reads the keycodes that a window in focus has been sent."""

    def read():
        x.sync()
        events = [x.next_event() for _ in range(x.pending_events())]
        codes.extend(event.detail for event in events if event.type == X.KeyPress)
        return codes

    codes = []
    with contextlib.closing(display.Display(screen.name)) as x:
        window = x.screen().root.create_window(50, 50, 200, 200, 0, X.CopyFromParent, event_mask=X.KeyPressMask)
        window.set_wm_name("Listener")
        window.map()
        x.sync()
        screen.activate("Listener")
        yield read


@pytest.mark.parametrize(
    ("layout", "earlier", "keys"),
    [
        ("us", (CAPS_LOCK, NUM_LOCK), (SUPER, *HOTKEY)),
        ("ru", (), HOTKEY),
        ("us -variant dvorak", (), (CTRL, ALT, SHIFT, DVORAK_K)),
        ("de", (), (CTRL, RIGHT_ALT, SHIFT, K)),
        ("us,ru -option grp:alt_shift_toggle", (), HOTKEY),
    ],
)
def test_it_reaches_no_program(layout, earlier, keys, screen, presses, human, start_agent):
    screen.run("setxkbmap", *layout.split())
    agent = start_agent()
    for key in (*earlier, K):
        human.press(key)
    assert presses().count(K) == 1
    presses().clear()
    human.hold(*keys[:-1])
    wait_for(agent.is_paused, "the pause")
    stays(lambda: not agent.ending.done(), 0.1)
    human.press(keys[-1])
    assert agent.stopped_by() == "hotkey" and keys[-1] not in presses()


def test_nor_does_it_when_held_or_pressed_again_until_some_time_has_passed(presses, human, start_agent):
    agent = start_agent()
    human.hold(*HOTKEY)
    assert agent.stopped_by() == "hotkey"
    stays(lambda: K not in presses(), 2.5, "the key repeated into the program")
    human.let_go(K)
    human.press(K)
    assert K not in presses()
    wait_for(lambda: agent.supervisor._interlock._process.returncode == 0, "the interlock to end")
    human.press(K)
    assert K in presses()


def test_its_letter_alone_can_be_typed_straight_after_the_stop(presses, human, start_agent):
    agent = start_agent()
    human.hold(CTRL, ALT, SHIFT)
    wait_for(agent.is_paused, "the pause")
    human.press(K)
    assert agent.stopped_by() == "hotkey"
    human.let_go(CTRL, ALT, SHIFT)
    wait_for(lambda: human.press(K) or K in presses(), "the letter", 1.5)


def test_nor_a_program_that_has_reserved_it(human, start_agent):
    mask = X.ControlMask | X.Mod1Mask | X.ShiftMask
    human.x.screen().root.grab_key(K, mask, False, X.GrabModeAsync, X.GrabModeAsync)
    human.x.sync()
    agent = start_agent()
    human.press(*HOTKEY)
    assert agent.stopped_by() == "hotkey"
    human.x.sync()
    assert X.KeyPress not in [human.x.next_event().type for _ in range(human.x.pending_events())]


@pytest.mark.parametrize("taps", [(CTRL, ALT, SHIFT), (SHIFT, SHIFT, ALT, CTRL, CTRL)], ids=["latched", "locked"])
def test_with_sticky_keys_it_may_be_pressed_key_by_key(taps, screen, presses, human, start_agent):
    screen.run("xkbset", "sticky", "-twokey", "latchlock")
    agent = start_agent(confirm="off")
    for key in (CTRL, ALT, "a", SHIFT, K):
        human.press(key)
    agent.look()
    presses().clear()
    for key in taps:
        human.press(key)
    agent.look()
    agent.do("key", text="F5")  # the person is slow, and the agent has gone on
    human.press(K)
    assert agent.stopped_by() == "hotkey" and K not in presses()
