"""Bearer tokens, and what each one permits."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from theia_daemon.home import Home
from theia_daemon.models.control import TokenName
from theia_daemon.textfiles import FileError, read_text
from theia_native.private_files import make_private_dir, write_private

Permission = Literal["metrics", "look", "act", "stop", "decide", "rotate"]

PERMISSIONS: dict[str, frozenset[Permission]] = {
    "full": frozenset({"metrics", "look", "act", "stop"}),
    "read": frozenset({"metrics", "look"}),
    "metrics": frozenset({"metrics"}),
    "person": frozenset({"metrics", "look", "stop", "decide", "rotate"}),
    "console": frozenset({"look", "stop", "decide"}),
}


class _TokenFile(BaseModel):
    version: Literal[1] = 1
    full: str = Field(min_length=16)
    read: str = Field(min_length=16)
    metrics: str = Field(min_length=16)
    person: str = Field(min_length=16)


@dataclass(frozen=True)
class Caller:
    """Who sent a request."""

    token: str
    """The token's name."""
    client: str
    request_id: str

    @property
    def name(self) -> str:
        return f"{self.token}:{self.client}" if self.client else self.token


def _new_token() -> str:
    return f"theia_{secrets.token_urlsafe(32)}"


class Tokens:
    """Made on first use and kept, so that they survive restarts."""

    def __init__(self, home: Home) -> None:
        self.on_rotation: Callable[[], None] = lambda: None
        self._home = home
        self._lock = threading.Lock()
        self._console: dict[str, float] = {}
        if home.tokens.exists():
            self._values = self._read()
        else:
            self._values = {name: _new_token() for name in get_args(TokenName)}
        self._write()

    def __getitem__(self, name: TokenName) -> str:
        return self._values[name]

    def identify(self, presented: str) -> str | None:
        """The name of the token, compared in constant time."""
        now = time.monotonic()
        console = [("console", token) for token, until in self._console.items() if until > now]
        found = None
        for name, token in (*self._values.items(), *console):
            if secrets.compare_digest(presented.encode(), token.encode()):
                found = name
        return found

    def rotate(self, name: TokenName) -> str:
        with self._lock:
            self._values = {**self._values, name: _new_token()}
            if name == "person":
                self._console = {}
            self._write()
            self.on_rotation()
            return self._values[name]

    def issue_console_token(self, lifetime_s: float) -> str:
        token, now = _new_token(), time.monotonic()
        with self._lock:
            alive = {old: until for old, until in self._console.items() if until > now}
            self._console = {**alive, token: now + lifetime_s}
        return token

    def _read(self) -> dict[str, str]:
        try:
            stored = _TokenFile.model_validate_json(read_text(self._home.tokens))
        except ValidationError:
            raise FileError(
                f"{self._home.tokens}: not a token file of version 1."
                " Move it away, and the daemon makes new tokens."
            ) from None
        return stored.model_dump(exclude={"version"})

    def _write(self) -> None:
        make_private_dir(self._home.path)
        stored = _TokenFile.model_validate(self._values)
        write_private(self._home.tokens, stored.model_dump_json(indent=2).encode())
        write_private(self._home.metrics_token, stored.metrics.encode())
