"""The ways in which an MCP client or its bridge can go away, and calls that are sent together."""

import json
import subprocess

import pytest

from tests.support.installed import APPROVAL, CONSENT
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


class RawClient:
    """Speaks to the bridge over bare pipes, which it can close one by one."""

    def __init__(self, handrail):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.bridge = handrail.screen.start(handrail.command, "mcp", env=handrail.env, **pipes)
        self.last_id = 0
        client = {"name": "Raw", "version": "1"}
        self._request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.result()
        self.send(method="notifications/initialized")

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.bridge.stdin, flush=True)

    def call(self, action, **arguments):
        self._request("tools/call", name=f"computer_{action}", arguments=arguments, _meta={"progressToken": 1})

    def result(self):
        while "result" not in (message := json.loads(self.bridge.stdout.readline())):
            pass
        return message["result"]

    def _request(self, method, **params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)


def start_session(handrail):
    client = RawClient(handrail)
    client.call("screenshot")
    handrail.screen.activate(CONSENT)
    handrail.approve(CONSENT)
    assert not client.result()["isError"]
    return client


def close_input(client):
    client.bridge.stdin.close()


def close_output(client):
    client.bridge.stdout.close()


def kill_bridge(client):
    client.bridge.kill()


def cancel_then_close(client):
    client.send(method="notifications/cancelled", params={"requestId": client.last_id})
    client.send(id="ping", method="ping")
    client.result()
    close_input(client)


@pytest.fixture
def app(handrail, screen):
    handrail.open()
    wait_for(lambda: screen.window("Handrail"), "the window")


def test_a_session_fails_if_its_client_goes_away_in_mid_action(handrail, app, notepad, screen):
    for go_away in (close_input, close_output, kill_bridge, cancel_then_close):
        client = start_session(handrail)
        screen.activate("Notepad")
        client.call("screenshot")
        client.result()
        client.call("hold_key", text="shift", duration=60)
        wait_for(screen.held_by_agent, "the key to go down")
        go_away(client)
        assert wait_for(lambda: handrail.session()["outcome"], "the end") == "failed", go_away
        assert not screen.held_by_agent()
        if go_away is not cancel_then_close:
            assert "cancelled" not in handrail.events("outcome")[-1]["result"], go_away
        close_input(client)
        with client.bridge.stderr as complaints:
            assert "Traceback" not in complaints.read(), go_away
        wait_for(lambda: handrail.state() == "idle" and not any(handrail.home.rglob("agents-shut-out")))


def test_input_that_was_sent_along_with_a_refused_call_is_not_done(handrail, app, notepad, screen):
    def click(name):
        x, y = notepad.at(name)
        client.call("left_click", x=round(x * 1366 / screen.size[0]), y=round(y * 1366 / screen.size[0]))

    client = start_session(handrail)
    click("send")
    click("button")
    client.call("screenshot")
    handrail.answer("Escape", title=APPROVAL)
    results = [client.result() for _ in range(3)]
    assert [result["isError"] for result in results] == [True, True, False]
    assert "sent along with an earlier call that failed" in results[1]["content"][0]["text"]
    click("button")
    assert not client.result()["isError"]
    notepad.shows("clicks", ["button"])

    close_input(client)
    assert wait_for(lambda: handrail.session()["outcome"], "the end") == "finished"
    assert "without saying whether the task is done" in handrail.events("ended")[0]["message"]
    client.bridge.stderr.close()
