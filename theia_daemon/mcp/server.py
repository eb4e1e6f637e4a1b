"""The MCP server: lists the tools, runs them, and puts `confirm` to the person."""

import asyncio
import json
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from theia_client import Theia, TheiaError
from theia_client.consent import Question, act_as_agreed, question_about
from theia_daemon import __version__
from theia_daemon.mcp import catalogue
from theia_daemon.mcp.toolbox import Json, Toolbox, refusal

Context = ServerRequestContext[Any]
Result = types.CallToolResult | types.InputRequiredResult

_YES_OR_NO: Json = {"type": "object", "properties": {}}
_ANSWER = "consent"


class _Handlers:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._tools = {tool.name: tool for tool in catalogue.tools()}

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(self._tools.values()))

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> Result:
        if params.name not in self._tools:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name}")
        toolbox = self._toolbox
        try:
            arguments = _checked(self._tools[params.name], params.arguments or {})
            request = toolbox.request_for(params.name, arguments)
            if request.get("confirm") and not request.get("dry_run") and _can_ask(context):
                return await self._with_consent(context, params, request)
            return toolbox.result(await asyncio.to_thread(toolbox.run, params.name, request))
        except TheiaError as error:
            return toolbox.result(error.problem, is_error=True)

    async def _with_consent(
        self, context: Context, params: types.CallToolRequestParams, action: Json
    ) -> Result:
        client = self._toolbox.client
        answer = (params.input_responses or {}).get(_ANSWER)
        if answer is not None and params.request_state:
            question = Question(*json.loads(params.request_state))
        else:
            question = await asyncio.to_thread(question_about, client, action)
            if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return _asking(question)
            answer = await context.session.elicit_form(
                question.text, _YES_OR_NO, context.request_id
            )
        if not isinstance(answer, types.ElicitResult) or answer.action != "accept":
            raise refusal("The person did not agree.", "Do not try it again.", "approval_denied")
        return self._toolbox.result(
            await asyncio.to_thread(act_as_agreed, client, action, question)
        )


def _checked(tool: types.Tool, given: Json) -> Json:
    """The names only. The daemon checks the values, in words that never quote them."""
    arguments = {name: value for name, value in given.items() if value is not None}
    known = tool.input_schema["properties"]
    if unknown := sorted(arguments.keys() - known):
        raise refusal(f"{tool.name} takes no {', '.join(unknown)}.", f"It takes {list(known)}.")
    if missing := sorted(set(tool.input_schema.get("required", ())) - arguments.keys()):
        raise refusal(f"{tool.name} needs {', '.join(missing)}.", "Add that argument.")
    # A rehearsal sends its own confirm, so the daemon would never see a mistyped one.
    if not isinstance(arguments.get("confirm", False), bool):
        raise refusal("confirm must be true or false.", "Correct it.")
    return arguments


def _can_ask(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    # One that names neither mode has forms, as the first version of the protocol did.
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def _asking(question: Question) -> types.InputRequiredResult:
    """In the newer protocol the host asks, then repeats the call with the answer."""
    form = types.ElicitRequestFormParams(message=question.text, requested_schema=_YES_OR_NO)
    return types.InputRequiredResult(
        input_requests={_ANSWER: types.ElicitRequest(params=form)},
        request_state=json.dumps(question),
    )


def create_server(client: Theia, max_side: int) -> Server[Any]:
    handlers = _Handlers(Toolbox(client, max_side))
    return Server(
        "theia",
        version=__version__,
        instructions=catalogue.INSTRUCTIONS,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
    )


async def serve_stdio(max_side: int) -> None:
    with Theia(name="mcp", session=True) as client:
        server = create_server(client, max_side)
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
