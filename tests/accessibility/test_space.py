"""Toolkit coordinates, whatever the scale, the origin and the decorations."""

from hypothesis import given
from hypothesis import strategies as st

from theia_native.atspi.handles import parse_handle
from theia_native.atspi.space import Space, as_rect, fit_space, page_space
from theia_native.desktop import Window
from theia_native.geometry import Rect

positions = st.integers(-3000, 3000)
roots = st.builds(Rect, positions, positions, st.integers(200, 1900), st.integers(200, 1000))


def window_at(client):
    bounds = Rect(client.x - 1, client.y - 20, client.width + 2, client.height + 25)
    return Window(1, "", bounds, client)


@given(roots, st.sampled_from([1, 1.25, 1.5, 2, 3]), st.booleans())
def test_a_root_node_lands_on_its_window(logical, scale, window_relative):
    sides = (logical.x, logical.y, logical.width, logical.height)
    client = Rect(*(round(side * scale) for side in sides))
    root = Rect(0, 0, logical.width, logical.height) if window_relative else logical
    space = fit_space(root, window_at(client))
    landed = space.to_desktop(root)
    assert space.scale == scale
    assert client.grow(3).intersect(landed) == landed
    x, y = space.to_toolkit(client.center)
    assert max(abs(x - root.center.x), abs(y - root.center.y)) <= 3


def test_a_shadow_does_not_move_the_content():
    client = Rect(300, 200, 640, 480)
    on_x11, under_wayland = client.grow(26), Rect(0, 0, 692, 532)
    assert fit_space(on_x11, window_at(client)).to_desktop(client) == client
    assert fit_space(under_wayland, window_at(client)).to_desktop(Rect(26, 26, 640, 480)) == client


def test_what_is_not_drawn_has_no_box():
    assert as_rect((-(2**31), -(2**31), 1, 1)) is as_rect((5, 5, 0, 9)) is as_rect(None) is None


def test_a_cell_s_handle_gives_its_row_and_column():
    cells = [parse_handle(f"7 :1.2 :1.2 /table {name}").cell for name in ("A1", "AA10", "XFD9")]
    assert cells == [(0, 0), (9, 26), (8, 16383)]


@given(roots, st.sampled_from([110 / 96, 1.25, 1.5, 1.75, 2]), st.integers(4, 16))
def test_a_shadow_does_not_hide_a_fractional_scale(logical, scale, shadow):
    logical = Rect(abs(logical.x) + 20, abs(logical.y) + 20, logical.width, logical.height)
    client = Space(scale).to_desktop(logical)
    landed = fit_space(logical.grow(shadow), window_at(client)).to_desktop(logical)
    assert client.grow(6).intersect(landed) == landed
    assert landed.grow(6).intersect(client) == client


def test_a_page_is_not_scaled_twice():
    view, window = Rect(136, 219, 894, 475), Space(1.5)
    assert page_space(Rect(204, 328, 1341, 713), view, window) == Space(1)
    assert page_space(view, view, window) == window
