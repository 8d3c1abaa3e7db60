import asyncio
import os
from typing import Any

from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.core.tools import FunctionTool
from llama_index.core.workflow import Context, HumanResponseEvent, InputRequiredEvent
from llama_index.llms.openai_like import OpenAILike

from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario
from tools import TOOLS, Tool, is_direct, needs_approval, report_type, run_until_cancelled, update_issue

# A run waits inside its event loop, and closing that would cancel it.
PAUSED: list[asyncio.AbstractEventLoop] = []


async def ask_first(ctx: Context, issue_number: int, state: str) -> object:
    """Change an issue's state."""
    answer = await ctx.wait_for_event(HumanResponseEvent, waiter_id="sure", waiter_event=InputRequiredEvent())
    return update_issue(issue_number, state) if answer.response else "The user said no."


def run(scenario: Scenario, kind: Any = FunctionAgent) -> None:
    def agent(name: str, *more: Tool) -> Any:
        llm = OpenAILike(
            model="gpt-4o",
            api_base=os.environ["OPENAI_BASE_URL"],
            is_chat_model=True,
            is_function_calling_model=True,
            max_retries=1,
        )
        tools = [
            FunctionTool.from_defaults(
                ask_first if needs_approval(each, scenario) else each,
                name=each.__name__,
                return_direct=is_direct(each, scenario),
            )
            for each in (*TOOLS, *more)
        ]
        return kind(
            name=name,
            description="Keeps notes",
            llm=llm,
            tools=tools,
            system_prompt=INSTRUCTIONS,
            streaming=Feature.STREAM in scenario.needs,
            output_cls=report_type(scenario),
        )

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return str(await agent("writer").run(task))

    async def main() -> None:
        workflow = agent("maintainer", delegate)
        if Feature.HANDOFF in scenario.needs:
            workflow = AgentWorkflow([workflow, agent("writer")], root_agent="maintainer")
        handler = workflow.run(PROMPT, max_iterations=MAX_TURNS if Feature.LIMIT in scenario.needs else 20)
        try:
            async for event in handler.stream_events():
                if isinstance(event, InputRequiredEvent):
                    if scenario.approve is None:
                        await asyncio.sleep(0.5)
                        return
                    handler.ctx.send_event(HumanResponseEvent(response=scenario.approve))
            await handler
        except asyncio.CancelledError:
            await handler.cancel_run()

    if Feature.APPROVAL in scenario.needs and scenario.approve is None:
        PAUSED.append(loop := asyncio.new_event_loop())
        loop.run_until_complete(main())
    else:
        run_until_cancelled(main())
