"""Images as people save them."""

import io

import numpy as np
import pytest
from PIL import Image

from tests.support.answers import picture, problem
from theia_daemon.models.base import Region
from theia_native.geometry import Point

GREY = (100, 100, 100)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def round_trip(daemon, data):
    frame = daemon.http.post("/frames", content=data).json()
    return picture(daemon.get(f"/frames/{frame['frame_id']}"))


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("RGB", "PNG"), ("RGBA", "PNG"), ("L", "PNG"), ("LA", "PNG"), ("P", "PNG"), ("RGB", "JPEG"),
        ("L", "JPEG"), ("CMYK", "JPEG"), ("RGB", "WEBP"), ("RGBA", "WEBP"), ("RGB", "BMP"),
        ("P", "BMP"),
    ],
)  # fmt: skip
def test_colours_survive(daemon, mode, kind):
    original = Image.new("RGB", (33, 17), GREY)
    image = round_trip(
        daemon, saved(original.quantize() if mode == "P" else original.convert(mode), kind)
    )
    assert image.size == (33, 17)
    assert image.getpixel((5, 5)) == pytest.approx(GREY, abs=3)


def test_sixteen_bit_grey_is_scaled_not_clipped(daemon):
    deep = Image.fromarray(np.full((9, 9), 100 * 257, np.uint16))
    assert round_trip(daemon, saved(deep, "PNG")).getpixel((0, 0)) == GREY


def test_transparent_becomes_white_so_that_black_text_stays_legible(daemon):
    clear = Image.new("RGBA", (9, 9), (0, 0, 0, 0))
    assert round_trip(daemon, saved(clear, "PNG")).getpixel((0, 0)) == (255, 255, 255)


def test_exif_rotation_is_applied(daemon):
    sideways, exif = Image.new("RGB", (64, 32), "white"), Image.Exif()
    sideways.paste("black", (0, 0, 16, 16))
    exif[0x0112] = 6
    upright = round_trip(daemon, saved(sideways, "JPEG", exif=exif))
    assert upright.size == (32, 64)
    assert max(upright.getpixel((28, 4))) < 30


def test_what_is_no_image_or_too_large_is_refused(daemon):
    noise = Image.effect_noise((64, 64), 50)
    for data in (b"", b"hello", saved(noise, "PNG")[:500], saved(noise, "GIF")):
        problem(daemon.http.post("/frames", content=data), 422, "invalid_image")
    huge = saved(Image.new("1", (8000, 8000)), "PNG")
    problem(daemon.http.post("/frames", content=huge), 413, "too_large")


def test_a_region_of_a_frame_is_a_frame_in_the_same_coordinates(daemon):
    whole = Image.effect_noise((64, 48), 50).convert("RGB")
    frame_id = daemon.http.post("/frames", content=saved(whole, "PNG")).json()["frame_id"]
    part = daemon.ok("/capture", frame_id=frame_id, region=[10, 20, 30, 99])
    assert (part["screen_origin"], part["region_clipped"]) == ({"x": 10, "y": 20}, True)
    assert not part["live"]
    cut = picture(daemon.get(f"/frames/{part['frame_id']}"))
    assert cut.tobytes() == whole.crop((10, 20, 40, 48)).tobytes()
    for area in ({"region": [64, 0, 5, 5]}, {"monitor": 0}, {"scope": "primary"}):
        problem(daemon.post("/capture", frame_id=frame_id, **area), 422, "invalid_request")


def test_an_upload_can_be_searched_but_never_clicked(daemon, app):
    daemon.ok("/wait", screen="still", timeout_ms=30_000)
    frame_id = daemon.http.post("/frames", content=daemon.get("/capture").content).json()[
        "frame_id"
    ]
    found = daemon.locate("Apply button", frame_id=frame_id)
    assert (found["status"], found["source"]) == ("found", "ocr")
    around = Region.of(app.box("Apply").grow(10)).model_dump()
    within = daemon.locate("Apply button", frame_id=frame_id, region=around)
    assert app.box("Apply").contains(Point(**within["center"]))
    assert daemon.locate("Next button", frame_id=frame_id, region=around)["status"] == "not_found"
    for place in ({"target": "Apply button"}, found["center"]):
        assert daemon.refusal("click", frame_id=frame_id, **place)["code"] == "frame_not_live"
    assert app.clicked() == []
