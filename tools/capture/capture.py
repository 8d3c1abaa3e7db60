"""Runs one producer's scenarios in this process. run.py starts it, in isolation."""

import contextlib
import importlib
import json
import os
import sys
import traceback
from pathlib import Path

from opentelemetry import trace

import scrub
import tools
import tracing
from producers import PRODUCERS
from scenarios import SCENARIOS, Feature
from server import Server


def main(name: str, folder: Path, scenarios: list[str]) -> None:
    producer, server = PRODUCERS[name], Server()
    os.environ.update(
        OTEL_SERVICE_NAME=name,
        OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=f"{server.url}/v1/traces",
        OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=f"{server.url}/v1/logs",
        OTEL_EXPORTER_OTLP_PROTOCOL="http/protobuf",
        OPENAI_BASE_URL=f"{server.url}/v1",
        OPENAI_API_KEY="dummy",
        ANTHROPIC_BASE_URL=server.url,
        ANTHROPIC_API_KEY="dummy",
        GOOGLE_GEMINI_BASE_URL=server.url,
        GOOGLE_API_KEY="dummy",
    )
    flush = getattr(tracing, producer.tracing)(Feature.NO_CONTENT not in SCENARIOS[scenarios[0]].needs)
    driver = importlib.import_module(f"drivers.{producer.driver}")
    reword = getattr(driver, "reword", lambda turn: [turn])

    for each in scenarios:
        print(f"== {each}", flush=True)
        scenario, raised = SCENARIOS[each], False
        server.begin([said for turn in scenario.turns for said in reword(turn)])
        tools.begin(scenario)
        request = trace.get_tracer("app").start_as_current_span("POST /chat", kind=trace.SpanKind.SERVER)
        with request if scenario.under_http else contextlib.nullcontext():
            try:
                driver.run(scenario)
            except Exception:
                traceback.print_exc()
                raised = True
        flush()
        prompts = scrub.vendor_prompts(server.requests)
        for signal, suffix in (("traces", "otlp"), ("logs", "logs")):
            if requests := server.telemetry[signal]:
                scrub.write(folder / f"{each}.{suffix}.jsonl", requests, prompts)
        (folder / f"{each}.json").write_text(json.dumps({"raised": raised, "turns_left": len(server.turns) - 1}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
