import asyncio

from safety.actions.keys import parse_chord
from safety.geometry import Rect
from safety.interlock.client import InterlockClient
from safety.interlock.messages import Setup, Stopped, UserActivity
from safety.system.pickled_messages import encode


async def stops_heard(last_words):
    """The interlock says them and is gone, and a beat is sent before they are read."""
    heard = []
    ends = []
    loop = asyncio.get_running_loop()

    def answer_the_setup():
        loop.remove_reader(ends[0])
        ends[0].sendall(encode(UserActivity()))

    async def launch(far_end):
        ends.append(far_end.dup())
        loop.add_reader(ends[0], answer_the_setup)

    client = InterlockClient(heard.append, launch)
    await client.start(Setup(Rect(0, 0, 800, 600), parse_chord("ctrl+alt+shift+k"), (), None))
    with ends[0] as far_end:
        far_end.sendall(b"".join(map(encode, last_words)))
    client.beat()
    await client.refresh()  # answered by the loss of the line
    await client.close()
    return [message.reason for message in heard if isinstance(message, Stopped)]


def test_the_reason_for_a_stop_is_heard_although_a_beat_finds_the_interlock_gone():
    assert asyncio.run(stops_heard([Stopped("hotkey")]))[0] == "hotkey"


def test_an_interlock_that_goes_without_a_word_is_a_stop_by_the_watchdog():
    assert asyncio.run(stops_heard([])) == ["watchdog"]
