"""`theia token`."""

from typing import TYPE_CHECKING

import click

from theia_client.errors import error_for
from theia_daemon.cli.connection import connect_as_person, is_forwarded, stored_token, stored_tokens
from theia_daemon.cli.output import json_option, show
from theia_daemon.home import Home
from theia_daemon.textfiles import cause_of

if TYPE_CHECKING:
    from theia_daemon.models.control import TokenName


@click.command()
@click.argument("name", type=click.Choice(["full", "read", "metrics", "person"]), default="full")
@click.option("--rotate", is_flag=True, help="Replace it first. The old one stops working at once.")
@json_option
def token(name: "TokenName", rotate: bool) -> None:
    """Print a bearer token, or replace it.

    full sees and acts, read only sees, metrics is for Prometheus, and person resumes, approves
    and rotates. Never give the last to an agent.
    """
    value = _rotate(name) if rotate else stored_token(name)
    show({"name": name, "token": value}, lambda _: [value])


def _rotate(name: "TokenName") -> str:
    from filelock import FileLock, Timeout

    if not is_forwarded():
        stored_token(name)  # Makes the home, owner-only, where the lock goes.
        try:
            # Only the daemon's lock proves that none runs, and none is starting, with the old one.
            with FileLock(Home().lock, timeout=0, mode=0o600):
                return stored_tokens().rotate(name)
        except Timeout:
            pass
        except OSError as error:
            raise error_for("no_token", cause_of(error), "The old token still works.") from error
    return str(connect_as_person().request("POST", "/tokens/rotate", name=name)["token"])
