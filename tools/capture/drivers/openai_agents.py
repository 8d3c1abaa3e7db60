from agents import Agent, Runner, function_tool

from scenarios import HAND_OVER, INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario, Turn, call
from tools import TOOLS, Tool, is_direct, needs_approval, report_type, run_until_cancelled


def reword(turn: Turn) -> list[Turn]:
    return [call("transfer_to_writer", None) if turn is HAND_OVER else turn]


def run(scenario: Scenario) -> None:
    def agent(name: str, *more: Tool) -> Agent:
        tools = [function_tool(each, needs_approval=needs_approval(each, scenario)) for each in (*TOOLS, *more)]
        stop = {"stop_at_tool_names": [each.__name__ for each in TOOLS if is_direct(each, scenario)]}
        return Agent(
            name=name,
            model="gpt-4o",
            instructions=INSTRUCTIONS,
            tools=tools,
            tool_use_behavior=stop,
            output_type=report_type(scenario),
        )

    async def delegate(task: str) -> str:
        """Hand a task to the writer."""
        return str((await Runner.run(agent("writer"), task)).final_output)

    async def main() -> None:
        maintainer = agent("maintainer", delegate)
        if Feature.HANDOFF in scenario.needs:
            maintainer.handoffs.append(agent("writer"))
        if Feature.STREAM in scenario.needs:
            async for _ in Runner.run_streamed(maintainer, PROMPT).stream_events():
                pass
            return
        result = await Runner.run(maintainer, PROMPT, max_turns=MAX_TURNS if Feature.LIMIT in scenario.needs else 20)
        if scenario.approve is not None:
            state = result.to_state()
            (state.approve if scenario.approve else state.reject)(result.interruptions[0])
            await Runner.run(maintainer, state)

    run_until_cancelled(main())
