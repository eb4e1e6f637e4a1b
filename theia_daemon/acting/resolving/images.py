"""Coordinates that were read off an image become the desktop's, once, before anything else."""

from typing import Any, TypeVar

from theia_daemon.models.actions import BaseAction
from theia_daemon.models.base import XY
from theia_daemon.seeing.images import Images
from theia_native.geometry import Point

A = TypeVar("A", bound=BaseAction)

_PAIRS = (("x", "y"), ("x1", "y1"), ("x2", "y2"))
# These are refused if the screen has changed at the point since the image was taken.
_BOUND_TO_FRAME = ("click", "double_click", "triple_click", "mouse_down", "type")


def on_desktop(action: A, images: Images) -> tuple[A, list[XY]]:
    """The action without `image_id`, and the points that were converted."""
    if action.image_id is None:
        return action, []
    image, given = images.get(action.image_id), vars(action)
    image.frame.require_live()
    update: dict[str, Any] = {"image_id": None}
    points = []
    for x, y in _PAIRS:
        if given.get(x) is not None:
            points.append(point := XY.of(image.point(Point(given[x], given[y]), f"{x}, {y}")))
            update |= {x: point.x, y: point.y}
    if points and action.action in _BOUND_TO_FRAME:
        update["frame_id"] = image.frame.id
    if path := given.get("points"):
        points = [XY.of(image.point(p.point, f"points[{i}]")) for i, p in enumerate(path)]
        update["points"] = points
    return action.model_copy(update=update), points
