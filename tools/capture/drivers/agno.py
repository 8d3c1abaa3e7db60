from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.models.openai import OpenAIChat
from agno.tools import tool

from scenarios import INSTRUCTIONS, PROMPT, Feature, Scenario
from tools import TOOLS, Tool, needs_approval, run_until_cancelled


def run(scenario: Scenario) -> None:
    def agent(name: str, *more: Tool) -> Agent:
        tools = [
            tool(requires_confirmation=True)(each) if needs_approval(each, scenario) else each
            for each in (*TOOLS, *more)
        ]
        return Agent(
            name=name,
            model=OpenAIChat("gpt-4o"),
            instructions=INSTRUCTIONS,
            tools=tools,
            db=InMemoryDb(),
            telemetry=False,
        )

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return str((await agent("writer").arun(task)).content)

    async def main() -> None:
        maintainer = agent("maintainer", delegate)
        if Feature.STREAM in scenario.needs:
            async for _ in maintainer.arun(PROMPT, stream=True):
                pass
            return
        result = await maintainer.arun(PROMPT)
        if scenario.approve is not None:
            (requirement,) = result.active_requirements
            (requirement.confirm if scenario.approve else requirement.reject)()
            await maintainer.acontinue_run(result)

    run_until_cancelled(main())
