"""What counts as an action's effect among the pixels that it changed."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from theia_daemon.seeing.comparing import new_content
from theia_daemon.seeing.frame import Frame, Provenance
from theia_native.geometry import Rect

SCREEN, WINDOW = Rect(-200, 40, 500, 300), Rect(-160, 60, 400, 260)
scales = st.sampled_from([1, 2])
places = st.builds(
    Rect, st.integers(-150, 0), st.integers(70, 200), st.integers(24, 200), st.integers(24, 90)
)


def painted(scale, *patches):
    """Each patch is a rectangle and its grey level, on black."""
    pixels = np.zeros((SCREEN.height * scale, SCREEN.width * scale, 4), np.uint8)
    for rect, level in patches:
        x, y = (rect.x - SCREEN.x) * scale, (rect.y - SCREEN.y) * scale
        pixels[y : y + rect.height * scale, x : x + rect.width * scale, :3] = level
    return Frame(pixels, Provenance(SCREEN, "region"))


def content(scale, *patches, but=None):
    return new_content(painted(scale), painted(scale, *patches), WINDOW, but)


@given(places, scales)
def test_looks_are_no_content(place, scale):
    ring = [(place, 200), (place.grow(-2), 0)]
    caret = Rect(place.x + 9, place.y + 5, 1, 14), 255
    underline = Rect(place.x, place.y, place.width, 2), 255
    for look in ([(place, 30)], ring, [caret], [*ring, caret], [underline]):
        assert content(scale, *look) == []


@given(places, scales)
def test_a_glyph_is_content_unless_it_is_left_out_or_beside_the_window(place, scale):
    glyph = Rect(place.x + 8, place.y + 8, 6, 9)
    assert content(scale, (glyph, 255)) == [glyph]
    assert content(scale, (place, 200), (place.grow(-2), 0), (glyph, 255)) == [place]
    assert content(scale, (glyph, 255), but=place) == []
    assert content(scale, (Rect(250, place.y, 20, 20), 255)) == []
