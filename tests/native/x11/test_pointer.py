"""What a real application receives from the pointer."""

import pytest

from tests.support.driving import click
from theia_native.geometry import Point


def test_a_click_presses_the_button_under_it(x11, probe):
    click(x11, probe.center("Next"))
    probe.wait_for("clicked", widget="Next")
    assert x11.input.position() == probe.center("Next")


@pytest.mark.parametrize("button", ["left", "middle", "right"])
def test_each_button_lands_on_its_pixel_with_the_held_modifier(x11, probe, button):
    point = probe.center("canvas")
    x11.input.key("ctrl", True)
    click(x11, point, button)
    x11.input.key("ctrl", False)
    event = probe.wait_for("press", button=button)[0]
    assert (Point(event["x"], event["y"]), event["modifiers"]) == (point, ["ctrl"])


def test_a_left_handed_mouse_still_gives_a_left_click(x11, gtk, run):
    run("xmodmap", "-e", "pointer = 3 2 1")
    try:
        click(x11, gtk.center("canvas"))
    finally:
        run("xmodmap", "-e", "pointer = default")
    assert gtk.wait_for("press")[0]["button"] == "left"


@pytest.mark.parametrize(("up", "right"), [(3, 0), (-2, 0), (0, 2), (0, -1), (1, 1)])
def test_the_wheel_turns_by_notches_in_both_axes(x11, probe, up, right):
    x11.input.move(probe.center("canvas"))
    x11.input.scroll(up, right)
    events = probe.wait_for("scroll", abs(up) + abs(right))
    assert (sum(e["up"] for e in events), sum(e["right"] for e in events)) == (up, right)


def test_a_drag_moves_with_the_button_held(x11, probe):
    start = probe.center("canvas")
    x11.input.move(start)
    x11.input.button("left", True)
    x11.input.move(Point(start.x + 40, start.y + 9))
    x11.input.button("left", False)
    probe.wait_for("release", x=start.x + 40, y=start.y + 9)
    assert probe.events("motion", buttons=["left"])
