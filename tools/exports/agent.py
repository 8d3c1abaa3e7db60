"""Runs a scripted LangGraph agent, and saves each run both as OTLP and as a vendor's SDK gives it.

Usage: agent.py console|langsmith|langfuse FOLDER
"""

import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import groupby
from pathlib import Path
from typing import Any

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from langfuse_download import download

# Each is the path and content of the agent's writes, after which it says that it is done.
SCRIPTS = {
    "clean": [("a.md", "good")],
    "redone": [("a.md", "raise"), ("a.md", "good")],
    "other_target": [("a.md", "raise"), ("b.md", "good")],
    "returned_error": [("a.md", "return")],
    "paused": [("a.md", "ask")],
    "llm_error": [("a.md", "good")],
}


@tool
def write_file(path: str, content: str) -> dict[str, object]:
    """Writes a file."""
    if content == "raise":
        raise PermissionError(13, "Permission denied", path)
    if content == "ask":
        interrupt("May I?")
    return {"error": "disk full"} if content == "return" else {"written": path}


def replies(name: str) -> Iterator[AIMessage]:
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    for number, (path, content) in enumerate(SCRIPTS[name]):
        call = {"name": "write_file", "args": {"path": path, "content": content}, "id": f"call_{number}"}
        yield AIMessage("", tool_calls=[call], usage_metadata=usage)
    if name == "llm_error":
        raise ConnectionError("the model is down")
    yield AIMessage("All done.", usage_metadata=usage)


def run_scripts(callbacks: list[Any]) -> None:
    for name in SCRIPTS:
        model = GenericFakeChatModel(messages=replies(name))
        graph = StateGraph(MessagesState)
        graph.add_node("model", lambda state, model=model: {"messages": [model.invoke(state["messages"])]})
        graph.add_node("tools", ToolNode([write_file], handle_tool_errors=True))
        graph.add_edge(START, "model")
        graph.add_conditional_edges("model", tools_condition)
        graph.add_edge("tools", "model")
        config = {"configurable": {"thread_id": name}, "callbacks": callbacks}
        with suppress(ConnectionError):
            graph.compile(checkpointer=InMemorySaver()).invoke({"messages": [("user", "Write it.")]}, config)


@contextmanager
def server(runs: dict[str, dict[str, Any]]) -> Iterator[str]:
    """Stands in for a vendor's server. It keeps LangSmith's runs as they were posted and patched."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/runs/batch":
                batch = json.loads(body)
                for run in batch.get("post", []) + batch.get("patch", []):
                    runs.setdefault(run["id"], {}).update({k: v for k, v in run.items() if v is not None})
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}"


def console(provider: TracerProvider, folder: Path) -> None:
    from openinference.instrumentation.langchain import LangChainInstrumentor

    with (folder / "console.txt").open("w") as out:
        provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=out)))
        LangChainInstrumentor().instrument(tracer_provider=provider)
        run_scripts([])


def langsmith(provider: TracerProvider, folder: Path) -> None:
    from langchain_core.tracers import LangChainTracer
    from langsmith import Client
    from langsmith.schemas import Run

    runs: dict[str, dict[str, Any]] = {}
    limits = {
        "size_limit": 100,
        "scale_up_nthreads_limit": 1,
        "scale_up_qsize_trigger": 1000,
        "scale_down_nempty_trigger": 4,
    }
    with server(runs) as url:
        info = {"batch_ingest_config": limits | {"use_multipart_endpoint": False}}
        client = Client(
            url,
            api_key="dummy",
            info=info,
            tracing_mode="hybrid",
            otel_tracer_provider=provider,
            omit_traced_runtime_info=True,
        )
        run_scripts([LangChainTracer(client=client)])
        client.flush()
    for run in runs.values():
        run["extra"].pop("runtime", None)  # it describes this machine
    (folder / "langsmith.jsonl").write_text("".join(Run(**run).model_dump_json() + "\n" for run in runs.values()))


def langfuse(provider: TracerProvider, folder: Path) -> None:
    from langfuse import Langfuse
    from langfuse.langchain import CallbackHandler

    provider.add_span_processor(SimpleSpanProcessor(spans := InMemorySpanExporter()))
    with server({}) as url:
        client = Langfuse(public_key="dummy", secret_key="dummy", base_url=url, tracer_provider=provider)
        run_scripts([CallbackHandler()])
        client.shutdown()
    traces = groupby(spans.get_finished_spans(), key=lambda span: span.context.trace_id)
    (folder / "langfuse.jsonl").write_text("".join(json.dumps(download(each)) + "\n" for _, each in traces))


def bare_frame(_: traceback.StackSummary, frame: traceback.FrameSummary, **__: object) -> str:
    """Keeps paths and the libraries' source lines out of stack traces."""
    return f'  File "{Path(frame.filename).name}", line {frame.lineno}, in {frame.name}\n'


def main(vendor: str, folder: Path) -> None:
    traceback.StackSummary.format_frame_summary = bare_frame  # type: ignore[assignment]
    os.environ["LANGSMITH_TRACING"] = "false"
    provider, spans = TracerProvider(resource=Resource({"service.name": "notes"})), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    trace.set_tracer_provider(provider)
    {"console": console, "langsmith": langsmith, "langfuse": langfuse}[vendor](provider, folder)
    (folder / f"{vendor}.otlp.pb").write_bytes(encode_spans(spans.get_finished_spans()).SerializeToString())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
