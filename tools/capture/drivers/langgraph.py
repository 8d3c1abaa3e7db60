import uuid
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ToolRetryMiddleware
from langchain.agents.structured_output import ToolStrategy
from langchain.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import tracing
from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario
from tools import TOOLS, Tool, is_direct, report_type, run_until_cancelled


def run(scenario: Scenario) -> None:
    def agent(name: str, *more: Tool) -> Any:
        # With no retries, this only turns a throw into a message for the model.
        middleware = [ToolRetryMiddleware(max_retries=0)]
        if Feature.APPROVAL in scenario.needs:
            middleware.append(HumanInTheLoopMiddleware({"update_issue": True}))
        model = ChatOpenAI(model="gpt-4o", streaming=Feature.STREAM in scenario.needs, stream_usage=True)
        return create_agent(
            model,
            [tool(each, return_direct=is_direct(each, scenario)) for each in (*TOOLS, *more)],
            name=name,
            system_prompt=INSTRUCTIONS,
            middleware=middleware,
            response_format=ToolStrategy(report) if (report := report_type(scenario)) else None,
            checkpointer=InMemorySaver(),
        )

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return str((await agent("writer").ainvoke({"messages": [("user", task)]}))["messages"][-1].content)

    async def main() -> None:
        config = {
            "configurable": {"thread_id": str(uuid.uuid4())},
            "callbacks": tracing.callbacks,
            "recursion_limit": 2 * MAX_TURNS if Feature.LIMIT in scenario.needs else 50,
        }
        maintainer = agent("maintainer", delegate)
        await maintainer.ainvoke({"messages": [("user", PROMPT)]}, config)
        if scenario.approve is not None:
            await maintainer.ainvoke(
                Command(resume={"decisions": [{"type": "approve" if scenario.approve else "reject"}]}), config
            )

    run_until_cancelled(main())
