"""A loopback server that speaks the OpenAI chat protocol and says what a test tells it to."""

import base64
import io
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image


@dataclass
class Raw:
    """An HTTP response, where a completion's text would not do."""

    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    body: dict
    headers: dict

    @property
    def text(self):
        return self.body["messages"][-1]["content"][1]["text"]

    @property
    def image(self):
        url = self.body["messages"][-1]["content"][0]["image_url"]["url"]
        return Image.open(io.BytesIO(base64.b64decode(url.removeprefix("data:image/png;base64,"))))


class LoopbackServer(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send(self, raw):
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in {"Content-Length": len(raw.body), **raw.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(raw.body)


class ChatServer(LoopbackServer):
    """Set `reply` to a function from Asked to a completion's text, or to a Raw."""

    def __init__(self):
        super().__init__(_Handler)
        self.url = f"{self.origin}/v1"
        self.models = ["Qwen/Qwen3-VL-4B-Instruct"]
        self.asked = []
        self.reply = lambda asked: "[]"


class _Handler(QuietHandler):
    def do_GET(self):
        listing = json.dumps({"data": [{"id": name} for name in self.server.models]})
        self.send(Raw(200, listing.encode()) if self.path == "/v1/models" else Raw(404))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(asked := Asked(body, dict(self.headers)))
        reply = self.server.reply(asked) if self.path == "/v1/chat/completions" else Raw(404)
        if isinstance(reply, str):
            completion = {"choices": [{"message": {"role": "assistant", "content": reply}}]}
            reply = Raw(200, json.dumps(completion).encode())
        self.send(reply)
