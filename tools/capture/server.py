"""The scripted model and an OTLP sink, on one loopback port."""

import base64
import gzip
import itertools
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

import apis
from apis import Json
from scenarios import DONE, REPORT, Call, Turn

SIGNALS = {"traces": ExportTraceServiceRequest, "logs": ExportLogsServiceRequest}
APIS = {"completions": apis.chat_completions, "responses": apis.responses, "messages": apis.messages}
# The tools through which frameworks take structured output.
REPORT_TOOLS = {"Report", "final_result", "StructuredOutput"}


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.numbers = itertools.count(1)
        self.begin([])
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def begin(self, turns: list[Turn]) -> None:
        self.turns = turns
        self.requests: list[Json] = []
        self.telemetry: dict[str, list[Json]] = {signal: [] for signal in SIGNALS}

    def next_turn(self) -> Turn:
        """The last turn is repeated, for a framework that asks again."""
        return self.turns.pop(0) if len(self.turns) > 1 else self.turns[0]


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body, leaf = self.body(), self.path.split("?")[0].rsplit("/", 1)[-1]
        if leaf in SIGNALS:
            request = MessageToDict(SIGNALS[leaf].FromString(body), use_integers_for_enums=True)
            self.server.telemetry[leaf].append(json.loads(json.dumps(request), object_hook=with_hex_ids))
            self.send(200, "application/x-protobuf", b"")
        elif leaf in APIS or "enerateContent" in leaf:
            self.answer(leaf, json.loads(body))
        else:
            self.send(404, "application/json", b"{}")

    def answer(self, leaf: str, request: Json) -> None:
        self.server.requests.append(request)
        # With no tools on offer, a model answers: when a framework gives up, or Claude Code wants a title.
        offers_tools = request.get("tools") and request.get("tool_choice") != "none"
        aside = not offers_tools and (leaf == "messages" or self.server.turns[0].calls)
        turn = DONE if aside else self.server.next_turn()
        if turn == REPORT:
            turn = report(request)
        if turn.status != 200:
            kind, message = (
                ("rate_limit_error", "Rate limit reached")
                if turn.status == 429
                else ("api_error", "Internal server error")
            )
            error = {"type": "error", "error": {"type": kind, "code": turn.status, "message": message}}
            self.send(turn.status, "application/json", json.dumps(error).encode())
            return
        request.setdefault("stream", "streamGenerate" in leaf)
        reply = APIS.get(leaf, apis.gemini)(request, turn, next(self.server.numbers))
        if isinstance(reply, dict):
            self.send(200, "application/json", json.dumps(reply).encode())
            return
        events = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in reply]
        self.send(200, "text/event-stream", "".join(events + ["data: [DONE]\n\n"] * (leaf == "completions")).encode())

    def body(self) -> bytes:
        length = self.headers["content-length"]
        data = self.rfile.read(int(length)) if length else b"".join(self.chunks())
        return gzip.decompress(data) if self.headers["content-encoding"] == "gzip" else data

    def chunks(self) -> Iterator[bytes]:
        while size := int(self.rfile.readline(), 16):
            yield self.rfile.read(size + 2)[:-2]
        self.rfile.readline()

    def send(self, status: int, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body)))
        self.send_header("connection", "close")
        self.send_header("retry-after-ms", "10")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def report(request: Json) -> Turn:
    """Structured output goes to the tool for it, once, or else in the reply's text."""
    offered = {tool.get("function", tool).get("name") for tool in request.get("tools", [])} & REPORT_TOOLS
    if not offered:
        return REPORT
    name = offered.pop()
    return DONE if f'"name": "{name}"' in json.dumps(request["messages"]) else Turn((Call(name, REPORT.text),))


def with_hex_ids(fields: Json) -> Json:
    """OTLP/JSON spells ids in hex, where protobuf's own JSON has base64."""
    ids = fields.keys() & {"traceId", "spanId", "parentSpanId"}
    return fields | {key: base64.b64decode(fields[key]).hex() for key in ids}
