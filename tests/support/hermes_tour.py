"""Each of THEIA's 32 tools once, called as its skills call them, with the effect checked.

`call(tool, **arguments)` gives the parsed result: from the plugin alone, or through Hermes.
"""

import hashlib
from dataclasses import asdict, astuple
from pathlib import Path

from PIL import Image

from tests.support.waiting import wait_until
from theia_native.geometry import Point

THEIA_TOOLS = frozenset(
    """capture_screen move move_relative click double_click mouse_down mouse_up drag drag_relative
    drag_path scroll type press hotkey key_down key_up release_all pixel pixel_matches open_app
    focus_window get_active_window set_dry_run warm locate find_click locate_batch observe_stage
    remember_groundings reuse_groundings batch dynamic_workflow""".split()  # noqa: SIM905
)
LEGACY_OPTIONS = {
    "backend": "auto", "device": "cuda", "python": "python.exe", "output_type": "point",
    "task": "gui", "strategy": "direct", "generation_mode": "hybrid", "max_side": 1024,
    "refine_max_side": 1024, "refine_pad": 80, "point_refine_radius": 360, "max_new_tokens": 32,
    "prompt_style": "direct", "do_sample": False, "dtype": "bfloat16", "threshold": 0.3,
}  # fmt: skip
TARGETS = [
    {"id": "name", "description": "Name field"},
    {"id": "next", "description": "Next button"},
]
SAFE = {"risk": "non_destructive"}


def succeeded(result, keys=""):
    assert result["status"] == "ok", result
    assert result.keys() >= {"dry_run", "active_window", *keys.split()}, result
    assert "error" not in result
    return result


def pointer(call, form, folder):
    x, y = astuple(form.center("canvas"))
    moved = succeeded(call("move", x=x, y=y, duration=0.02, tween="easeInOutQuad"), "x y")
    assert moved["after_position"] == {"x": x, "y": y} and "before_position" in moved
    assert succeeded(call("move_relative", dx=5, dy=-3))["after_position"] == {
        "x": x + 5,
        "y": y - 3,
    }
    succeeded(call("click", button="middle"), "button")
    form.wait_for("press", button="middle", x=x + 5, y=y - 3)
    succeeded(call("double_click", x=x, y=y))
    form.wait_for("press", count=2)
    assert succeeded(call("mouse_down", x=x - 20, y=y))["action"] == "mouse_down"
    succeeded(call("mouse_up", x=x - 10, y=y), "action")
    succeeded(call("drag", x1=x, y1=y, x2=x + 11, y2=y, duration=0.02), "from_xy to_xy")
    succeeded(call("drag_relative", dx=7, dy=0, duration=0.02))
    path = [{"x": x, "y": y}, [x + 9, y + 4], {"x": x + 25, "y": y}]
    succeeded(call("drag_path", points=path, duration_per_segment=0.02), "drag_backend")
    for offset in (-10, 11, 18, 25):
        form.wait_for("release", x=x + offset, y=y)
    succeeded(call("scroll", clicks=-2, x=x, y=y), "clicks")
    form.wait_for("scroll", 2, up=-1)


def keys(call, form, folder):
    typed = succeeded(call("type", text="Zoë wrote this"))
    assert typed["chars"] == 14 and "wrote" not in str(typed)
    succeeded(call("press", keys="Backspace", presses=5), "keys")
    form.wait_for_text("Notes", "Zoë wrote")
    succeeded(call("hotkey", keys=["ctrl", "a"]), "keys")
    succeeded(call("key_down", key="shift"), "action key")
    call("press", keys=["b"])
    succeeded(call("key_up", key="shift"), "action key")
    call("press", keys=["c"])
    form.wait_for_text("Notes", "Bc")
    call("key_down", key="ctrl")
    assert succeeded(call("release_all"), "released_mouse_buttons")["released_keys"] == ["ctrl"]


