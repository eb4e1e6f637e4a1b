"""The clients that commands use. Each closes when its command ends."""

import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from theia_client import NotRunningError, Theia
from theia_client.discovery import announced
from theia_client.errors import error_for
from theia_daemon.home import Home
from theia_daemon.textfiles import FileError, cause_of

if TYPE_CHECKING:
    from theia_daemon.models.control import TokenName
    from theia_daemon.tokens import Tokens

T = TypeVar("T")


def connect(token: str | None = None) -> Theia:
    return click.get_current_context().with_resource(Theia(token=token, name="cli"))


def is_forwarded() -> bool:
    """THEIA_URL names another daemon than this home's, so this home's files say nothing of it."""
    url, local = os.environ.get("THEIA_URL", "").rstrip("/"), announced(Home().path)
    return bool(url) and (local is None or local.url != url)


def from_daemon_or_home(ask: Callable[[Theia], T], look: Callable[[], T]) -> T:
    """The daemon's answer, or with this home's daemon down, what can be found out without it."""
    try:
        return ask(connect())
    except NotRunningError:
        if is_forwarded():
            raise
        return look()


def stored_tokens() -> "Tokens":
    """Made if there are none yet."""
    from theia_daemon.tokens import Tokens

    try:
        return Tokens(Home())
    except OSError as error:
        raise error_for("no_token", cause_of(error), "Check THEIA_HOME.") from error
    except FileError as error:
        raise error_for("no_token", str(error), "Check THEIA_HOME.") from error


def stored_token(name: "TokenName") -> str:
    try:
        return str(json.loads(Home().tokens.read_bytes())[name])
    except (OSError, ValueError, KeyError, TypeError):
        return stored_tokens()[name]  # Makes the file, or says what is wrong with it.


def connect_as_person() -> Theia:
    """With the token that resumes, approves and rotates, which agents are never given."""
    return connect(None if is_forwarded() else stored_token("person"))
