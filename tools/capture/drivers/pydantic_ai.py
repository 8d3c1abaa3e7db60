import uuid

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, ModelRetry, Tool, UsageLimits

import tools
from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario


def retry(error: Exception) -> None:
    raise ModelRetry(str(error))


def run(scenario: Scenario) -> None:
    def agent(name: str, *more: tools.Tool) -> Agent:
        own = [
            Tool(tools.catching(each, retry), requires_approval=tools.needs_approval(each, scenario))
            for each in tools.TOOLS
        ]
        return Agent(
            "openai-chat:gpt-4o",
            name=name,
            instructions=INSTRUCTIONS,
            tools=[*own, *more],
            output_type=[tools.report_type(scenario) or str, DeferredToolRequests],
        )

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return str((await agent("writer").run(task)).output)

    async def main() -> None:
        maintainer = agent("maintainer", delegate)
        if Feature.STREAM in scenario.needs:
            async with maintainer.run_stream(PROMPT) as stream:
                await stream.get_output()
            return
        limits = UsageLimits(request_limit=MAX_TURNS if Feature.LIMIT in scenario.needs else 20)
        result = await maintainer.run(PROMPT, usage_limits=limits, conversation_id=str(uuid.uuid4()))
        if scenario.approve is not None:
            answers = DeferredToolResults(approvals={result.output.approvals[0].tool_call_id: scenario.approve})
            await maintainer.run(message_history=result.all_messages(), deferred_tool_results=answers)

    tools.run_until_cancelled(main())
