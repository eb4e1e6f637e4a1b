"""`theia service`."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from theia_client.errors import error_for
from theia_daemon.cli.output import Exit, json_option, say, show
from theia_daemon.home import Home
from theia_daemon.service import manager_for
from theia_daemon.service.base import Manager, ServiceError
from theia_daemon.textfiles import FileError


@contextmanager
def _manager() -> Iterator[Manager]:
    try:
        yield manager_for(Home())
    except (ServiceError, FileError, OSError) as error:
        remedy = "Run this in your desktop session, or start the daemon with `theia serve`."
        raise error_for("service_failed", str(error), remedy) from error


@click.group()
def service() -> None:
    """Run the daemon at login, and again after a failure."""


@service.command()
@click.option("--print", "only_print", is_flag=True, help="Show the definition; change nothing.")
def install(only_print: bool) -> None:
    """Install and start it. It takes its settings from config.toml."""
    with _manager() as manager:
        if only_print:
            click.echo(manager.render(), nl=False)
            return
        manager.install()
    say(["Installed and started. `theia doctor` checks it."])


@service.command()
def uninstall() -> None:
    """Stop it and remove it. Settings, tokens and history stay."""
    with _manager() as manager:
        manager.uninstall()
    say(["The service is not installed now."])


@service.command()
@json_option
def status() -> None:
    """Say whether it is installed and running."""
    with _manager() as manager:
        state = manager.state()
    show({"state": state}, lambda _: [state.replace("_", " ")])
    if state != "running":
        click.get_current_context().exit(Exit.UNAVAILABLE)


@service.command()
@click.option("-n", "--lines", type=click.IntRange(1), default=50, show_default=True)
def logs(lines: int) -> None:
    """Show the end of its log."""
    with _manager() as manager:
        say(manager.logs(lines))
