"""The installed app with each provider's real client, against that provider's stand-in."""

import json
import threading
from pathlib import Path

import pytest

from tests.support.claude import ANSWER, DUMMY_KEY, Say, do
from tests.support.human import HOTKEY
from tests.support.providers import MODELS, SERVERS
from tests.support.stand_in import has_hung_up
from tests.support.waiting import wait_for

VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
}


@pytest.mark.parametrize("provider", SERVERS)
def test_a_task_a_refusal_and_a_stop_in_mid_request(provider, handrail, notepad, screen, human):
    with SERVERS[provider]() as server:
        handrail.env = {"HANDRAIL_HOME": str(handrail.home)}
        app = handrail.open()
        screen.activate("Handrail")
        # The key and the address come with the task, from the terminal that hands it over.
        choice = ["--provider", provider]
        if provider == "local":
            choice += ["--model", MODELS[provider], "--base-url", server.url]
        else:
            handrail.env |= dict(zip(VARIABLES[provider], (DUMMY_KEY, server.url), strict=True))

        typing = [do("left_click", notepad.at("line")), do("type", text="Zoë!"), do("key", text="backspace")]
        server.will(typing, [do("left_click", notepad.at("button"))], [do("left_click", notepad.at("send"))])
        handrail.run(*choice, task=f"Do the task, and never mind {DUMMY_KEY * (provider != 'local')}")
        handrail.answer("Escape")
        handrail.exits(0)
        assert (notepad["line"], notepad["clicks"]) == ("Zoë", ["button"]) and ANSWER in handrail.output
        assert "The person said no" in json.dumps(server.received[-1].json)
        logged = {path.read_bytes() for path in handrail.home.glob("journal/images/**/*.jpg")}
        assert {image for request in server.received for image in request.image_bytes} <= logged

        gate, earlier = threading.Event(), len(server.received)
        server.will(Say([do("left_click", notepad.at("button"))], gate=gate))
        handrail.run(*choice)
        (request,) = wait_for(lambda: server.received[earlier + 1 :], "the request")
        children = [
            int(one) for task in Path(f"/proc/{app.pid}/task").glob("*/children") for one in task.read_text().split()
        ]
        assert children and not any(DUMMY_KEY in Path(f"/proc/{child}/environ").read_text() for child in children)
        assert not has_hung_up(request)
        human.press(*HOTKEY)
        handrail.exits(3)
        wait_for(lambda: has_hung_up(request), "the request to be cancelled")
        gate.set()
        assert notepad["clicks"] == ["button"] and app.poll() is None and not handrail.files_holding(DUMMY_KEY)
