"""`theia doctor`."""

from collections.abc import Iterator
from typing import Any

import click

from theia_client import NotRunningError
from theia_daemon.cli.connection import connect, is_forwarded
from theia_daemon.cli.output import Exit, json_option, show, table
from theia_daemon.home import Home


@click.command()
@click.option("--locate", is_flag=True, help="Also prove each engine on a known screen.")
@json_option
def doctor(locate: bool) -> None:
    """Check the set-up, even with the daemon down."""
    try:
        report = connect().request("GET", "/doctor", locate=locate)
    except NotRunningError:
        if is_forwarded():
            raise
        from theia_daemon.doctor.report import examine_without_daemon

        report = examine_without_daemon(Home(), locate).model_dump()
    show(report, lambda _: table(_rows(report["checks"])))
    if not report["ok"]:
        click.get_current_context().exit(Exit.FAILED)


def _rows(checks: list[Any]) -> Iterator[tuple[str, str, str]]:
    for check in checks:
        yield check["status"], check["name"], check["detail"]
        if check["remedy"] and check["status"] != "pass":
            yield "", "", check["remedy"]
