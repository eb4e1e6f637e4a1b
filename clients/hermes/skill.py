"""The skill, and `hermes theia install-skill`, which copies it into the profile."""

import argparse
import sys
from pathlib import Path

from .captures import hermes_home

NAME = "theia-ui-computer-use"
PATH = Path(__file__).with_name("SKILL.md")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="theia_command", required=True)
    install = commands.add_parser("install-skill", help="Copy the skill into this profile")
    install.add_argument("--force", action="store_true", help="Overwrite a copy that differs")


def run(args: argparse.Namespace) -> None:
    # Where THEIA put its own, so that --force replaces that.
    copy, ours = hermes_home() / "skills" / "desktop" / NAME / PATH.name, PATH.read_bytes()
    try:
        if copy.exists() and copy.read_bytes() != ours and not args.force:
            sys.exit(f"{copy} exists and differs. Add --force to overwrite it.")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(ours)
    except OSError as error:
        sys.exit(f"Cannot write {copy}: {error.strerror}")
    print(f"The skill is in {copy}")
