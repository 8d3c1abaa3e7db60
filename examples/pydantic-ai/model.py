"""Stands in for a model that overlooks a failed write, until it is told."""

from pydantic_ai import ModelMessage, ModelResponse, TextPart, ToolCallPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, FunctionModel


def reply(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    latest = messages[-1].parts[-1]
    if isinstance(latest, UserPromptPart):  # the task, or advice
        if len(messages) > 1:
            print(f"The model is told: {latest.content}")
        return ModelResponse([ToolCallPart("write_file", {"path": "NOTES.md", "content": "Version 2 is out."})])
    return ModelResponse([TextPart("All done.")])


scripted = FunctionModel(reply, model_name="scripted")
