"""Those who only read never hold up one who acts."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.support.answers import at
from tests.support.waiting import wait_until


def dense_page():
    """Minutes of reading, of which the test waits for none."""
    page, letters = Image.new("RGB", (1920, 4000), "white"), random.Random(0)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(13)
    for y in range(4, page.height - 16, 18):
        for x in range(5, page.width - 200, 240):
            draw.text((x, y), "".join(letters.choices("abcdeghkmnoprstu ", k=26)), "black", font)
    page.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.heavy
def test_actions_are_checked_while_a_dense_page_is_still_being_read(start_daemon, open_probe):
    daemon = start_daemon(engine_queue_size=1, ocr_timeout_s=600, model_engine="none")
    app = open_probe("gtk", accessible=False)
    daemon.ok("/warm", backend="ocr")
    reader = daemon.client(daemon.token_named("read"))
    frame = {"frame_id": reader.post("/frames", content=dense_page()).json()["frame_id"]}

    def reads_held():
        return daemon.get("/status").json()["engines"][0]["queue_depth"]

    with closing(reader), ThreadPoolExecutor(2) as background:
        reads = [background.submit(reader.post, "/ocr", json=frame) for _ in range(2)]
        try:
            wait_until(lambda: reads_held() == 2)
            assert reader.post("/ocr", json=frame).status_code == 429
            daemon.act("click", **at(app.center("Next")), verify=False)
            daemon.act("click", target="Apply button", verify=False)
            daemon.ok("/batch", steps=[{"action": "click", "target": "Next button"}], verify=False)
            assert app.clicked() == ["Next", "Apply", "Next"]
            assert not any(read.done() for read in reads)
        finally:
            daemon.process.kill()
