"""Dragging by description, here from one toolkit's window to another's."""

from tests.receipts.conftest import run_app  # noqa: F401


def test_either_end_may_be_described(daemon, run_app):  # noqa: F811
    source = run_app("drag_pair.py", "Source", "source")
    sink = run_app("drag_pair.py", "Sink", "sink", source="pixels")
    drag = {"target": "report.txt", "window": source.id, "to": "Drop here", "to_window": sink.id}
    assert daemon.act("drag", **drag, dry_run=True)["outcome"] == "dry_run"
    assert daemon.refusal("drag", **drag | {"to": "Basket"})["code"] == "target_not_found"
    start = daemon.act("drag", **drag, verify=False)["target"]["center"]
    place = daemon.locate("Drop here", window=sink.id)["center"]
    sink.said(dropped := f"{place['x']} {place['y']}")
    assert sink.lines == [dropped]
    sink.lines.clear()
    daemon.act(
        "drag", x1=start["x"], y1=start["y"], to="Drop here", to_window=sink.id, verify=False
    )
    sink.said(dropped)
