"""`theia run`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from theia_client.errors import TheiaError, error_for
from theia_daemon.cli import options, wording
from theia_daemon.cli.acting import perform
from theia_daemon.cli.connection import connect
from theia_daemon.cli.output import invalid, json_option, show
from theia_daemon.textfiles import FileError

if TYPE_CHECKING:
    from theia_daemon.cli.plan_files import Plan

_LEADING_FIELD = re.compile(r"(?:stages|steps|targets)\[[\w.\[\]]*")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@options.dry_run
@options.switch("--confirm", "Allow a consequential action, in a file that holds only that.")
@json_option
def run(file: Path, **flags: Any) -> None:
    """Run a plan from a JSON or YAML file.

    It holds `steps` (a batch), `stages` (a workflow) or one `action`.
    """
    from theia_daemon.cli.plan_files import read_plan

    try:
        plan = read_plan(file)
    except FileError as error:
        raise invalid(str(error), "Nothing was run.") from None
    body = plan.body | options.given(**flags)
    try:
        if "action" in body:
            show(perform(body), wording.receipt)
        else:
            route = "/workflow" if "stages" in body else "/batch"
            show(connect().request("POST", route, **body), _summary)
    except TheiaError as error:
        raise error_for(**{**error.problem, "detail": _placed(plan, error.problem)}) from None


def _summary(result: Mapping[str, Any]) -> Iterator[str]:
    yield from wording.trail(result)
    yield f"{result['status']} in {result['duration_ms']:.0f} ms"


def _placed(plan: "Plan", problem: Mapping[str, Any]) -> str:
    """The daemon's words, with the line of the file that they are about."""
    if errors := problem.get("errors"):
        return "; ".join(f"{plan.place(e['field'])}: {e['field']}: {e['message']}" for e in errors)
    detail: str = problem["detail"]
    field = next(_fields_at_fault(problem), None)
    return f"{plan.place(field)}: {detail}" if field else detail


def _fields_at_fault(problem: Mapping[str, Any]) -> Iterator[str]:
    """The most exact first."""
    if named := _LEADING_FIELD.match(problem["detail"]):
        yield named[0]
    stage, prefix = problem, ""
    if problem.get("stages") and "stopped_stage" in problem:
        stage = problem["stages"][problem["stopped_stage"]]
        prefix = f"stages[{problem['stopped_stage']}]."
    if "stopped_at" in stage:
        yield f"{prefix}steps[{stage['stopped_at']}]"
    for index, target in enumerate(problem.get("targets", ())):
        if target["status"] != "found":
            # The daemon names a step's own target after that step.
            is_own = _LEADING_FIELD.fullmatch(target["id"])
            yield prefix + (target["id"] if is_own else f"targets[{index}]")
    if prefix:
        yield prefix