def desktop(call, form, folder):
    form.set_colour("#102030")
    point = asdict(form.center("canvas"))
    wait_until(lambda: succeeded(call("pixel", **point))["rgb"] == [16, 32, 48])
    near = call("pixel_matches", **point, rgb=[18, 32, 48], tolerance=2)
    assert succeeded(near, "expected_rgb actual_rgb")["matches"]
    assert succeeded(call("focus_window", title="conta"), "bounds")["title"] == "Contact"
    window = succeeded(call("get_active_window"), "screen")["active_window"]
    assert window["title"] == "Contact" and window.keys() >= {"left", "top", "width", "height"}
    succeeded(call("open_app", command=f"touch '{folder}/two words'"), "command")
    wait_until((folder / "two words").exists)
    assert succeeded(call("set_dry_run", dry_run=True))["dry_run"]
    assert succeeded(call("click", **asdict(form.center("Apply"))))["dry_run"]
    assert not succeeded(call("set_dry_run", dry_run=False))["dry_run"]
    assert form.clicked() == []


def grounding(call, form, folder):
    assert call("warm", backend="ocr", device="cpu")["status"] in ("loaded", "already_loaded")
    shot = succeeded(
        call("capture_screen", scope="active_window", question="What is open?", display_index=0),
        "screen_origin capture_region virtual_screen region_clipped scope immutable question",
    )
    path = shot["image_path"]
    assert Image.open(path).size == (shot["width"], shot["height"])
    assert hashlib.sha256(Path(path).read_bytes()).hexdigest() == shot["sha256"]
    [hit] = call("locate", description="Apply button", image_path=path, **LEGACY_OPTIONS)
    assert form.box("Apply").contains(Point(**hit["center"])) and hit["screen_coordinates_valid"]
    assert hit.keys() >= {"box", "boxes", "points", "image_path", "score", "coordinate_space"}
    found = call("locate_batch", targets=TARGETS, mode="exact", **LEGACY_OPTIONS)
    assert found["status"] == "found" and Path(found["image_path"]).exists()
    assert found.keys() >= {"mode_requested", "mode_used", "label_mapping_valid", "timing"}
    seen = succeeded(call("observe_stage", targets=TARGETS, **LEGACY_OPTIONS), "capture timing")
    assert [target["id"] for target in seen["grounding"]["targets"]] == ["name", "next"]
    kept = call("remember_groundings", cache_id="tour", targets=TARGETS, **LEGACY_OPTIONS)
    succeeded(kept, "cache_id cached_targets locate_batch")
    reused = succeeded(call("reuse_groundings", cache_id="tour", target_ids=["next"]), "reused")
    assert form.box("Next").contains(Point(**reused["targets"][0]["center"]))
    clicked = call("find_click", description="Apply button", image_path=path, **LEGACY_OPTIONS)
    succeeded(clicked, "locate click_point")
    assert form.clicked() == ["Apply"]


def plans(call, form, folder):
    steps = [
        {"action": "click", "target_id": "name", "target_hint": "Name field", **SAFE}
        | {"safe_purpose": "focus_input"},
        {"action": "type", "text": "Lovelace", "field_hint": "Name field", **SAFE},
        {"action": "wait", "duration_ms": "10", **SAFE},
    ]
    done = call("batch", steps=steps, targets=TARGETS, static_screen=True, **LEGACY_OPTIONS)
    succeeded(done, "duration_ms resolved_targets locate_batch")
    assert (done["planned_steps"], done["executed_steps"]) == (3, 3)
    assert done["steps"][1]["result"]["chars"] == 8 and "Lovelace" not in str(done)
    form.wait_for_text("Name", "Lovelace")
    stage = {
        "targets": TARGETS[1:],
        "static_screen": True,
        "device": "auto",
        "locate_options": {"max_side": "1024", "task": "gui"},
        "steps": [{"action": "click", "target_id": "next", **SAFE}],
    }
    flow = succeeded(call("dynamic_workflow", stages=[stage, {"scope": "primary"}]), "duration_ms")
    assert (flow["executed_stages"], flow["executed_actions"], flow["captures"]) == (2, 1, 2)
    assert flow["stages"][0].keys() >= {"index", "observation", "resolved_targets", "batch"}
    assert form.clicked() == ["Next"]


PARTS = (pointer, keys, desktop, grounding, plans)
