"""How each producer is switched on, with or without content. Each function returns its flush.

Imports are local, since an environment holds one producer.
"""

import os
from collections.abc import Callable
from functools import partial

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

Flush = Callable[[], object]

# What a LangGraph run is given, for a tracer that does not hook itself in.
callbacks: list[object] = []


def switch(on: bool, *variables: str) -> None:
    os.environ.update(dict.fromkeys(variables, str(on).lower()))


def provider(content: bool) -> Flush:
    switch(not content, "OPENINFERENCE_HIDE_INPUTS", "OPENINFERENCE_HIDE_OUTPUTS")
    switch(content, "TRACELOOP_TRACE_CONTENT")
    tracer_provider = TracerProvider()
    tracer_provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(tracer_provider)
    return tracer_provider.force_flush


def crewai(content: bool) -> Flush:
    from openinference.instrumentation.crewai import CrewAIInstrumentor
    from openinference.instrumentation.openai import OpenAIInstrumentor

    flush = provider(content)
    CrewAIInstrumentor().instrument()
    OpenAIInstrumentor().instrument()
    return flush


def crewai_events(content: bool) -> Flush:
    from crewai.events import crewai_event_bus
    from openinference.instrumentation.crewai import CrewAIInstrumentor

    flush = provider(content)
    CrewAIInstrumentor().instrument(use_event_listener=True)
    return lambda: (crewai_event_bus.flush(), flush())


def llamaindex(content: bool) -> Flush:
    from openinference.instrumentation.llama_index import LlamaIndexInstrumentor

    flush = provider(content)
    LlamaIndexInstrumentor().instrument()
    return flush


def autolog(flavors: list[str], content: bool) -> Flush:
    import mlflow
    from mlflow.tracing.provider import provider as mlflow_provider

    for flavor in flavors:
        getattr(mlflow, flavor).autolog()
    return lambda: mlflow_provider.get().force_flush()


mlflow_crewai = partial(autolog, ["crewai", "openai"])
mlflow_langchain = partial(autolog, ["langchain"])
mlflow_openai = partial(autolog, ["openai"])
mlflow_pydantic_ai = partial(autolog, ["pydantic_ai"])


def claude(content: bool) -> Flush:
    """The telemetry of Claude Code, which the SDK starts with this environment."""
    switch(True, "CLAUDE_CODE_ENABLE_TELEMETRY", "CLAUDE_CODE_ENHANCED_TELEMETRY_BETA")
    switch(content, "OTEL_LOG_TOOL_DETAILS", "OTEL_LOG_TOOL_CONTENT")
    os.environ.update(OTEL_TRACES_EXPORTER="otlp", OTEL_LOGS_EXPORTER="otlp")
    return provider(content)


def claude_openinference(content: bool) -> Flush:
    from openinference.instrumentation.claude_agent_sdk import ClaudeAgentSDKInstrumentor

    flush = provider(content)
    ClaudeAgentSDKInstrumentor().instrument()
    return flush


def spring_ai(content: bool) -> Flush:
    switch(content, "SPRING_AI_TOOLS_OBSERVATIONS_INCLUDECONTENT")
    return lambda: None  # the Java program flushes


def pydantic_ai(content: bool) -> Flush:
    from pydantic_ai import Agent, InstrumentationSettings

    flush = provider(content)
    Agent.instrument_all(InstrumentationSettings(include_content=content))
    return flush


def langchain_openinference(content: bool) -> Flush:
    from openinference.instrumentation.langchain import LangChainInstrumentor

    flush = provider(content)
    LangChainInstrumentor().instrument()
    return flush


def langchain_openllmetry(content: bool) -> Flush:
    from opentelemetry.instrumentation.langchain import LangchainInstrumentor

    flush = provider(content)
    LangchainInstrumentor().instrument()
    return flush


def langsmith(content: bool) -> Flush:
    from langchain_core.tracers.langchain import wait_for_all_tracers

    switch(True, "LANGSMITH_TRACING", "LANGSMITH_OTEL_ENABLED", "LANGSMITH_OTEL_ONLY")
    switch(not content, "LANGSMITH_HIDE_INPUTS", "LANGSMITH_HIDE_OUTPUTS")
    flush = provider(content)
    return lambda: (wait_for_all_tracers(), flush())


def langfuse(content: bool) -> Flush:
    from langfuse import Langfuse
    from langfuse.langchain import CallbackHandler

    mask = None if content else lambda data, **_: "[masked]"
    client = Langfuse(
        public_key="dummy",
        secret_key="dummy",
        base_url=os.environ["OPENAI_BASE_URL"],
        span_exporter=OTLPSpanExporter(),
        mask=mask,
    )
    callbacks.append(CallbackHandler())
    return lambda: client.flush()


def agents_openinference(content: bool) -> Flush:
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    flush = provider(content)
    OpenAIAgentsInstrumentor().instrument()
    return flush


def agents_openllmetry(content: bool) -> Flush:
    from opentelemetry.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    flush = provider(content)
    OpenAIAgentsInstrumentor(replace_existing_processors=True).instrument()
    return flush


def smolagents(content: bool) -> Flush:
    from openinference.instrumentation.smolagents import SmolagentsInstrumentor

    flush = provider(content)
    SmolagentsInstrumentor().instrument()
    return flush


def adk(content: bool) -> Flush:
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "SPAN_ONLY" if content else "NO_CONTENT"
    return provider(content)


def agent_framework(content: bool) -> Flush:
    from agent_framework.observability import enable_instrumentation

    enable_instrumentation(enable_sensitive_data=content)
    return provider(content)


def agno(content: bool) -> Flush:
    from openinference.instrumentation.agno import AgnoInstrumentor

    flush = provider(content)
    AgnoInstrumentor().instrument()
    return flush
