import inspect
import json
from dataclasses import replace
from typing import Any

import smolagents

from scenarios import MAX_TURNS, PROMPT, Call, Feature, Scenario, Turn
from tools import TOOLS, Tool


def reword(turn: Turn) -> list[Turn]:
    if turn.text and not turn.truncated:
        return [Turn((Call("final_answer", json.dumps({"answer": turn.text})),))]
    return [replace(turn, calls=tuple(replace(c, tool="writer") if c.tool == "delegate" else c for c in turn.calls))]


def wrapped(tool: Tool) -> Any:
    inputs = {
        name: {"type": "integer" if parameter.annotation is int else "string", "description": name}
        for name, parameter in inspect.signature(tool).parameters.items()
    }
    fields = {"name": tool.__name__, "description": tool.__doc__, "inputs": inputs, "output_type": "any"}
    return type(tool.__name__, (smolagents.Tool,), fields | {"forward": staticmethod(tool)})()


def run(scenario: Scenario, kind: Any = smolagents.ToolCallingAgent) -> None:
    def agent(name: str, *managed: Any) -> Any:
        return kind(
            tools=[wrapped(each) for each in TOOLS],
            model=smolagents.OpenAIModel("gpt-4o"),
            name=name,
            description="Keeps notes",
            managed_agents=managed,
            max_steps=MAX_TURNS if Feature.LIMIT in scenario.needs else 6,
            verbosity_level=smolagents.LogLevel.OFF,
        )

    agent("maintainer", agent("writer")).run(PROMPT)
