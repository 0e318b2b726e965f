"""A model on loopback behind a real MCP client. Each request waits until the test says what the model does next."""

import json
import queue
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.waiting import wait_for


@dataclass
class Result:
    """Of one tool call, as the client passed it on to its model."""

    failed: bool
    text: str
    image: bytes | None = None


class ScriptedModel(ThreadingHTTPServer):
    """A subclass supplies the wire format: `calling`, `saying` and `results_in`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.last_image = None
        self.replies = queue.SimpleQueue()
        self._reply_count = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def begin(self, *calls):
        """Asks for these calls in one turn. Each is an action's name and its arguments."""
        self._next_request()
        self._reply(self.calling(calls))

    def results(self):
        results = self.results_in(self._next_request())
        for result in results:
            self.last_image = result.image or self.last_image
        return results

    def do(self, *calls):
        self.begin(*calls)
        results = self.results()
        assert [result.failed for result in results] == [False] * len(calls), [result.text for result in results]
        return results

    def say(self, text):
        self._next_request()
        self._reply(self.saying(text))

    def _next_request(self):
        wait_for(lambda: len(self.requests) > self._reply_count, "the client to ask its model", seconds=120)
        return self.requests[self._reply_count]

    def _reply(self, stream):
        self._reply_count += 1
        self.replies.put(stream)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        stream = self.server.replies.get().encode()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *_):
        pass
