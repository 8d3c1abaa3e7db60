from strands import Agent, tool
from strands.models.openai import OpenAIModel

from scenarios import INSTRUCTIONS, PROMPT, Scenario
from tools import TOOLS, Tool, run_until_cancelled


def agent(name: str, *more: Tool) -> Agent:
    tools = [tool(each) for each in (*TOOLS, *more)]
    return Agent(
        OpenAIModel(model_id="gpt-4o"), name=name, system_prompt=INSTRUCTIONS, tools=tools, callback_handler=None
    )


async def delegate(task: str) -> str:
    """Hand a task to the writer."""
    return str(await agent("writer").invoke_async(task))


def run(scenario: Scenario) -> None:
    run_until_cancelled(agent("maintainer", delegate).invoke_async(PROMPT))
