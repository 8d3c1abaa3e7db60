"""An agent whose write fails, and which asks before it says that it is done."""

import argparse

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent, ToolFailed

from checkpoint import checkpoint
from model import scripted

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--no-checkpoint", action="store_true", help="answer without asking")
parser.add_argument("--failures", type=int, default=1, help="how many writes fail (default: 1)")
options = parser.parse_args()

provider = TracerProvider(resource=Resource.create({"service.name": "notes"}))
# The timeout is how long a flush takes when the collector is away.
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(timeout=2)))
trace.set_tracer_provider(provider)
Agent.instrument_all()

agent = Agent(scripted, name="release-notes")
if not options.no_checkpoint:
    agent.output_validator(checkpoint)


@agent.tool_plain
def write_file(path: str, content: str) -> str:
    """Pretends to write a file."""
    options.failures -= 1
    if options.failures >= 0:
        raise ToolFailed(f"{path} is locked")
    return f"Wrote {len(content)} characters"


print(f"The agent says: {agent.run_sync('Write the release notes.').output}")
