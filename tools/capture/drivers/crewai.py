import json
from dataclasses import replace

from crewai import LLM, Agent, Crew, Task
from crewai.hooks import clear_before_tool_call_hooks, register_before_tool_call_hook
from crewai.tools import tool
from crewai.tools.tool_failure import ToolFailure

from scenarios import HAND_OVER, INSTRUCTIONS, MAX_TURNS, PROMPT, Call, Feature, Scenario, Turn
from tools import TOOLS, Tool, catching, is_direct, report_type


def reword(turn: Turn) -> list[Turn]:
    if turn is HAND_OVER:  # the first task ends
        return [Turn(text="Over to the writer")]
    arguments = json.dumps({"task": "Write a.md", "context": "Notes", "coworker": "writer"})
    calls = (Call("delegate_work_to_coworker", arguments) if c.tool == "delegate" else c for c in turn.calls)
    return [replace(turn, calls=tuple(calls))]


def run(scenario: Scenario) -> None:
    def served(each: Tool) -> object:
        if Feature.OWN_FAILURE in scenario.needs:
            return tool(catching(each, lambda error: ToolFailure(message=str(error))))
        return tool(each.__name__, result_as_answer=is_direct(each, scenario))(each)

    def agent(role: str, delegates: bool) -> Agent:
        return Agent(
            role=role,
            goal="Tidy notes",
            backstory=INSTRUCTIONS,
            llm=LLM(model="openai/gpt-4o", stream=Feature.STREAM in scenario.needs),
            tools=[served(each) for each in TOOLS],
            allow_delegation=delegates,
            max_iter=MAX_TURNS if Feature.LIMIT in scenario.needs else 20,
        )

    clear_before_tool_call_hooks()
    if Feature.HOOK in scenario.needs:
        register_before_tool_call_hook(lambda call: call.tool_name != "update_issue")
    agents = [agent("maintainer", Feature.SUBAGENT in scenario.needs), agent("writer", False)]
    tasks = [
        Task(
            name="notes",
            description=PROMPT,
            expected_output="A report",
            agent=each,
            output_pydantic=report_type(scenario),
        )
        for each in agents[: 2 if Feature.HANDOFF in scenario.needs else 1]
    ]
    Crew(name="notes", agents=agents, tasks=tasks).kickoff()
