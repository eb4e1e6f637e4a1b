"""What the person controls: stopping, approving, and the record of what was done."""

from datetime import datetime
from typing import Any

import click

from theia_client.types import Approval, HistoryEntry
from theia_daemon.cli import wording
from theia_daemon.cli.connection import connect_as_person, from_daemon_or_home
from theia_daemon.cli.output import ask, invalid, is_interactive, json_option, say, show, table
from theia_daemon.home import Home


@click.command()
@json_option
def stop() -> None:
    """End all input now, until you resume."""
    # Not whatever THEIA_TOKEN holds, which may be unable to stop.
    state = connect_as_person().stop()
    lines = ["Stopped. `theia resume` allows input again.", state.get("warning")]
    show(state, lambda _: filter(None, lines))


@click.command()
@json_option
def resume() -> None:
    """Allow input again after a stop."""
    show(connect_as_person().resume(), lambda _: ["Input is allowed again."])


@click.command()
@click.argument("approval_id", metavar="[ID]", required=False)
@click.option("--deny", is_flag=True, help="Refuse that action instead.")
@json_option
def approve(approval_id: str | None, deny: bool) -> None:
    """List the actions that wait for you, or approve or deny one.

    In a terminal, without ID, it asks about each.
    """
    if deny and not approval_id:
        raise invalid("--deny needs an ID.", "`theia approve` lists them.")
    client = connect_as_person()
    if approval_id:
        client.decide(approval_id, not deny)
        show({"id": approval_id, "approved": not deny}, lambda _: [_verdict(not deny)])
    elif (waiting := client.approvals()) and is_interactive():
        for approval in waiting:
            approved = ask(f"Allow this: {_request(approval)}?")
            client.decide(approval["id"], approved)
            say([_verdict(approved)])
    else:
        lines = table((a["id"], f"{a['expires_in_s']:.0f} s left", _request(a)) for a in waiting)
        show(waiting, lambda _: lines or ["Nothing waits for approval."])


def _verdict(approved: bool) -> str:
    return "Approved." if approved else "Denied."


def _request(approval: Approval) -> str:
    return f"{approval['summary']} ({approval['consequence']}), asked by {wording.caller(approval)}"


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1, 10_000), default=20, show_default=True)
@json_option
def history(limit: int) -> None:
    """Show the latest actions and refusals, even with the daemon down."""
    entries = from_daemon_or_home(lambda client: client.history(limit), lambda: _from_disk(limit))
    heading = "TIME", "CALLER", "ACTION", "OUTCOME", "TARGET", "WINDOW"
    show(entries, lambda _: table([heading, *map(_row, entries)]))


def _from_disk(limit: int) -> list[Any]:
    from theia_daemon.history import read_history

    return [entry.model_dump(exclude_none=True) for entry in read_history(Home().history, limit)]


def _row(entry: HistoryEntry) -> tuple[str, ...]:
    policy = entry.get("policy")
    target = [
        (policy and wording.control(policy.get("role"), policy.get("label")))
        or entry.get("target"),
        f"at {wording.point(entry['point'])}" if "point" in entry else None,
        wording.characters(entry["chars"]) if "chars" in entry else None,
    ]
    why = entry.get("code") or (entry["decision"] if entry["decision"] != "allowed" else None)
    return (
        f"{datetime.fromisoformat(entry['time']).astimezone():%Y-%m-%d %H:%M:%S}",
        wording.caller(entry),
        entry["action"],
        f"{entry['outcome']} ({why})" if why else entry["outcome"],
        ", ".join(filter(None, target)),
        entry["window"]["title"] if "window" in entry else "",
    )
