"""The compositor's outputs, and one picture out of theirs."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from theia_native.desktop import Capture, Monitor
from theia_native.errors import DesktopError, UnsupportedError
from theia_native.geometry import Rect
from theia_native.wayland.wire import Connection, Proxy

NO_COVERED_CAPTURE = "Wayland shows a client only what is on the screen."


@dataclass(frozen=True)
class Output:
    name: str
    bounds: Rect
    size: tuple[int, int]
    """In pixels, the way up that the person sees it."""
    transform: int
    proxy: Proxy


class Outputs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._manager = connection.bind("zxdg_output_manager_v1", 2)
        self._lock = threading.Lock()
        self._bound: dict[int, tuple[Proxy, Proxy]] = {}

    def read(self) -> list[Output]:
        """Wayland has no primary output, so the one at the origin comes first."""
        with self._lock:
            self._connection.roundtrip()
            names = self._connection.names_of("wl_output")
            if names != list(self._bound):
                self._bound = {name: self._bound.get(name) or self._bind(name) for name in names}
                self._connection.roundtrip()
            found = [_describe(*pair) for pair in self._bound.values() if _is_described(*pair)]
        return sorted(found, key=lambda output: (output.bounds.x, output.bounds.y) != (0, 0))

    def _bind(self, name: int) -> tuple[Proxy, Proxy]:
        output = self._connection.bind("wl_output", 1, name)
        return output, self._manager.create("get_xdg_output", "zxdg_output_v1", output)


def _is_described(output: Proxy, logical: Proxy) -> bool:
    return "mode" in output.last and "logical_size" in logical.last


def _describe(output: Proxy, logical: Proxy) -> Output:
    transform = output.last["geometry"][-1]
    _, width, height, _ = output.last["mode"]
    return Output(
        name=logical.last.get("name", ["output"])[0],
        bounds=Rect(*logical.last["logical_position"], *logical.last["logical_size"]),
        size=(height, width) if transform % 2 else (width, height),
        transform=transform,
        proxy=output,
    )


def as_monitors(outputs: Sequence[Output]) -> list[Monitor]:
    return [
        Monitor(output.name, output.bounds, index == 0, 96 * output.size[0] // output.bounds.width)
        for index, output in enumerate(outputs)
    ]


def compose(area: Rect, pictures: Sequence[Capture]) -> Capture:
    """Copy `area` out of the outputs' pictures, at the finest of their scales."""
    if not pictures:
        raise DesktopError(
            "That area is on no monitor.", "Read the monitors again.", code="off_screen"
        )
    scale = max(picture.pixels.shape[1] / picture.area.width for picture in pictures)
    canvas = np.zeros((round(area.height * scale), round(area.width * scale), 4), np.uint8)
    for picture in pictures:
        if shared := picture.area.intersect(area):
            target = _cut(Capture(canvas, area), shared)
            target[:] = _resized(_cut(picture, shared), target.shape[1], target.shape[0])
    return Capture(canvas, area)


def refuse_covered_capture() -> UnsupportedError:
    return UnsupportedError(NO_COVERED_CAPTURE, "Bring the window to the front, then capture it.")


def _cut(picture: Capture, part: Rect) -> NDArray[np.uint8]:
    rows, columns, _ = picture.pixels.shape
    across, down = columns / picture.area.width, rows / picture.area.height
    width, height = max(1, round(part.width * across)), max(1, round(part.height * down))
    left = min(round((part.x - picture.area.x) * across), columns - width)
    top = min(round((part.y - picture.area.y) * down), rows - height)
    return picture.pixels[top : top + height, left : left + width]


def _resized(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    if pixels.shape[:2] == (height, width):
        return pixels
    image = Image.frombytes("RGBX", (pixels.shape[1], pixels.shape[0]), pixels.tobytes())
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))
