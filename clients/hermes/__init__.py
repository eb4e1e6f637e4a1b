"""Hermes Agent plugin: THEIA's tools, carried out by the Theia daemon."""

from functools import partial
from typing import Any

from . import approval, schemas, skill, tools
from .session import Session

TOOLSET = "windows_computer_use"


def register(ctx: Any) -> None:
    session = Session()
    for name, schema in schemas.by_name().items():
        ctx.register_tool(
            name=name,
            toolset=TOOLSET,
            schema=schema,
            handler=partial(tools.handle, session, name.removeprefix(schemas.PREFIX)),
            description=schema["description"],
        )
    ctx.register_hook("pre_tool_call", partial(approval.before_tool, session))
    ctx.register_skill(skill.NAME, skill.PATH, "Operate the desktop: see, target, act, verify.")
    ctx.register_cli_command("theia", "Theia's desktop tools", skill.add_arguments, skill.run)
