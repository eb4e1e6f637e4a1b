"""Typed text, the clipboard and tokens are never told back."""

MARKER = "zq7-marker-s3cret-xk"


def test_a_marker_typed_through_every_route_is_found_nowhere(start_daemon, app):
    daemon = start_daemon(log_level="debug")
    typing, ref = {"action": "type", "text": MARKER}, daemon.ref("Email")
    answers = [daemon.post("/act", **typing)]
    app.relabel("Next", f"Search for {MARKER}")  # Applications show typed text back.
    app.focus("Notes")
    for body in (
        {**typing, "method": "paste"},
        {**typing, "dry_run": True},
        {**typing, "target": f"Type '{MARKER}' into the Notes field"},
        {"action": "set_value", "ref": ref, "value": MARKER},
        {"action": "insert_text", "ref": ref, "text": MARKER},
        {"action": "write_clipboard", "text": MARKER},
        {"action": "press", "keys": list(MARKER)},
        {"action": "click", "x": app.center("Next").x, "y": app.center("Next").y},
        {**typing, "target": f"Type '{MARKER}' into the Postcode field"},
        {**typing, "target": "Password field"},
        {**typing, "window": "No such window"},
        {**typing, "interval": -1},
        {**typing, "unknown": MARKER},
        {**typing, "expect": {"text": MARKER * 9, "timeout_ms": 0}},
        {"action": "type", "text": MARKER * 1000},
        {"action": "type", "text": [MARKER]},
        {"action": "type", "text": f"{MARKER}\0"},
        {"action": "press", "keys": MARKER},
        {"action": "set_value", "ref": "stale1", "value": MARKER},
        {"action": MARKER},
    ):
        answers.append(daemon.post("/act", **body))
    for steps in (
        [typing],
        [{**typing, "text": f"{MARKER}\n"}],
        [typing, {"action": "click", "target": "Nothing"}],
    ):
        answers.append(daemon.post("/batch", steps=steps))
        answers.append(daemon.post("/workflow", stages=[{"steps": steps}]))
    answers.append(daemon.http.post("/act", content=f'{{"action": "type", "text": "{MARKER}'))
    answers.append(daemon.get(f"/frames/{MARKER}", text=MARKER))
    daemon.act("clear_clipboard")

    assert MARKER in app.text("Name")
    assert MARKER in app.text("Email")
    assert {200, 403, 404, 409, 422, 504} <= {answer.status_code for answer in answers}
    told = [answer.text for answer in answers]
    told += [daemon.get(path).text for path in ("/history", "/metrics", "/status")]
    told += [daemon.log(), (daemon.home / "history.jsonl").read_text()]
    for text in told:
        assert MARKER[4:14] not in text
        assert daemon.token not in text
