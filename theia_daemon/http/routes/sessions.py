"""The callers' sessions."""

from fastapi import APIRouter, Response

from theia_daemon.http.access import TheDaemon, Who, needs
from theia_daemon.http.answers import JsonAnswer
from theia_daemon.models.control import SessionList
from theia_daemon.tokens import PERMISSIONS

router = APIRouter(prefix="/sessions", tags=["sessions"], dependencies=needs("look"))


@router.get("", response_model=SessionList)
def sessions(daemon: TheDaemon) -> Response:
    """Those that are open. One begins with the first request that names it in X-Theia-Session."""
    return JsonAnswer(SessionList(sessions=daemon.sessions.describe()))


@router.delete("/{name}", status_code=204)
def close_session(name: str, daemon: TheDaemon, caller: Who) -> None:
    """End its requests, release what it holds down, and drop its refs and frames."""
    daemon.sessions.close(name, may_stop="stop" in PERMISSIONS[caller.token])
