"""Grounding from pixels is no worse than it was, for any kind of target."""

import json
import shutil

import pytest

from tests.released.accuracy import CASES, falls, measure, read_floor


@pytest.mark.heavy
@pytest.mark.timeout(1800)
def test_no_kind_falls_below_its_floor_on_the_dev_screens():
    floor, score = read_floor(), measure()
    fallen = falls(floor, score)
    assert not fallen, "\n".join(fallen)
    assert score.keys() == floor.keys()


def test_a_fall_is_reported_with_its_kind_and_its_new_misses(tmp_path):
    shutil.copy(CASES / "images/mousepad-search.png", tmp_path / "editor.png")
    file_menu = [280, 166, 318, 192]
    cases = [
        {"description": "File menu", "box": file_menu, "kind": "text"},
        {"description": "Invoices menu", "box": file_menu, "kind": "text"},
        {"description": "Orders menu", "box": file_menu, "kind": "text"},
        {"description": "Purchase button", "box": None, "kind": "absent"},
        {"description": "View menu", "box": None, "kind": "absent"},
    ]
    lines = (json.dumps({"image": "editor.png", **case}) for case in cases)
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    score = measure(tmp_path)
    floor = {
        "text": {"right": 2, "wrong": 0, "misses": ["editor.png: Orders menu: refused"]},
        "absent": {"right": 1, "wrong": 0, "misses": []},
        "icon": {"right": 1, "wrong": 0, "misses": []},
    }
    assert falls(floor, score) == [
        "text: 1 right and 0 wrong, but the floor is 2 and 0",
        "  editor.png: Invoices menu: refused",
        "absent: 1 right and 1 wrong, but the floor is 1 and 0",
        "  editor.png: View menu: wrong",
        "icon: 0 right and 0 wrong, but the floor is 1 and 0",
    ]
    assert falls(score, score) == falls({"text": {"right": 0, "wrong": 1}}, score) == []
