"""Coordinates that were read off a scaled image."""

from tests.support.answers import point_of, problem
from tests.support.clients import pixel_in
from theia_native.geometry import Point, Rect


def test_points_paths_and_plans_land_where_the_image_shows_them(daemon, app):
    daemon.ok("/wait", screen="still", timeout_ms=30_000)
    image = daemon.ok("/capture", scope="active_window", image={"max_side": 300})["image"]
    read_off = {"image_id": image["image_id"], "verify": False}
    start = app.center("canvas")
    ends = [start, Point(start.x + 90, start.y + 40)]
    receipt = daemon.act("drag_path", points=[pixel_in(image, end) for end in ends], **read_off)
    landed = [point_of(app.wait_for(kind)[0]) for kind in ("press", "release")]
    assert landed == list(map(point_of, receipt["points"]))
    for point, end in zip(landed, ends, strict=True):
        assert Rect(end.x, end.y, 1, 1).grow(3).contains(point)
    click = {"action": "click", **pixel_in(image, app.center("Next")), **read_off}
    outside = {**click, "x": image["width"]}
    problem(daemon.post("/batch", steps=[click, outside]), 422, "invalid_request")
    assert app.clicked() == []
    daemon.ok("/batch", steps=[click])
    assert app.clicked() == ["Next"]


def test_an_image_answer_names_its_id_and_an_upload_is_never_acted_on(daemon, app):
    shot = daemon.get("/capture", max_side=480)
    zoom = daemon.ok("/capture", image_id=shot.headers["X-Image-Id"], region=[10, 20, 30, 40])
    assert zoom["capture_region"] == {"x": 40, "y": 80, "width": 120, "height": 160}
    upload = daemon.http.post("/frames", content=shot.content).json()["frame_id"]
    assert daemon.refusal("scroll", clicks=1, x=5, y=5, image_id=upload)["code"] == "frame_not_live"
