"""What is captured: a framework, the library that traces it, and the releases of both."""

from dataclasses import dataclass

from scenarios import Feature

APPROVAL, CANCEL, LIMIT = Feature.APPROVAL, Feature.CANCEL, Feature.LIMIT
NO_CONTENT, STREAM, SUBAGENT = Feature.NO_CONTENT, Feature.STREAM, Feature.SUBAGENT
DIRECT, HOOK, OWN_FAILURE = Feature.DIRECT, Feature.HOOK, Feature.OWN_FAILURE
USUAL = APPROVAL | CANCEL | LIMIT | NO_CONTENT | STREAM | SUBAGENT
CREW = DIRECT | HOOK | LIMIT | NO_CONTENT | OWN_FAILURE | STREAM | SUBAGENT
CLAUDE_CODE = CANCEL | HOOK | LIMIT | NO_CONTENT | SUBAGENT


@dataclass(frozen=True)
class Producer:
    driver: str  # a module of drivers/
    tracing: str  # a function of tracing.py
    features: Feature  # those that the driver and the tracing support
    packages: str  # the framework first


LANGGRAPH = "langgraph==1.3.6 langchain==1.7.1 langchain-openai==1.8.11"
AGENTS = "openai-agents==0.28.0"
CLAUDE = "claude-agent-sdk==0.2.205"
CREWAI = "crewai==1.15.44"
CREWAI_TRACED = f"{CREWAI} openinference-instrumentation-crewai==1.1.21 openinference-instrumentation-openai==0.1.81"
PYDANTIC_AI = "pydantic-ai-slim[openai]==2.82.0"
LLAMA = "llama-index-core==0.14.26 llama-index-llms-openai-like==0.8.1 openinference-instrumentation-llama-index==4.6.1"
MLFLOW = "mlflow-skinny==3.18.2"
SMOLAGENTS = "smolagents[openai]==1.26.0 openinference-instrumentation-smolagents==0.1.43"

PRODUCERS = {
    "crewai": Producer("crewai", "crewai", CREW, CREWAI_TRACED),
    "crewai-events": Producer("crewai", "crewai_events", CREW, CREWAI_TRACED),
    "llamaindex": Producer("llamaindex", "llamaindex", DIRECT | USUAL, LLAMA),
    "llamaindex-react": Producer("llamaindex_react", "llamaindex", DIRECT | USUAL, LLAMA),
    "mlflow-crewai": Producer("crewai", "mlflow_crewai", CREW & ~NO_CONTENT, f"{CREWAI} {MLFLOW}"),
    "mlflow-pydantic-ai": Producer("pydantic_ai", "mlflow_pydantic_ai", USUAL & ~NO_CONTENT, f"{PYDANTIC_AI} {MLFLOW}"),
    "mlflow-langgraph": Producer(
        "langgraph", "mlflow_langchain", DIRECT | USUAL & ~NO_CONTENT, f"{LANGGRAPH} {MLFLOW}"
    ),
    "mlflow-openai-agents": Producer(
        "openai_agents", "mlflow_openai", DIRECT | USUAL & ~NO_CONTENT, f"{AGENTS} {MLFLOW}"
    ),
    "claude-agent-sdk": Producer("claude", "claude", CLAUDE_CODE, CLAUDE),
    "claude-agent-sdk-openinference": Producer(
        "claude",
        "claude_openinference",
        CLAUDE_CODE,
        f"{CLAUDE} openinference-instrumentation-claude-agent-sdk==0.1.22",
    ),
    # Its releases are in spring-ai/pom.xml.
    "spring-ai": Producer("spring_ai", "spring_ai", DIRECT | NO_CONTENT | STREAM | SUBAGENT, ""),
    "pydantic-ai": Producer("pydantic_ai", "pydantic_ai", USUAL, PYDANTIC_AI),
    "langgraph-openinference": Producer(
        "langgraph",
        "langchain_openinference",
        DIRECT | USUAL,
        f"{LANGGRAPH} openinference-instrumentation-langchain==0.1.90",
    ),
    "langgraph-openllmetry": Producer(
        "langgraph",
        "langchain_openllmetry",
        DIRECT | USUAL,
        f"{LANGGRAPH} opentelemetry-instrumentation-langchain==0.62.4",
    ),
    "langgraph-langsmith": Producer("langgraph", "langsmith", DIRECT | USUAL, f"{LANGGRAPH} langsmith[otel]==0.18.3"),
    "langgraph-langfuse": Producer("langgraph", "langfuse", DIRECT | USUAL, f"{LANGGRAPH} langfuse==5.3.0"),
    "openai-agents-openinference": Producer(
        "openai_agents",
        "agents_openinference",
        DIRECT | USUAL,
        f"{AGENTS} openinference-instrumentation-openai-agents==2.6.0",
    ),
    "openai-agents-openllmetry": Producer(
        "openai_agents",
        "agents_openllmetry",
        DIRECT | USUAL,
        f"{AGENTS} opentelemetry-instrumentation-openai-agents==0.62.4",
    ),
    "strands": Producer("strands", "provider", CANCEL | STREAM | SUBAGENT, "strands-agents[openai]==1.70.0"),
    "smolagents-toolcalling": Producer("smolagents", "smolagents", LIMIT | NO_CONTENT | SUBAGENT, SMOLAGENTS),
    "smolagents-code": Producer("smolagents_code", "smolagents", LIMIT | NO_CONTENT | SUBAGENT, SMOLAGENTS),
    "google-adk": Producer("adk", "adk", USUAL & ~APPROVAL, "google-adk==2.17.1"),
    "agent-framework": Producer(
        "agent_framework", "agent_framework", USUAL, "agent-framework-core==1.26.0 agent-framework-openai==1.18.2"
    ),
    "agno": Producer(
        "agno", "agno", USUAL & ~LIMIT, "agno==3.1.10 openai==3.76.1 openinference-instrumentation-agno==1.0.15"
    ),
}
