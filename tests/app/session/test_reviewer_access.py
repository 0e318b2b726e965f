"""The second model, from the setting to the request that each provider's real client sends."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

import pytest

from agent.reviewer import INSTRUCTIONS
from app.config.settings import Settings
from app.errors import UsageError
from app.session.request import SessionRequest
from app.session.reviewer_access import open_reviewer, reviewer_config, reviewer_endpoint
from safety.errors import HandrailError

SAID = '{"ask": true}'
REPLIES = {
    "/v1/messages": {
        "content": [{"type": "thinking", "thinking": "Hm.", "signature": ""}, {"type": "text", "text": SAID}],
        "usage": {"input_tokens": 1000, "output_tokens": 10},
    },
    "/responses": {
        "output": [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": SAID}]}],
        "usage": {"input_tokens": 1000, "output_tokens": 10},
    },
    ":generateContent": {
        "candidates": [{"content": {"parts": [{"text": SAID}]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 10},
    },
    "/chat/completions": {
        "choices": [{"message": {"content": f"<think>Hm.</think>{SAID}"}}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 10},
    },
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["content-length"])).decode())
        reply = json.dumps(next(reply for end, reply in REPLIES.items() if self.path.endswith(end))).encode()
        self.send_response(self.server.status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies = []
        server.status = 200
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def review(server, model, key="dummy-key-for-loopback"):
    request = SessionRequest("task", default_urls=dict.fromkeys(("anthropic", "openai", "gemini"), server.url))
    config = reviewer_config(request, Settings(reviewer_model=model, local_url=server.url))

    async def ask():
        endpoint = await reviewer_endpoint(config, request, mock.Mock(**{"find.return_value": key}))
        async with open_reviewer(config, endpoint) as reviewer:
            return await reviewer.review("the case")

    return asyncio.run(ask())


@pytest.mark.parametrize(
    ("model", "cost_usd"),
    [("claude-haiku-5-5", 0.000105), ("gpt-6.2-sol", 0.0021), ("gemini-3.8-flash", 0.001575), ("local/a/b:4b", None)],
)
def test_each_provider_gets_the_case_and_no_tool(server, model, cost_usd):
    reply = review(server, model)
    assert (reply.text, reply.cost_usd) == (SAID, pytest.approx(cost_usd))
    (body,) = server.bodies
    assert "the case" in body
    assert json.dumps(INSTRUCTIONS[:60])[1:-1] in body
    assert "tools" not in json.loads(body)


def test_a_fault_is_reported_and_not_tried_again(server):
    server.status = 500
    with pytest.raises(HandrailError):
        review(server, "claude-haiku-5-5")
    assert len(server.bodies) == 1


def test_no_session_starts_without_its_key(server):
    with pytest.raises(UsageError, match="needs an API key for OpenAI"):
        review(server, "gpt-6.2-sol", key=None)


def test_the_agents_base_url_is_not_used_for_another_provider():
    request = SessionRequest("task", base_url="http://127.0.0.1:9", default_urls={"openai": "http://127.0.0.1:7"})
    hosts = [reviewer_config(request, Settings(reviewer_model=model)).host for model in ("other", "openai/other")]
    assert hosts == ["127.0.0.1:9", "127.0.0.1:7"]


def test_it_is_off_until_it_is_set():
    assert reviewer_config(SessionRequest("task"), Settings()) is None
