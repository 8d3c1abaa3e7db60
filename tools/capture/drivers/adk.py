import asyncio
import functools
import uuid

from google.adk.agents import Agent, RunConfig
from google.adk.agents.run_config import StreamingMode
from google.adk.runners import InMemoryRunner

from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario
from tools import TOOLS, Tool, run_until_cancelled


def threaded(tool: Tool) -> Tool:
    """ADK calls a plain function on the event loop, where nothing could cancel it."""

    @functools.wraps(tool)
    async def wait(**arguments: object) -> object:
        return await asyncio.to_thread(tool, **arguments)

    return wait


def run(scenario: Scenario) -> None:
    async def ask(name: str, prompt: str, *more: Tool) -> str:
        agent = Agent(
            name=name,
            model="gemini-2.5-flash",
            instruction=INSTRUCTIONS,
            tools=[*map(threaded, TOOLS), *more],
            on_tool_error_callback=lambda error, **_: {"status": "error", "message": str(error)},
        )
        config = RunConfig(
            max_llm_calls=MAX_TURNS if Feature.LIMIT in scenario.needs else 20,
            streaming_mode=StreamingMode.SSE if Feature.STREAM in scenario.needs else StreamingMode.NONE,
        )
        events = await InMemoryRunner(agent).run_debug(
            prompt, session_id=str(uuid.uuid4()), run_config=config, quiet=True
        )
        return str(events[-1].content)

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return await ask("writer", task)

    run_until_cancelled(ask("maintainer", PROMPT, delegate))
