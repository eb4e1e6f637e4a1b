"""`theia console`."""

import webbrowser

import click

from theia_client.discovery import find
from theia_daemon.cli.connection import connect_as_person
from theia_daemon.cli.output import say


@click.command()
@click.option("--print", "only_print", is_flag=True, help="Print the link; open no browser.")
def console(only_print: bool) -> None:
    """Watch the screen, the history and approvals in a browser."""
    code = connect_as_person().request("POST", "/console/code")
    # A browser does not send the fragment, and the page spends the code as soon as it opens.
    link = f"{find().url}/console#{code['token']}"
    if only_print or not webbrowser.open(link):
        say([f"Open this once, within {code['expires_in_s']} s:"], err=True)
        say([link])
