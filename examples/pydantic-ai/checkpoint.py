"""Asks how the run stands before the final answer, and hands the advice back to the model."""

import json
import logging
import os
import uuid
from urllib.request import urlopen

from opentelemetry import trace
from pydantic_ai import ModelResponse, ModelRetry, RunContext

STORE = os.environ.get("RUNFAILURE_STORE", "http://127.0.0.1:4319")


def checkpoint(run: RunContext[None], answer: str) -> str:
    """An output validator. It stops the model once, so that a failure which it cannot fix still gets an answer."""
    calls = sum(len(m.tool_calls) for m in run.messages if isinstance(m, ModelResponse) and m.run_id == run.run_id)
    key = uuid.uuid4().hex
    asking = {"runfailure.checkpoint": key, "runfailure.checkpoint.tool_calls": calls}
    trace.get_tracer(__name__).start_span("checkpoint", attributes=asking).end()
    trace.get_tracer_provider().force_flush()
    try:
        with urlopen(f"{STORE}/api/v1/checkpoints/{key}?wait=10s", timeout=12) as response:
            report = json.load(response)
    except (OSError, ValueError) as error:
        logging.warning("The answer goes out unchecked: %s", error)
        return answer
    if report["verdict"] == "failed" and not run.last_attempt:
        raise ModelRetry(report["advice"])
    return answer
