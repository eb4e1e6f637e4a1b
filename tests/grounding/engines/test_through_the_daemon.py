"""Engines and their workers through HTTP, with a real window where a click is at stake."""

import io
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from PIL import Image as Pillow

from tests.support.chat_server import ChatServer
from tests.support.daemon import Daemon
from tests.support.grounders import is_gone
from tests.support.locate_double import Double, picture, pretend_gpus
from tests.support.waiting import wait_until
from theia_grounding.types import Box

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and cc")


@pytest.fixture(scope="module")
def double(tmp_path_factory):
    return Double(tmp_path_factory.mktemp("double"), options="gpu")


@pytest.fixture(scope="module")
def server():
    with ChatServer() as running:
        yield running


@pytest.fixture(scope="module")
def modelled(desktop, double, server):
    """A daemon whose ladder ends in the served model, and whose cpp has 3 GB of GPU to spare."""
    folder = double.model.parent
    pretend_gpus(folder, 3000)
    env = {**desktop.env, "PATH": f"{folder}{os.pathsep}{desktop.env['PATH']}"}
    env.pop("CUDA_VISIBLE_DEVICES", None)
    settings = {"openai_url": server.url, "model_engine": "openai", "ocr_timeout_s": 120}
    with Daemon(folder / "home", env, result_cache_size=0, **double.settings, **settings) as daemon:
        yield daemon


def upload(daemon, image):
    encoded = io.BytesIO()
    Pillow.fromarray(image.pixels[:, :, 2::-1]).save(encoded, "PNG", compress_level=1)
    return daemon.http.post("/frames", content=encoded.getvalue()).json()["frame_id"]


def ask_cpp(daemon, frame, description):
    targets = [{"id": "it", "description": description}]
    return daemon.post("/locate_batch", targets=targets, frame_id=frame, backend="cpp")


def workers_of(daemon):
    children = psutil.Process(daemon.pid).children(recursive=True)
    return {child.cmdline()[-1]: child for child in children if child.cmdline()}


def test_a_full_queue_is_429_and_no_child_outlives_a_killed_daemon(
    start_daemon, no_display, tmp_path
):
    double = Double(tmp_path, "cli")
    daemon = start_daemon(no_display, engine_queue_size=0, model_workers=1, **double.settings)
    frame = upload(daemon, picture(99, 99))
    with ThreadPoolExecutor() as background:
        background.submit(ask_cpp, daemon, frame, "hang")
        try:
            wait_until(lambda: double.calls("prompt"), 120)
            assert ask_cpp(daemon, frame, "red").status_code == 429
            assert daemon.get("/health").status_code == 200
            workers = workers_of(daemon)
            assert {"ocr", "cpp"} <= set(workers)
            workers["ocr"].suspend()
        finally:
            daemon.process.kill()
    wait_until(lambda: all(is_gone(worker.pid) for worker in workers.values()), 60)


def test_idle_workers_never_wake(modelled):
    ask_cpp(modelled, upload(modelled, picture(99, 99)), "red")
    modelled.locate("Save", backend="ocr", frame_id=upload(modelled, picture(99, 99)))
    workers = [workers_of(modelled)[name] for name in ("ocr", "cpp")]

    def activity():
        return [(worker.num_ctx_switches(), worker.cpu_times()) for worker in workers]

    def stayed_asleep():
        before = activity()
        time.sleep(1)
        return before == activity()

    wait_until(stayed_asleep, 30)


def test_a_model_s_box_becomes_a_click_on_the_right_pixel(modelled, app):
    app.set_colour("#ff0000")
    centre = app.center("canvas")
    wait_until(lambda: modelled.locate("red", backend="cpp")["status"] == "found")
    for strategy in ("direct", "refine"):
        app.clear_events()
        modelled.act("click", target="red patch", backend="cpp", strategy=strategy, verify=False)
        (press,) = app.wait_for("press")
        assert (press["x"], press["y"]) == pytest.approx((centre.x, centre.y), abs=1)


def test_a_model_s_answer_for_an_absent_target_is_not_clicked(modelled, server, app):
    frame = modelled.ok("/capture", scope="active_window")
    origin, centre = frame["screen_origin"], app.center("Next")
    point = [
        (centre.x - origin["x"]) * 1000 / frame["width"],
        (centre.y - origin["y"]) * 1000 / frame["height"],
    ]
    server.reply = lambda asked: json.dumps([{"point_2d": point}])

    raw = modelled.locate("the Archive button", backend="openai")
    assert raw["center"] == pytest.approx({"x": centre.x, "y": centre.y}, abs=1)
    for backend in ("auto", "openai"):
        response = modelled.post("/act", action="click", target="Archive button", backend=backend)
        assert (response.status_code, response.json()["outcome"]) == (404, "refused")
    assert app.clicked() == []


def test_a_large_screen_is_searched_within_the_budget_and_then_on_a_crop(modelled, double):
    frame = upload(modelled, picture(2048, 1206, red=Box(1801, 1003, 1829, 1022)))
    (target,) = ask_cpp(modelled, frame, "red").json()["targets"]
    assert target["box"] == {"x1": 1801, "y1": 1003, "x2": 1829, "y2": 1022}
    for call in double.calls("encode")[-2:]:
        patches = call.size[0] * call.size[1] / 14**2
        assert 64 * patches**2 < 3000 << 20


def test_a_failure_that_looks_like_absence_is_an_error(modelled, double):
    frame = upload(modelled, picture(501, 301, red=Box(400, 200, 490, 290)))
    assert ask_cpp(modelled, frame, "green").json()["targets"][0]["status"] == "not_found"
    double.set_options("gpu limit=1")
    try:
        response = ask_cpp(modelled, frame, "red")
        assert (response.status_code, response.json()["code"]) == (503, "out_of_memory")
    finally:
        double.set_options("gpu")
    assert ask_cpp(modelled, frame, "red").json()["targets"][0]["center"] == {"x": 445, "y": 245}
