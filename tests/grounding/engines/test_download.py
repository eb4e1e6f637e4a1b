"""`theia model pull` against a hub on loopback. The real weights are never fetched."""

import hashlib
import os
import subprocess
import sys
import threading

import pytest

from tests.support.chat_server import LoopbackServer, QuietHandler, Raw
from tests.support.waiting import wait_until

PATH = "/mudler/locate-anything.cpp-gguf/resolve/main/locate-anything-q8_0.gguf"
WEIGHTS = b"GGUF" + bytes(range(256)) * (100 << 10)


class Hub(QuietHandler):
    """Like the real one, it describes a file in a redirect to where the bytes are."""

    def do_HEAD(self):
        self.server.requests.append(("HEAD", None))
        headers = {
            "Location": f"{self.server.cdn.origin}/blob",
            "X-Repo-Commit": "0" * 40,
            "X-Linked-Etag": f'"{hashlib.sha256(WEIGHTS).hexdigest()}"',
            "X-Linked-Size": len(WEIGHTS),
        }
        self.send(Raw(302, headers=headers) if self.path == PATH else Raw(404))

    def do_GET(self):
        self.send(Raw(302, headers={"Location": f"{self.server.cdn.origin}/blob"}))


class Cdn(QuietHandler):
    def do_HEAD(self):
        headers = {"Content-Length": len(WEIGHTS), "ETag": "another kind of tag"}
        self.send(Raw(200, headers=headers))

    def do_GET(self):
        hub = self.server.hub
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        hub.requests.append(("GET", start))
        rest = hub.content[start:]
        headers = {"Content-Length": len(rest)}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(WEIGHTS) - 1}/{len(WEIGHTS)}"
        stalls = not hub.flowing.is_set()
        self.send(Raw(206 if start else 200, rest[: 15 << 20] if stalls else rest, headers))
        hub.flowing.wait(60)


@pytest.fixture
def hub():
    with LoopbackServer(Hub) as server, LoopbackServer(Cdn) as server.cdn:
        server.cdn.hub, server.requests, server.content = server, [], WEIGHTS
        server.flowing = threading.Event()
        server.flowing.set()
        yield server
        server.flowing.set()


@pytest.fixture
def models(tmp_path):
    return tmp_path / "models"


@pytest.fixture
def theia_model(hub, models, tmp_path):
    environment = {
        **{k: v for k, v in os.environ.items() if not k.startswith(("THEIA_", "COMPUTER_USE_"))},
        "HF_ENDPOINT": hub.origin,
        "no_proxy": "127.0.0.1",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "THEIA_HOME": str(tmp_path / "home"),
        "THEIA_MODEL_DIR": str(models),
    }

    def start(*arguments):
        argv = [sys.executable, "-m", "theia_daemon"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([*argv, "model", *arguments], env=environment, text=True, **pipes)

    return start


def finish(process, typed=""):
    output, _ = process.communicate(typed, timeout=120)
    return process.returncode, output


def test_nothing_is_fetched_until_the_licence_is_accepted(theia_model, hub):
    status, output = finish(theia_model("pull"))
    assert status != 0
    assert "research and evaluation only" in output
    assert "--accept-license" in output
    assert hub.requests == []


def test_an_interrupted_pull_resumes_and_the_model_is_then_found(
    theia_model, hub, models, make_grounder
):
    hub.flowing.clear()
    interrupted = theia_model("pull", "--accept-license")
    wait_until(lambda: any(part.stat().st_size for part in models.glob("*.part")), 120)
    interrupted.kill()
    finish(interrupted)
    assert not list(models.glob("*.gguf"))
    hub.flowing.set()

    status, output = finish(theia_model("pull"), typed="yes\n")
    assert status == 0, output
    assert hub.requests[-1][1] > 0
    assert (models / "locate-anything-q8_0.gguf").read_bytes() == WEIGHTS
    assert not list(models.glob("*.part"))
    check = next(each for each in make_grounder().checks() if each.name == "model_file")
    assert check.status == "pass"

    assert finish(theia_model("pull", "--accept-license"))[0] == 0
    assert hub.requests[-1] == ("HEAD", None)


def test_a_damaged_download_is_removed(theia_model, hub, models):
    hub.content = WEIGHTS[:-1] + b"?"
    status, output = finish(theia_model("pull", "--accept-license"))
    assert (status != 0, "arrived damaged" in output) == (True, True)
    assert [path for path in models.iterdir() if path.suffix != ".lock"] == []


def test_a_refusal_by_the_hub_is_one_clear_message(theia_model):
    status, output = finish(theia_model("pull", "--accept-license", "--quantization", "q4_k"))
    assert status != 0
    assert "Cannot download locate-anything-q4_k.gguf" in output
    assert "Traceback" not in output
