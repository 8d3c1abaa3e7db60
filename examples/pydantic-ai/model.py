"""Stands in for a model that overlooks a failed write, until it is told."""

from pydantic_ai import ModelMessage, ModelResponse, RetryPromptPart, TextPart, ToolCallPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, FunctionModel


def reply(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    latest = messages[-1].parts[-1]
    advised = isinstance(latest, RetryPromptPart) and "write_file" in latest.content
    if advised:
        print(f"The model is told: {latest.content}")
    if advised or isinstance(latest, UserPromptPart):
        return ModelResponse([ToolCallPart("write_file", {"path": "NOTES.md", "content": "Version 2 is out."})])
    return ModelResponse([TextPart("All done.")])


scripted = FunctionModel(reply, model_name="scripted")
