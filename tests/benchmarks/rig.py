"""A private desktop full of text, the installed app, and a model that answers at once and keeps time."""

import contextlib
import io
import itertools
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from PIL import Image, ImageDraw, ImageFont

from tests.support.claude import Claude
from tests.support.human import Human
from tests.support.installed import Handrail
from tests.support.screen import Screen
from tests.support.scripted_agent import ScriptedAgent

ROOT = Path(__file__).parents[2]
FULL_HD = (1920, 1080)
FOUR_K = (3840, 2160)


class Exchange(NamedTuple):
    arrived: float
    answered: float
    size: int


class TimedClaude(Claude):
    """It keeps only what `on_request` does, since a long session's requests would fill the memory."""

    def __init__(self, monitor):
        super().__init__(monitor)
        self.exchanges = []
        self.on_request = lambda received: None
        model = self

        class Timed(self.RequestHandlerClass):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                arrived = time.monotonic()
                self.rfile = io.BytesIO(body)
                super().do_POST()
                model.exchanges.append(Exchange(arrived, time.monotonic(), len(body)))

        self.RequestHandlerClass = Timed

    def events(self, received, turn):
        self.on_request(received)
        self.received[:-1] = [None] * (len(self.received) - 1)
        return super().events(received, turn)

    @property
    def gaps(self):
        """From each reply to the next request: all that Handrail adds. The first is that of the opening look."""
        return [after.arrived - before.answered for before, after in itertools.pairwise(self.exchanges)]


class Rig:
    def __init__(self, screen, human, claude):
        self.screen = screen
        self.human = human
        self.claude = claude
        self.handrail = Handrail(screen, human, claude)
        self.documents = screen.home / "Papers"

    def session(self, *turns, **settings):
        self.claude.will(*turns)
        self.handrail.configure(max_steps=10_000, max_cost_usd=100, daily_cost_usd=100, **settings)
        self.handrail.run()
        self.handrail.exits(0, seconds=30 + len(turns) * 2)

    def baseline(self, *order):
        (self.screen.home / ".Xauthority").touch()
        python = ROOT / ".tools/baseline/bin/python"
        script = Path(__file__).with_name("baseline.py")
        return json.loads(self.screen.run(python, "-P", script, json.dumps(order)).stdout.splitlines()[-1])

    def scripted_agent(self, **config):
        return contextlib.closing(ScriptedAgent(self.screen.home / "journal", **config))


@contextlib.contextmanager
def rig(size=FULL_HD):
    """The journal is on the disk, as a person's is."""
    with (
        tempfile.TemporaryDirectory() as home,
        Screen(Path(home), size) as screen,
        mock.patch.dict(os.environ, screen.env, clear=True),
        TimedClaude((0, 0, *size)) as claude,
        contextlib.closing((human := Human(screen)).x),
    ):
        _fill_with_text(human.x, size)
        yield Rig(screen, human, claude)


def _fill_with_text(x, size):
    """An empty desktop would compress to nearly nothing."""
    page = Image.new("RGB", size, "white")
    chance = random.Random(1)
    words = [*json.__doc__.split(), *random.__doc__.split()]
    draw = ImageDraw.Draw(page)
    font = ImageFont.load_default(size[1] // 72)
    for top in range(0, size[1], size[1] // 45):
        draw.text((size[0] // 3, top), " ".join(chance.choices(words, k=40)), "black", font)
    root = x.screen().root
    pixmap = root.create_pixmap(*size, 24)
    pixmap.put_pil_image(pixmap.create_gc(), 0, 0, page)
    root.change_attributes(background_pixmap=pixmap)
    root.clear_area()
    x.sync()


def median_ms(seconds):
    return statistics.median(seconds) * 1000


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]
