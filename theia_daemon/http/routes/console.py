"""The console's page, and how it gets its access without a lasting token in any URL."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from theia_daemon.console import page
from theia_daemon.http.access import TheDaemon, needs
from theia_daemon.http.answers import JsonAnswer
from theia_daemon.models.control import ShortLivedToken

router = APIRouter(tags=["console"])

_CODE_LIFETIME_S = 120
_SESSION_LIFETIME_S = 3600


@router.get("/console", response_class=HTMLResponse)
async def console_page() -> Response:
    """A static page that holds no data. Needs no token."""
    html, policy = page()
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


@router.post("/console/code", response_model=ShortLivedToken, dependencies=needs("issue"))
async def console_code(daemon: TheDaemon) -> Response:
    """A code that works once, as the bearer of POST /console/session. Needs the person's token."""
    code = daemon.tokens.issue("console_code", _CODE_LIFETIME_S)
    return JsonAnswer(ShortLivedToken(token=code, expires_in_s=_CODE_LIFETIME_S))


@router.post("/console/session", response_model=ShortLivedToken, dependencies=needs("enter"))
async def console_session(daemon: TheDaemon) -> Response:
    """Trade a code for a token that can look, stop, resume and approve, but not act."""
    token = daemon.tokens.issue("console", _SESSION_LIFETIME_S)
    return JsonAnswer(ShortLivedToken(token=token, expires_in_s=_SESSION_LIFETIME_S))
