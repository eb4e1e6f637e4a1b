"""The images that a session was given, and the way from their pixels back to the desktop."""

import base64
import secrets
from collections.abc import Sequence

from theia_daemon.models.base import XY, ImageOptions, InlineImage
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.frame import Frame, ImageMap
from theia_daemon.seeing.rendering import Mark, Rendered, Renderer
from theia_daemon.seeing.store import FrameStore
from theia_native.cache import Cache

_KEPT = 256


class Images:
    def __init__(self, renderer: Renderer, frames: FrameStore) -> None:
        self._renderer = renderer
        self._frames = frames
        self._given: Cache[str, ImageMap] = Cache(_KEPT)

    def add(self, frame: Frame, image: Rendered) -> str:
        image_id = f"img-{secrets.token_hex(4)}"
        self._given.put(image_id, ImageMap(image.width, image.height, image.area, frame.origin))
        return image_id

    def get(self, image_id: str) -> ImageMap:
        """A frame's id stands for its image at full size."""
        if known := self._given.get(image_id):
            return known
        try:
            return self._frames.get(image_id).map
        except ProblemError:
            raise ProblemError(
                "stale_frame",
                "image_id: that image is unknown to this session, or too old.",
                "Capture again.",
            ) from None

    def inline(
        self, frame: Frame, options: ImageOptions | None, marks: Sequence[Mark] = ()
    ) -> InlineImage | None:
        """None when no image was asked for."""
        if options is None:
            return None
        rendered = self._renderer.render(frame, options, marks=marks)
        return InlineImage(
            format=rendered.format,
            data=base64.b64encode(rendered.data).decode(),
            width=rendered.width,
            height=rendered.height,
            screen_origin=XY.of(frame.area.origin),
            scale=rendered.scale,
            frame_id=frame.id,
            image_id=self.add(frame, rendered),
        )

    def clear(self) -> None:
        self._given.clear()
