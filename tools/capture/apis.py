"""One turn of the script, as each model API spells it. A list is a stream of events."""

import json
from typing import Any

from scenarios import Turn

Json = dict[str, Any]
Reply = Json | list[Json]


def chat_completions(request: Json, turn: Turn, n: int) -> Reply:
    message: Json = {"role": "assistant", "content": turn.text or None}
    if turn.calls:
        message["tool_calls"] = [
            {
                "index": i,
                "id": f"call_{n}_{i}",
                "type": "function",
                "function": {"name": c.tool, "arguments": c.arguments},
            }
            for i, c in enumerate(turn.calls)
        ]
    end = {"index": 0, "finish_reason": "tool_calls" if turn.calls else "length" if turn.truncated else "stop"}
    head = {"id": f"chatcmpl-{n}", "created": 1, "model": request["model"], "object": "chat.completion"}
    usage = {"usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}}
    if not request.get("stream"):
        return head | usage | {"choices": [end | {"message": message}]}
    head["object"] = "chat.completion.chunk"
    return [
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [end | {"delta": {}}]},
        head | usage | {"choices": []},
    ]


def responses(request: Json, turn: Turn, n: int) -> Reply:
    text = {"type": "output_text", "text": turn.text, "annotations": []}
    items: list[Json] = [
        {
            "type": "function_call",
            "id": f"fc_{n}_{i}",
            "call_id": f"call_{n}_{i}",
            "name": c.tool,
            "arguments": c.arguments,
        }
        for i, c in enumerate(turn.calls)
    ] or [{"type": "message", "id": f"msg_{n}", "role": "assistant", "status": "completed", "content": [text]}]
    status = "incomplete" if turn.truncated else "completed"
    response = {
        "id": f"resp_{n}",
        "object": "response",
        "created_at": 1,
        "model": request["model"],
        "status": status,
        "incomplete_details": {"reason": "max_output_tokens"} if turn.truncated else None,
        "output": items,
        "tools": request.get("tools", []),
        "tool_choice": "auto",
        "parallel_tool_calls": True,
        "usage": {
            "input_tokens": 100,
            "output_tokens": 10,
            "total_tokens": 110,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }
    if not request.get("stream"):
        return response
    return [
        {"type": "response.created", "response": response | {"status": "in_progress", "output": []}},
        *({"type": "response.output_item.done", "output_index": i, "item": item} for i, item in enumerate(items)),
        {"type": f"response.{status}", "response": response},
    ]


def messages(request: Json, turn: Turn, n: int) -> Reply:
    """Anthropic's API, always as a stream."""
    blocks: list[tuple[Json, Json]] = [
        (
            {"type": "tool_use", "id": f"toolu_{n}_{i}", "name": c.tool, "input": {}},
            {"type": "input_json_delta", "partial_json": c.arguments},
        )
        for i, c in enumerate(turn.calls)
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": turn.text})]
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    events: list[Json] = [{"type": "message_start", "message": message | {"usage": usage}}]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = "tool_use" if turn.calls else "max_tokens" if turn.truncated else "end_turn"
    return [
        *events,
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini(request: Json, turn: Turn, n: int) -> Reply:
    reason = "MAX_TOKENS" if turn.truncated else "STOP"
    try:
        parts: list[Json] = [{"functionCall": {"name": c.tool, "args": json.loads(c.arguments)}} for c in turn.calls]
    except ValueError:
        parts, reason = [], "MALFORMED_FUNCTION_CALL"  # this API parses arguments itself
    reply = {
        "responseId": f"resp_{n}",
        "candidates": [
            {
                "content": {"role": "model", "parts": parts if turn.calls else [{"text": turn.text}]},
                "finishReason": reason,
            }
        ],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    }
    return [reply] if request.get("stream") else reply
