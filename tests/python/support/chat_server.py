"""A chat-completions server on loopback, whose replies a test scripts."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic


@dataclass
class Request:
    body: dict
    headers: dict
    at: float

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]


@dataclass
class Response:
    body: dict | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = object()


def completion(content, finish_reason="stop", model=None, **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    usage = {"prompt_tokens": 30, "completion_tokens": 7}
    return Response({"model": model, "choices": [choice | {"finish_reason": finish_reason}], "usage": usage})


def failure(status, message="something went wrong", headers=None, **error):
    return Response({"error": {"message": message, **error}}, status, headers or {})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()}, monotonic())
        self.server.requests.append(request)
        response = self.server.respond(request)
        if response is HANG_UP:
            return
        if isinstance(response, str):
            response = completion(response, model=f"{request.model}-2026")
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        with suppress(ConnectionError):  # the client timed out or was killed
            self.send_response(response.status)
            for name, value in {"Content-Type": "application/json", **response.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class ChatServer(ThreadingHTTPServer):
    """`respond` takes a Request and returns a reply's text, a Response or HANG_UP."""

    request_queue_size = 64

    def __init__(self, respond=lambda request: "Answer: Paris\nConfidence: 90"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.requests = respond, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
