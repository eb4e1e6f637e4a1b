"""Hermes Agent plugin: THEIA's tools, carried out by the Theia daemon."""

from functools import partial
from typing import Any

from . import approval, schemas, skill, tools
from .tasks import Tasks

TOOLSET = "windows_computer_use"


def register(ctx: Any) -> None:
    tasks = Tasks()
    for name, schema in schemas.by_name().items():
        ctx.register_tool(
            name=name,
            toolset=TOOLSET,
            schema=schema,
            handler=partial(tools.handle, tasks, name.removeprefix(schemas.PREFIX)),
            description=schema["description"],
        )
    ctx.register_hook("pre_tool_call", partial(approval.before_tool, tasks))
    ctx.register_hook("on_session_finalize", tasks.finish)
    ctx.register_hook("subagent_stop", tasks.finish)
    ctx.register_skill(skill.NAME, skill.PATH, "Operate the desktop: see, target, act, verify.")
    ctx.register_cli_command("theia", "Theia's desktop tools", skill.add_arguments, skill.run)
