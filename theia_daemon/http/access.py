"""What routes depend on: the daemon's services, and a caller whose token permits the route."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import Depends, Request

from theia_daemon.problems import ProblemError
from theia_daemon.services import Services
from theia_daemon.tokens import PERMISSIONS, Caller, Permission


# These are coroutines because FastAPI would hand each plain function to a thread.
async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


Daemon = Annotated[Services, Depends(_services)]
Who = Annotated[Caller, Depends(_caller)]


def _checker(permission: Permission) -> Callable[[Request], Awaitable[None]]:
    holders = [n for n, granted in PERMISSIONS.items() if permission in granted and n != "console"]

    async def check(request: Request) -> None:
        token = request.scope["caller"].token
        if permission not in PERMISSIONS[token]:
            raise ProblemError(
                "wrong_token",
                f"The {token} token does not permit this.",
                f"It needs the {' or '.join(holders)} token.",
            )

    return check


def needs(permission: Permission) -> list[Any]:
    """For the `dependencies` of a router or route."""
    return [Depends(_checker(permission))]
