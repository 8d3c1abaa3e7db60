from llama_index.core.agent.workflow import ReActAgent

from drivers import llamaindex
from scenarios import Scenario, Turn


def reword(turn: Turn) -> list[Turn]:
    """This agent reads one call a turn, from the reply's text."""
    steps = [f"Thought: I need a tool.\nAction: {call.tool}\nAction Input: {call.arguments}" for call in turn.calls]
    return [Turn(text=step) for step in steps] or [turn]


def run(scenario: Scenario) -> None:
    llamaindex.run(scenario, ReActAgent)
