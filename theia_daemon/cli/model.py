"""`theia model`: the LocateAnything weights that the cpp and torch engines use."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from theia_client.errors import error_for
from theia_daemon.cli.output import invalid, json_option, say, show
from theia_grounding.engines import discovery

if TYPE_CHECKING:
    from theia_daemon.settings import Settings

_LICENCE = (
    "LocateAnything-3B belongs to NVIDIA, whose licence allows research and evaluation only.",
    "Read it at https://huggingface.co/nvidia/LocateAnything-3B",
    "For other uses, serve an openly licensed model to the openai engine (docs/engines.md).",
)


@click.group()
def model() -> None:
    """Download the LocateAnything model."""


@model.command()
@click.option(
    "--quantization",
    type=click.Choice(discovery.PUBLISHED_QUANTIZATIONS),
    default=discovery.PUBLISHED_QUANTIZATIONS[0],
    show_default=True,
    help="Which file; q8_0 is 6.3 GB.",
)
@click.option("--accept-license", "--yes", "-y", is_flag=True, help="Accept without being asked.")
@json_option
def pull(quantization: str, accept_license: bool) -> None:
    """Show the licence, then download the model or resume its download.

    A running daemon finds the file by itself.
    """
    settings = _settings()
    say(_LICENCE, err=True)
    if not (accept_license or _confirmed()):
        raise invalid(
            "The licence was not accepted, so nothing was downloaded.",
            "Answer yes, or pass --accept-license.",
        )
    from theia_grounding.engines.download import download_model
    from theia_grounding.types import GroundingError

    try:
        path = download_model(quantization, settings.model_dir)
    except GroundingError as error:
        raise error_for(error.code, error.message, error.remedy) from error
    in_use = settings.model_path or discovery.find_model(settings)
    show({"path": str(path), "in_use": str(in_use)}, lambda _: _describe(path, in_use))


def _settings() -> "Settings":
    from theia_daemon.home import Home
    from theia_daemon.settings import SettingsError, load_settings

    try:
        return load_settings(Home(), os.environ)
    except SettingsError as error:
        raise invalid(str(error), "Correct that setting.") from error


def _confirmed() -> bool:
    try:
        return click.confirm("Accept this licence and download?", err=True)
    except click.Abort:
        say([""], err=True)
        return False


def _describe(path: Path, in_use: Path) -> Iterator[str]:
    yield f"The model is at {path}"
    if in_use != path:
        yield f"The engines still use {in_use}; set model_path to change that."
