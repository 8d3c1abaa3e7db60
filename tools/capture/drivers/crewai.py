import json
from dataclasses import replace

from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool

from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Call, Feature, Scenario, Turn
from tools import TOOLS


def reword(turn: Turn) -> Turn:
    arguments = json.dumps({"task": "Write a.md", "context": "Notes", "coworker": "writer"})
    return replace(
        turn,
        calls=tuple(Call("delegate_work_to_coworker", arguments) if c.tool == "delegate" else c for c in turn.calls),
    )


def run(scenario: Scenario) -> None:
    def agent(role: str, delegates: bool) -> Agent:
        return Agent(
            role=role,
            goal="Tidy notes",
            backstory=INSTRUCTIONS,
            llm=LLM(model="openai/gpt-4o", stream=Feature.STREAM in scenario.needs),
            tools=[tool(each) for each in TOOLS],
            allow_delegation=delegates,
            max_iter=MAX_TURNS if Feature.LIMIT in scenario.needs else 20,
        )

    maintainer = agent("maintainer", Feature.SUBAGENT in scenario.needs)
    task = Task(name="notes", description=PROMPT, expected_output="A report", agent=maintainer)
    Crew(name="notes", agents=[maintainer, agent("writer", False)], tasks=[task]).kickoff()
