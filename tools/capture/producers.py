"""What is captured: a framework, the library that traces it, and the releases of both."""

from dataclasses import dataclass

from scenarios import Feature

NO_CONTENT = Feature.NO_CONTENT
BASIC = Feature.LIMIT | NO_CONTENT | Feature.SUBAGENT
ASYNC = BASIC | Feature.APPROVAL | Feature.CANCEL | Feature.STREAM


@dataclass(frozen=True)
class Producer:
    driver: str  # a module of drivers/
    tracing: str  # a function of tracing.py
    packages: str  # the framework first
    lacks: Feature = Feature.NONE  # of its driver's features
    blind: tuple[str, ...] = ()  # scenarios whose spans have no sign of the truth

    @property
    def features(self) -> Feature:
        return DRIVERS[self.driver] & ~self.lacks

    @property
    def joins_resumes(self) -> bool:
        """Whether its spans have a conversation id."""
        return self.driver not in ("agent_framework", "openai_agents")


DRIVERS = {
    "adk": ASYNC & ~Feature.APPROVAL,
    "agent_framework": ASYNC,
    "agno": ASYNC & ~Feature.LIMIT,
    "claude": BASIC | Feature.CANCEL | Feature.HOOK | Feature.STRUCTURED,
    "crewai": ~(Feature.APPROVAL | Feature.CANCEL),
    "langgraph": ASYNC | Feature.DIRECT | Feature.STRUCTURED,
    "llamaindex": ASYNC | Feature.DIRECT | Feature.HANDOFF | Feature.STRUCTURED,
    "llamaindex_react": ASYNC | Feature.DIRECT | Feature.HANDOFF,
    "openai_agents": ASYNC | Feature.DIRECT | Feature.HANDOFF | Feature.STRUCTURED,
    "pydantic_ai": ASYNC | Feature.STRUCTURED,
    "smolagents": BASIC,
    "smolagents_code": BASIC,
    "spring_ai": BASIC | Feature.DIRECT | Feature.STREAM | Feature.STRUCTURED,
    "strands": Feature.CANCEL | Feature.STREAM | Feature.SUBAGENT,
}

LANGGRAPH = "langgraph==1.3.6 langchain==1.7.1 langchain-openai==1.8.11"
AGENTS = "openai-agents==0.30.0"
CLAUDE = "claude-agent-sdk==0.2.205"
CREWAI = "crewai==1.15.44"
CREWAI_TRACED = f"{CREWAI} openinference-instrumentation-crewai==1.1.21 openinference-instrumentation-openai==0.1.81"
PYDANTIC_AI = "pydantic-ai-slim[openai]==2.84.0"
LLAMA = "llama-index-core==0.14.26 llama-index-llms-openai-like==0.8.1 openinference-instrumentation-llama-index==4.6.1"
MLFLOW = "mlflow-skinny==3.19.0"
SMOLAGENTS = "smolagents[openai]==1.26.0 openinference-instrumentation-smolagents==0.1.43"

PRODUCERS = {
    "crewai": Producer("crewai", "crewai", CREWAI_TRACED),
    "crewai-events": Producer("crewai", "crewai_events", CREWAI_TRACED, blind=("truncated",)),
    "llamaindex": Producer("llamaindex", "llamaindex", LLAMA),
    "llamaindex-react": Producer("llamaindex_react", "llamaindex", LLAMA),
    "mlflow-crewai": Producer("crewai", "mlflow_crewai", f"{CREWAI} {MLFLOW}", lacks=NO_CONTENT),
    "mlflow-pydantic-ai": Producer("pydantic_ai", "mlflow_pydantic_ai", f"{PYDANTIC_AI} {MLFLOW}", lacks=NO_CONTENT),
    "mlflow-langgraph": Producer("langgraph", "mlflow_langchain", f"{LANGGRAPH} {MLFLOW}", lacks=NO_CONTENT),
    "mlflow-openai-agents": Producer("openai_agents", "mlflow_openai", f"{AGENTS} {MLFLOW}", lacks=NO_CONTENT),
    "claude-agent-sdk": Producer("claude", "claude", CLAUDE),
    "claude-agent-sdk-openinference": Producer(
        "claude", "claude_openinference", f"{CLAUDE} openinference-instrumentation-claude-agent-sdk==0.1.22"
    ),
    "spring-ai": Producer("spring_ai", "spring_ai", ""),  # its releases are in spring-ai/pom.xml
    "pydantic-ai": Producer("pydantic_ai", "pydantic_ai", PYDANTIC_AI),
    "langgraph-openinference": Producer(
        "langgraph", "langchain_openinference", f"{LANGGRAPH} openinference-instrumentation-langchain==0.1.90"
    ),
    "langgraph-openllmetry": Producer(
        "langgraph", "langchain_openllmetry", f"{LANGGRAPH} opentelemetry-instrumentation-langchain==0.62.4"
    ),
    "langgraph-langsmith": Producer("langgraph", "langsmith", f"{LANGGRAPH} langsmith[otel]==0.18.3"),
    "langgraph-langfuse": Producer("langgraph", "langfuse", f"{LANGGRAPH} langfuse==5.3.0"),
    "openai-agents-openinference": Producer(
        "openai_agents", "agents_openinference", f"{AGENTS} openinference-instrumentation-openai-agents==2.6.0"
    ),
    "openai-agents-openllmetry": Producer(
        "openai_agents", "agents_openllmetry", f"{AGENTS} opentelemetry-instrumentation-openai-agents==0.62.4"
    ),
    "strands": Producer("strands", "provider", "strands-agents[openai]==1.70.0"),
    "smolagents-toolcalling": Producer("smolagents", "smolagents", SMOLAGENTS),
    "smolagents-code": Producer("smolagents_code", "smolagents", SMOLAGENTS),
    "google-adk": Producer("adk", "adk", "google-adk==2.17.1"),
    "agent-framework": Producer(
        "agent_framework",
        "agent_framework",
        "agent-framework-core==1.26.0 agent-framework-openai==1.18.2",
        blind=("max_turns",),
    ),
    "agno": Producer(
        "agno", "agno", "agno==3.1.10 openai==3.76.1 openinference-instrumentation-agno==1.0.15", blind=("truncated",)
    ),
}
