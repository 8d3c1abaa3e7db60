from agent_framework import Agent, Message, tool
from agent_framework.openai import OpenAIChatCompletionClient

from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario
from tools import TOOLS, Tool, needs_approval, run_until_cancelled


def run(scenario: Scenario) -> None:
    def agent(name: str, *more: Tool) -> Agent:
        limit = {"max_iterations": MAX_TURNS if Feature.LIMIT in scenario.needs else 20}
        client = OpenAIChatCompletionClient(model="gpt-4o", function_invocation_configuration=limit)
        tools = [
            tool(each, approval_mode="always_require" if needs_approval(each, scenario) else "never_require")
            for each in (*TOOLS, *more)
        ]
        return Agent(client, name=name, instructions=INSTRUCTIONS, tools=tools)

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return str((await agent("writer").run(task)).text)

    async def main() -> None:
        maintainer = agent("maintainer", delegate)
        if Feature.STREAM in scenario.needs:
            async for _ in maintainer.run(PROMPT, stream=True):
                pass
            return
        session = maintainer.create_session()
        result = await maintainer.run(PROMPT, session=session)
        if scenario.approve is not None:
            answer = result.user_input_requests[0].to_function_approval_response(scenario.approve)
            await maintainer.run(Message("user", [answer]), session=session)

    run_until_cancelled(main())
