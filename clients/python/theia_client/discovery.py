"""Finds the daemon: arguments, then THEIA_URL and THEIA_TOKEN, then daemon.json."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from theia_client.errors import TheiaError, error_for
from theia_client.home import default_home


class Address(NamedTuple):
    url: str
    token: str

    def __repr__(self) -> str:
        return f"Address({self.url!r})"


def not_running(detail: str) -> TheiaError:
    return error_for("not_running", detail, "Start it with `theia serve`.", outcome="refused")


def _require_alive(pid: int) -> None:
    if sys.platform == "win32":  # Where signal 0 is Ctrl+C.
        import psutil

        if not psutil.pid_exists(pid):
            raise ProcessLookupError(pid)
    else:
        os.kill(pid, 0)


def announced(home: Path) -> Address | None:
    """What the daemon running in that home wrote to daemon.json."""
    try:
        announcement = json.loads((home / "daemon.json").read_bytes())
        # After a crash, the token must not go to whoever has taken the port since.
        _require_alive(announcement["pid"])
        return Address(announcement["url"], announcement["token"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def find(url: str | None = None, token: str | None = None, home: Path | None = None) -> Address:
    """A named `home` outranks the variables. Its token goes to its own daemon only."""
    if home is None:
        home = default_home()
        url = url or os.environ.get("THEIA_URL")
        token = token or os.environ.get("THEIA_TOKEN")
    url, token = (url or "").strip().rstrip("/"), (token or "").strip()
    if not (token.isascii() and token.isprintable()):
        raise error_for("no_token", "That is not a token.", "`theia token` prints one.")
    if url and token:
        return Address(url, token)
    local = announced(home)
    if url and (local is None or local.url != url):
        raise error_for(
            "no_token",
            f"There is no token for {url}.",
            "Set THEIA_TOKEN to what `theia token` prints on the daemon's machine.",
        )
    if local is None:
        raise not_running(f"No Theia daemon is running in {home}.")
    return Address(local.url, token or local.token)
