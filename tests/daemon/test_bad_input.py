"""Bad input is named, and nothing is done."""

import pytest

from tests.support.answers import problem

ONE_TARGET = [{"id": "a", "description": "Apply"}]


def many_targets(count):
    return [{"id": str(n), "description": f"button {n}"} for n in range(count)]


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("/act", {"action": "click", "x": 1, "y": 1, "buton": "left"}, "buton: no such field"),
        ("/act", {"action": "clik"}, "action: must be one of move,"),
        ("/act", {}, "action: must be one of"),
        ("/act", {"action": "click", "x": 1}, "both x and y"),
        ("/act", {"action": "click", "x": 1.5, "y": 1}, "x: Input should be a valid integer"),
        ("/act", {"action": "click", "x": True, "y": 1}, "x: Input should be a valid integer"),
        ("/act", {"action": "click", "x": 1, "y": 1, "target": "a"}, "only one of x, target"),
        ("/act", {"action": "click", "target": " "}, "target: must not be blank"),
        ("/act", {"action": "click", "target_id": "a"}, "target_id: goes only in a plan"),
        (
            "/act",
            {"action": "move", "x": 1, "y": 1, "duration": 1e9},
            "duration: Input should be less than or equal to 10",
        ),
        ("/act", {"action": "move", "x": 1, "y": 1, "tween": "getLine"}, "tween: "),
        ("/act", {"action": "press", "keys": ["a", "entr"]}, "keys[1]: unknown key"),
        ("/act", {"action": "click", "modifiers": ["a"]}, "modifiers[0]: a modifier is"),
        (
            "/act",
            {"action": "type", "text": "a" * 10_001},
            "text: String should have at most 10000",
        ),
        ("/act", {"action": "type", "text": "a\x08"}, "text: character 1 is a control"),
        ("/act", {"action": "type", "text": "a" * 100, "interval": 2}, "the limit is 120 s"),
        ("/act", {"action": "scroll", "clicks": 0}, "must not be 0"),
        ("/act", {"action": "drag_path", "points": [[1, 2], [3]]}, "points[1]: needs 2 numbers"),
        ("/act", {"action": "wait", "until": {"pixel": {"x": 1, "y": 1}}}, "until.pixel.rgb: "),
        ("/capture", {"scope": "region"}, "needs the field region"),
        ("/capture", {"region": [0, 0, 0, 5]}, "region.width: "),
        ("/capture", {"scope": "active_window", "region": [0, 0, 5, 5]}, "does not go with"),
        ("/locate_batch", {"targets": []}, "targets: List should have at least 1"),
        ("/locate_batch", {"targets": many_targets(17)}, "targets: List should have at most 16"),
        ("/locate_batch", {"targets": ONE_TARGET * 2}, "its own id"),
        ("/locate_batch", {"targets": ONE_TARGET, "strategy": "x"}, "strategy: "),
        ("/batch", {"steps": [{"action": "wait", "duration_ms": 0}] * 13}, "at most 12"),
        ("/batch", {"steps": [{"action": "click", "target_id": "b"}]}, "steps[0].target_id"),
        ("/batch", {"steps": [{"action": "type", "txt": "b"}]}, "steps[0].txt: no such field"),
        ("/batch", {"steps": [{"action": "scroll", "clicks": 21}]}, "steps[0].clicks: from -20"),
        ("/workflow", {"stages": [{}] * 9}, "at most 8"),
        ("/wait", {}, "give one of"),
    ],
)
def test_the_error_names_the_field_and_the_limit(daemon, path, body, words):
    assert words in problem(daemon.post(path, **body), 422, "invalid_request")["detail"]


@pytest.mark.parametrize(
    "raw",
    [
        b'{"action": "move", "x": NaN, "y": 1}',
        b'{"action": "move", "x": 1, "y": 1, "duration": Infinity}',
        b'{"action": "type", "text": "\\ud800"}',
        b'{"action": "type", "text": "a", "\\ud800": 1}',
        b'{"action": "click"',
        b"\xff\xfe\xfd",
        b"[" * 50_000,
        b"null",
    ],
    ids=["nan", "infinity", "surrogate", "surrogate_key", "cut_short", "not_utf8", "deep", "null"],
)
def test_what_is_not_sound_json_is_refused(daemon, raw):
    problem(daemon.http.post("/act", content=raw), 422, "invalid_request")


@pytest.mark.parametrize(
    "query",
    ["format=gif", "region=1,2,3", "region=0,0,0,0", "max_side=0", "sope=primary", "scope=region"],
)
def test_a_bad_query_is_refused(daemon, query):
    detail = problem(daemon.http.get(f"/capture?{query}"), 422, "invalid_request")["detail"]
    assert query.partition("=")[0] in detail


def test_an_oversized_body_is_refused_declared_or_not(daemon):
    big = b" " * (1 << 20) + b"{}"
    for content in (big, iter([big])):
        with daemon.client(daemon.token) as client:
            assert (
                "1048576"
                in problem(client.post("/act", content=content), 413, "too_large")["detail"]
            )


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "click", "x": 1920, "y": 5},
        {"action": "scroll", "clicks": 1, "x": -1, "y": 5},
        {"action": "move_relative", "dx": 9000, "dy": 0},
        {"action": "drag", "x1": 600, "y1": 300, "x2": 5, "y2": 1080},
        {"action": "drag_path", "points": [[600, 300], [600, 5000], [610, 300]]},
    ],
)
def test_an_off_screen_point_sends_nothing(daemon, app, fields):
    refusal = daemon.refusal(**fields)
    assert refusal["code"] == "off_screen"
    assert "x 0 to 1919" in refusal["detail"]
    app.sync()
    assert app.events() == []


def test_curl_needs_no_content_type_and_no_empty_body(daemon):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert daemon.http.post("/capture", content=b'{"monitor": 0}', headers=form).is_success
    assert daemon.http.post("/capture").json()["scope"] == "primary"


def test_unknown_routes_and_methods_are_problems_too(daemon):
    problem(daemon.get("/nowhere"), 404, "not_found")
    problem(daemon.get("/act"), 405, "method_not_allowed")
