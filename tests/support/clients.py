"""What the clients' tests share."""

import threading
from contextlib import contextmanager

from click.testing import CliRunner

from tests.support.chat_server import LoopbackServer, QuietHandler, Raw
from theia_daemon.cli import theia


def run_cli(*args, stdin=None):
    """In this process, which is ten times quicker than a new one."""
    return CliRunner().invoke(theia, list(map(str, args)), stdin, catch_exceptions=False)


def pixel_in(image, point):
    """Where a desktop point shows in a scaled picture."""
    origin = image["screen_origin"]
    return {
        "x": int((point.x - origin["x"]) * image["scale"]),
        "y": int((point.y - origin["y"]) * image["scale"]),
    }


@contextmanager
def losing_answers(daemon):
    """The URL of a relay that passes each POST to the daemon, then hangs up without its answer."""

    class Relay(QuietHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            key = {"Idempotency-Key": self.headers.get("Idempotency-Key", "none")}
            daemon.http.post(self.path, content=body, headers=key)

    with LoopbackServer(Relay) as relay:
        yield relay.origin


@contextmanager
def never_answering():
    """The URL of a server that takes requests and keeps silent."""
    done = threading.Event()

    class Silent(QuietHandler):
        def do_POST(self):
            done.wait()
            self.send(Raw(500))

    with LoopbackServer(Silent) as server:
        try:
            yield server.origin
        finally:
            done.set()
