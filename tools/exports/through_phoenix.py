"""Sends OTLP requests to a real Phoenix server, and saves its spans in each way that it offers.

Usage: through_phoenix.py FOLDER REQUEST.pb...
"""

import json
import os
import sys
import tempfile
import threading
import time
from functools import partialmethod
from pathlib import Path

import httpx
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

PORT = "16006"
URL = f"http://127.0.0.1:{PORT}"


def start_server() -> None:
    os.environ.update(PHOENIX_HOST="127.0.0.1", PHOENIX_PORT=PORT, PHOENIX_WORKING_DIR=tempfile.mkdtemp())
    os.environ.update(PHOENIX_TELEMETRY_ENABLED="false", PHOENIX_ALLOW_EXTERNAL_RESOURCES="false")
    from phoenix.server.grpc_server import GrpcServer
    from phoenix.server.main import main as serve

    # Its gRPC port would be open on every interface.
    GrpcServer.__aenter__ = partialmethod(nothing)
    sys.argv = ["phoenix", "serve"]
    threading.Thread(target=serve, daemon=True).start()
    httpx.Client(transport=httpx.HTTPTransport(retries=9)).get(URL + "/healthz", timeout=60)


async def nothing(_: object) -> None:
    pass


def spans(route: str) -> list[object]:
    found: list[object] = []
    query: dict[str, str] = {"limit": "1000"}
    while True:
        page = httpx.get(URL + route, params=query, timeout=60).json()
        found += page["data"]
        if not page["next_cursor"]:
            return found
        query["cursor"] = page["next_cursor"]


def export(request: Path, folder: Path) -> None:
    from phoenix.client import Client

    project, body = request.name.split(".")[0], request.read_bytes()
    sent = {
        span.span_id
        for r in ExportTraceServiceRequest.FromString(body).resource_spans
        for s in r.scope_spans
        for span in s.spans
    }
    httpx.post(
        URL + "/v1/traces", content=body, headers={"content-type": "application/x-protobuf", "x-project-name": project}
    ).raise_for_status()
    route = f"/v1/projects/{project}/spans"
    while httpx.get(URL + route, params={"limit": 1}, timeout=60).is_error or len(spans(route)) < len(sent):
        time.sleep(1)

    # The UI's two downloads put these routes' spans together in this way.
    (folder / f"{project}.phoenix.jsonl").write_text("".join(json.dumps(span) + "\n" for span in spans(route)))
    (folder / f"{project}.phoenix-otlp.json").write_text(
        json.dumps({"resource_spans": [{"scope_spans": [{"spans": spans(route + "/otlpv1")}]}]})
    )
    frame = Client(base_url=URL).spans.get_spans_dataframe(project_identifier=project, limit=len(sent), timeout=60)
    frame.to_json(folder / f"{project}.phoenix-frame.jsonl", orient="records", lines=True)


if __name__ == "__main__":
    destination, *requests = map(Path, sys.argv[1:])
    start_server()
    for each in requests:
        export(each, destination)
