"""Captures, frames, pixels, monitors, windows and the clipboard."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from theia_daemon.finding.inventory import list_windows
from theia_daemon.finding.waiter import colours_match
from theia_daemon.http.access import Daemon, needs
from theia_daemon.http.answers import BINARY, JsonAnswer, image_route
from theia_daemon.models.base import Region
from theia_daemon.models.queries import CaptureQuery, FrameQuery, PixelQuery
from theia_daemon.models.seeing import (
    CaptureRequest,
    ClipboardText,
    FrameInfo,
    MonitorInfo,
    MonitorList,
    PixelColor,
    WindowList,
)
from theia_daemon.policy.bounds import READ_CLIPBOARD
from theia_daemon.seeing.frame import Frame, Provenance
from theia_daemon.seeing.pixels import decode_upload
from theia_daemon.seeing.rendering import Rendered
from theia_native.geometry import Point, Rect

router = APIRouter(tags=["see"], dependencies=needs("look"))

_AN_IMAGE = image_route("Desktop point = X-Screen-Origin + image pixel / X-Scale.", "png", "jpeg")


def _image_response(frame: Frame, image: Rendered) -> Response:
    headers = {
        "X-Frame-Id": frame.id,
        "X-Screen-Origin": f"{image.area.x},{image.area.y}",
        "X-Scale": f"{image.scale:.6g}",
    }
    return Response(image.data, media_type=f"image/{image.format}", headers=headers)


@router.post("/capture", response_model=FrameInfo)
def capture(request: CaptureRequest, daemon: Daemon) -> Response:
    """Take a frame, or cut one out of another, and keep it in memory."""
    if request.frame_id is None:
        frame = daemon.frames.add(daemon.camera.capture(daemon.link.view(), request))
    else:
        frame = daemon.frames.get_part(request.frame_id, request.region)
    info = frame.info()
    info.image = daemon.renderer.inline(frame, request.image)
    return JsonAnswer(info)


@router.get("/capture", **_AN_IMAGE)
def capture_image(query: Annotated[CaptureQuery, Query()], daemon: Daemon) -> Response:
    """Take a frame and return it as an image."""
    frame = daemon.camera.capture(daemon.link.view(), query.area())
    with daemon.metrics.phase("encode"):
        image = daemon.renderer.render(frame, query.image())
    lossless = image.format == "png" and (image.height, image.width) == frame.pixels.shape[:2]
    if query.keep:
        daemon.frames.add(frame, image.parts if lossless else None)
    return _image_response(frame, image)


@router.get("/frames/{frame_id}", **_AN_IMAGE)
def frame_image(frame_id: str, query: Annotated[FrameQuery, Query()], daemon: Daemon) -> Response:
    """A kept frame, or part of it, as an image."""
    frame, region = daemon.frames.get(frame_id), query.parsed_region()
    with daemon.metrics.phase("encode"):
        image = daemon.renderer.render(frame, query.image(), region.rect if region else None)
    return _image_response(frame, image)


@router.post(
    "/frames",
    response_model=FrameInfo,
    openapi_extra={"requestBody": {"required": True, "content": {"image/png": BINARY}}},
)
async def upload_frame(request: Request, daemon: Daemon) -> Response:
    """Keep a PNG, JPEG, WebP or BMP as a frame. It can be searched, but never clicked."""
    pixels = await run_in_threadpool(decode_upload, await request.body())
    area = Rect(0, 0, pixels.shape[1], pixels.shape[0])
    return JsonAnswer(daemon.frames.add(Frame(pixels, Provenance(area, "upload"))).info())


@router.get("/pixel", response_model=PixelColor)
def pixel(query: Annotated[PixelQuery, Query()], daemon: Daemon) -> Response:
    """The colour at a point, and whether it matches `rgb` if that is given."""
    rgb = daemon.camera.pixel(daemon.link.view(), Point(query.x, query.y))
    wanted = query.parsed_rgb()
    matches = colours_match(rgb, wanted, query.tolerance) if wanted else None
    return JsonAnswer(PixelColor(x=query.x, y=query.y, rgb=rgb, matches=matches))


@router.get("/monitors", response_model=MonitorList)
def monitors(daemon: Daemon) -> Response:
    view = daemon.link.view()
    listed = [
        MonitorInfo(index=i, name=m.name, bounds=Region.of(m.bounds), primary=m.primary, dpi=m.dpi)
        for i, m in enumerate(view.monitors)
    ]
    return JsonAnswer(MonitorList(monitors=listed, virtual_screen=Region.of(view.bounds)))


@router.get("/windows", response_model=WindowList)
def windows(daemon: Daemon) -> Response:
    return JsonAnswer(WindowList(windows=list_windows(daemon.link.view(), daemon.bounds)))


@router.get("/clipboard", response_model=ClipboardText, dependencies=needs("act"))
def read_clipboard(daemon: Daemon) -> Response:
    """It may hold what no screen shows, so a read-only token is not enough."""
    daemon.bounds.require_action(READ_CLIPBOARD)
    return JsonAnswer(ClipboardText(text=daemon.link.view().desktop.clipboard.read()))
