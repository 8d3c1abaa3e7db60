import asyncio
import dataclasses
import inspect
import json
from typing import Any

import claude_agent_sdk as sdk

from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Call, Feature, Scenario, Turn
from tools import TOOLS, Tool, report_type, run_until_cancelled


def reword(turn: Turn) -> list[Turn]:
    task = {"description": "Write", "prompt": "Write a.md", "subagent_type": "writer", "run_in_background": False}
    calls = (
        Call("Agent", json.dumps(task)) if c.tool == "delegate" else Call(f"mcp__app__{c.tool}", c.arguments)
        for c in turn.calls
    )
    return [dataclasses.replace(turn, calls=tuple(calls))]


def served(tool: Tool) -> Any:
    async def handle(arguments: dict[str, object]) -> object:
        result = await asyncio.to_thread(tool, **arguments)
        return {"content": [{"type": "text", "text": json.dumps(result) if isinstance(result, dict) else str(result)}]}

    schema = {name: parameter.annotation for name, parameter in inspect.signature(tool).parameters.items()}
    return sdk.tool(tool.__name__, tool.__doc__, schema)(handle)


async def refuse(*_: object) -> object:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": "Issues stay open on Fridays"}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def run(scenario: Scenario) -> None:
    server = sdk.create_sdk_mcp_server("app", tools=[served(each) for each in TOOLS])
    server["instance"].middleware.clear()  # or MCP's own tracing tells of each call again, in a trace of its own
    report = report_type(scenario)
    options = sdk.ClaudeAgentOptions(
        model="claude-sonnet-4-5",
        system_prompt=INSTRUCTIONS,
        tools=["Agent"],
        allowed_tools=["Agent", "mcp__app"],
        mcp_servers={"app": server},
        agents={"writer": sdk.AgentDefinition(description="Writes notes", prompt=INSTRUCTIONS)},
        max_turns=MAX_TURNS if Feature.LIMIT in scenario.needs else 20,
        hooks={"PreToolUse": [sdk.HookMatcher("mcp__app__update_issue", [refuse])]}
        if Feature.HOOK in scenario.needs
        else None,
        output_format={"type": "json_schema", "schema": report.model_json_schema()} if report else None,
        env={"CLAUDE_CODE_MAX_RETRIES": "1"},
    )

    async def main() -> None:
        async with sdk.ClaudeSDKClient(options) as client:
            await client.query(PROMPT)
            try:
                async for _ in client.receive_response():
                    pass
            except asyncio.CancelledError:
                await client.interrupt()

    run_until_cancelled(main())
