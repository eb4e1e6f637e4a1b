"""Commands that fit Theia into other programs."""

import click
from click.shell_completion import get_completion_class


@click.command()
def mcp() -> None:
    """Serve the daemon's tools to an MCP host, over standard input and output."""
    from theia_daemon.mcp.server import serve_stdio

    serve_stdio()


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and options in a shell."""
    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(context.find_root().command, {}, "theia", "_THEIA_COMPLETE").source())
