"""Finding controls, reading text, and waiting."""

import time

from fastapi import APIRouter, Response

from theia_daemon.finding.locator import as_candidate, require_current_layout
from theia_daemon.http.access import Daemon, needs
from theia_daemon.http.answers import JsonAnswer
from theia_daemon.models.base import Edges
from theia_daemon.models.conditions import Condition, WaitResult
from theia_daemon.models.control import EngineInfo
from theia_daemon.models.locating import (
    Groundings,
    LocateRequest,
    LocateResult,
    MarkedControl,
    Observation,
    ObserveRequest,
    OcrRequest,
    OcrResult,
    RememberRequest,
    ReuseRequest,
    TextBox,
    WarmRequest,
)
from theia_daemon.seeing.rendering import Mark

router = APIRouter(tags=["find"], dependencies=needs("look"))


@router.post("/locate_batch", response_model=LocateResult)
def locate_batch(request: LocateRequest, daemon: Daemon) -> Response:
    """Find 1 to 16 described controls in one frame. `not_found` and `ambiguous` are answers."""
    options = daemon.locator.options(request, mode=request.mode)
    sighting = daemon.locator.look(request, request.frame_id, request.targets, options)
    sighting.require_answered()
    sighting.result.image = daemon.renderer.inline(sighting.frame, request.image, sighting.marks())
    return JsonAnswer(sighting.result)


@router.post("/observe", response_model=Observation)
def observe(request: ObserveRequest, daemon: Daemon) -> Response:
    """Capture and find in one call, without acting."""
    frame = daemon.locator.frame_for(request, None, request.targets)
    observation, marks = Observation(capture=frame.info()), []
    if request.targets:
        options = daemon.locator.options(request, mode=request.mode)
        sighting = daemon.locator.locate(frame, request.targets, options)
        sighting.require_answered()
        observation.grounding, marks = sighting.result, sighting.marks()
    observation.image = daemon.renderer.inline(frame, request.image, marks)
    return JsonAnswer(observation)


@router.post("/ocr", response_model=OcrResult)
def ocr(request: OcrRequest, daemon: Daemon) -> Response:
    """The text and the numbered controls that the pixels show."""
    frame = daemon.locator.frame_for(request, request.frame_id)
    reading = daemon.grounder.read(frame.image)
    texts = [
        TextBox(
            text=t.text, box=Edges.of(frame.to_desktop(t.box)), confidence=round(t.confidence, 3)
        )
        for t in reading.texts
    ]
    controls = [
        MarkedControl(mark=number, **dict(as_candidate(frame, control)))
        for number, control in enumerate(reading.controls, 1)
    ]
    marks = [Mark(control.box.rect, str(control.mark)) for control in controls]
    image = daemon.renderer.inline(frame, request.image, marks)
    return JsonAnswer(OcrResult(frame_id=frame.id, texts=texts, controls=controls, image=image))


@router.post("/groundings/remember", response_model=Groundings)
def remember_groundings(request: RememberRequest, daemon: Daemon) -> Response:
    """Find targets and keep them under a name. All must be found."""
    options = daemon.locator.options(request, mode=request.mode, acting=True)
    sighting = daemon.locator.look(request, request.frame_id, request.targets, options)
    view, frame = daemon.link.view(), sighting.frame
    require_current_layout(view, frame)
    sighting.require_found()
    kept = daemon.remembered.remember(view, request.cache_id, frame, sighting.result.targets)
    kept.image = daemon.renderer.inline(frame, request.image, sighting.marks())
    return JsonAnswer(kept)


@router.post("/groundings/reuse", response_model=Groundings)
def reuse_groundings(request: ReuseRequest, daemon: Daemon) -> Response:
    """The kept targets, if their window, scale and pixels are unchanged; otherwise 409."""
    view = daemon.link.view()
    return JsonAnswer(daemon.remembered.reuse(view, request.cache_id, request.target_ids))


@router.delete("/groundings/{cache_id}", status_code=204)
def forget_groundings(cache_id: str, daemon: Daemon) -> None:
    daemon.remembered.forget(cache_id)


@router.post("/wait", response_model=WaitResult)
def wait(condition: Condition, daemon: Daemon) -> Response:
    """Wait for something to appear, go, change or be still. Others can act meanwhile."""

    def pause(seconds: float) -> None:
        time.sleep(seconds)
        daemon.stop.check_running()

    with daemon.waiter.seat():
        probe = daemon.waiter.prepare(daemon.link.view(), condition)
        return JsonAnswer(daemon.waiter.wait(condition, probe, pause))


@router.post("/warm", response_model=EngineInfo)
def warm(request: WarmRequest, daemon: Daemon) -> Response:
    """Load an engine now, so that the first look does not wait for it."""
    return JsonAnswer(EngineInfo.of(daemon.grounder.warm(request.backend)))
