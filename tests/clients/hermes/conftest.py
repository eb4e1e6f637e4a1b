import json

import pytest

from clients import hermes


class Host:
    """Stands in for Hermes, which only the second tier has."""

    def __init__(self):
        self.tools, self.hooks, self.skills, self.commands = {}, {}, {}, {}
        self.ids = {"task_id": "t", "session_id": "chat"}
        hermes.register(self)

    def register_tool(self, name, **registration):
        self.tools[name] = registration

    def register_hook(self, name, hook):
        self.hooks[name] = hook

    def register_skill(self, name, path, description):
        self.skills[name] = path

    def register_cli_command(self, name, help, setup_fn, handler_fn):
        self.commands[name] = setup_fn, handler_fn

    def raw(self, tool, /, **args):
        return self.tools[f"computer_use_{tool}"]["handler"](args, **self.ids)

    def call(self, tool, /, **args):
        result = self.raw(tool, **args)
        return json.loads(result if isinstance(result, str) else result["text_summary"])

    def directive(self, tool, /, **args):
        return self.hooks["pre_tool_call"](tool_name=f"computer_use_{tool}", args=args, **self.ids)


@pytest.fixture
def host():
    return Host()
