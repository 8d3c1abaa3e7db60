from smolagents import CodeAgent

from drivers import smolagents as tool_calling
from scenarios import Scenario, Turn


def reword(turn: Turn) -> list[Turn]:
    calls = tool_calling.reword(turn)[0].calls
    code = "\n".join(f"print({call.tool}(**{call.arguments}))" for call in calls)
    return [Turn(text=f"<code>\n{code}\n</code>") if calls else turn]


def run(scenario: Scenario) -> None:
    tool_calling.run(scenario, CodeAgent)
