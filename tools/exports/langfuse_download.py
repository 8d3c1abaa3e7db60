"""Lays out the Langfuse SDK's spans as the server's trace download does.

The server is not run, since it needs ClickHouse, Postgres, Redis and S3. The fields are those of its buildTraceExport.
"""

import json
from collections.abc import Iterable
from datetime import UTC, datetime

from opentelemetry.sdk.trace import ReadableSpan

PREFIX = "langfuse.observation."


def download(spans: Iterable[ReadableSpan]) -> dict[str, object]:
    return {"observations": [observation(span) for span in spans], "scores": []}


def observation(span: ReadableSpan) -> dict[str, object]:
    own = {key.removeprefix(PREFIX): value for key, value in span.attributes.items() if key.startswith(PREFIX)}
    metadata = {key.removeprefix("metadata."): value for key, value in own.items() if key.startswith("metadata.")}
    metadata |= {f"resourceAttributes.{key}": value for key, value in span.resource.attributes.items()}
    metadata |= {"scope.name": span.instrumentation_scope.name, "scope.version": span.instrumentation_scope.version}
    return {
        "id": f"{span.context.span_id:016x}",
        "traceId": f"{span.context.trace_id:032x}",
        "parentObservationId": span.parent and f"{span.parent.span_id:016x}",
        "sessionId": span.attributes.get("session.id"),
        "startTime": iso(span.start_time),
        "endTime": iso(span.end_time),
        "type": own["type"].upper(),
        "name": span.name,
        "level": own.get("level", "DEFAULT"),
        "statusMessage": own.get("status_message"),
        "model": own.get("model.name"),
        "usageDetails": json.loads(own.get("usage_details", "{}")),
        "input": own.get("input"),
        "output": own.get("output"),
        "metadata": metadata,
    }


def iso(nanoseconds: int) -> str:
    return datetime.fromtimestamp(nanoseconds / 1e9, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
