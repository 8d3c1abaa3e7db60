"""The agent's tools. Each does what the scenario scripted for it."""

import asyncio
import functools
import json
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any

from pydantic import BaseModel

from scenarios import Call, Feature, Scenario

Tool = Callable[..., Any]

_scripted: list[Call] = []
_cancel = threading.Event()


class Report(BaseModel):
    summary: str


def begin(scenario: Scenario) -> None:
    _scripted[:] = [call for turn in scenario.turns for call in turn.calls if call.result is not None]
    _cancel.clear()


def perform(tool: str, **arguments: object) -> Any:
    call = next((call for call in _scripted if call.tool == tool and json.loads(call.arguments) == arguments), None)
    if call is None:  # the framework made up for missing or cut-off arguments
        raise ValueError("these arguments are incomplete")
    _scripted.remove(call)
    if arguments.get("command") == "sleep 600":
        _cancel.set()
        time.sleep(2)
    if isinstance(call.result, Exception):
        raise type(call.result)(*call.result.args)
    return call.result


def write_file(path: str, content: str) -> Any:
    """Write a file."""
    return perform("write_file", path=path, content=content)


def read_file(path: str) -> Any:
    """Read a file."""
    return perform("read_file", path=path)


def run_command(command: str) -> Any:
    """Run a shell command."""
    return perform("run_command", command=command)


def update_issue(issue_number: int, state: str) -> Any:
    """Change an issue's state."""
    return perform("update_issue", issue_number=issue_number, state=state)


TOOLS: list[Tool] = [write_file, read_file, run_command, update_issue]


def needs_approval(tool: Tool, scenario: Scenario) -> bool:
    return tool is update_issue and Feature.APPROVAL in scenario.needs


def is_direct(tool: Tool, scenario: Scenario) -> bool:
    return tool is update_issue and Feature.DIRECT in scenario.needs


def report_type(scenario: Scenario) -> type[Report] | None:
    return Report if Feature.STRUCTURED in scenario.needs else None


def catching(tool: Tool, handle: Callable[[Exception], object]) -> Tool:
    """For frameworks where a plain throw ends the run: `handle` fails the call in their own way."""

    @functools.wraps(tool)
    def caught(**arguments: object) -> object:
        try:
            return tool(**arguments)
        except Exception as error:
            return handle(error)

    return caught


def run_until_cancelled(run: Coroutine[Any, Any, object]) -> None:
    """Runs an agent as a task, and cancels it once a tool begins to sleep."""

    async def watch() -> None:
        task = asyncio.create_task(run)
        while not task.done() and not _cancel.is_set():
            await asyncio.wait([task], timeout=0.05)
        task.cancel()
        await asyncio.wait([task])
        if not _cancel.is_set():
            task.result()

    asyncio.run(watch())
