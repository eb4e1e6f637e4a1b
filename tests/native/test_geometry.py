"""Properties of rectangles in signed coordinates."""

from hypothesis import given
from hypothesis import strategies as st

from theia_native.geometry import Point, Rect

coordinates, lengths = st.integers(-12, 12), st.integers(1, 20)
points = st.builds(Point, coordinates, coordinates)
rects = st.builds(Rect, coordinates, coordinates, lengths, lengths)


@given(rects, rects, points)
def test_an_intersection_holds_exactly_the_shared_points(one, other, point):
    shared = one.intersect(other)
    assert bool(shared and shared.contains(point)) == (
        one.contains(point) and other.contains(point)
    )


@given(st.lists(rects, min_size=1))
def test_the_rectangle_around_others_holds_them_and_no_smaller_one_does(parts):
    whole = Rect.around(parts)
    assert all(whole.intersect(part) == part for part in parts)
    assert not all(whole.grow(-1).intersect(part) == part for part in parts)


@given(rects)
def test_a_rectangle_holds_its_centre_but_not_its_far_edges(rect):
    assert rect.contains(rect.center)
    assert not rect.contains(Point(rect.right, rect.y))
    assert not rect.contains(Point(rect.x, rect.bottom))
