package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Arize's OpenInference conventions.
var (
	inferenceKind     = newKey("openinference.span.kind")
	inferenceInput    = newKey("input.value")
	inferenceOutput   = newKey("output.value")
	inferenceMetadata = newKey("metadata")
	inferenceAgent    = []key{newKey("agent.name"), newKey("graph.node.id")}

	inferenceToolName = newKey("tool.name")
	inferenceCallID   = []key{newKey("tool.id"), newKey("tool_call.id")}

	inferenceModel      = newKey("llm.model_name")
	inferenceFinish     = newKey("llm.finish_reason")
	inferenceParameters = newKey("llm.invocation_parameters")
	inferencePrompt     = newKey("llm.token_count.prompt")
	inferenceCompletion = newKey("llm.token_count.completion")
	inferenceTotal      = newKey("llm.token_count.total")
	inferenceCacheRead  = newKey("llm.token_count.prompt_details.cache_read")
	inferenceCacheWrite = newKey("llm.token_count.prompt_details.cache_write")
	inferenceCost       = newKey("llm.cost.total")
)

func init() {
	register(dialect{
		name:       "openinference",
		precedence: precedenceInstrumentation,
		markers:    []key{inferenceKind},
		read:       readOpenInference,
	})
}

func readOpenInference(s *span) {
	switch s.claim(openInferenceKind(s)) {
	case record.KindTool:
		fill(&s.Call.Tool, s.text(inferenceToolName, toolName))
		fill(&s.Call.Tool, s.name)
		fill(&s.Call.ID, s.text(inferenceCallID...))
		s.setArguments(bare(decorated(s.payload(inferenceInput))))
		s.setChainResult(s.payload(inferenceOutput))
	case record.KindLLM:
		readOpenInferenceModelCall(s)
	default:
		if s.Kind == record.KindAgent {
			fill(&s.Agent, s.text(inferenceAgent...))
			fill(&s.Agent, stringIn(literal.Field(s.text(inferenceMetadata), "lc_agent_name")))
			s.readDirectAnswer(stringIn(literal.Field(s.text(inferenceMetadata), "ls_integration")), s.text(inferenceOutput))
		}
		s.readChain(s.text(inferenceInput), s.text(inferenceOutput))
	}
	// The Python instrumentor leaves a paused span OK, and records the interrupt.
	s.Ending.Caught = s.eventText("exception", "exception.type")
}

func openInferenceKind(s *span) record.Kind {
	kind := s.text(inferenceKind)
	switch {
	case strings.EqualFold(kind, "LLM"):
		return record.KindLLM
	case strings.EqualFold(kind, "TOOL"):
		return record.KindTool
	case strings.EqualFold(kind, "AGENT") && s.has(inferenceToolName):
		return record.KindTool // under LangChain, any name with "agent" in it gives AGENT
	}
	metadata := s.text(inferenceMetadata)
	switch {
	case chainKind(s.name) == record.KindAgent:
		return record.KindAgent
	case strings.Contains(metadata, `"langgraph_node"`):
		return record.KindStep
	case isGraph(stringIn(literal.Field(metadata, "ls_integration"))):
		return record.KindAgent
	case strings.EqualFold(kind, "AGENT") && !strings.HasPrefix(s.name, "Runnable") && !strings.HasSuffix(s.name, "Parser"):
		return record.KindAgent
	}
	return record.KindStep
}

func (s *span) readInferenceUsage() {
	fill(&s.Model, s.text(inferenceModel))
	s.setTokens(tokens{
		input: s.count(inferencePrompt), output: s.count(inferenceCompletion), total: s.count(inferenceTotal),
		cacheRead: s.count(inferenceCacheRead), cacheWrite: s.count(inferenceCacheWrite),
	})
	s.setCost(s.number(inferenceCost))
}

func readOpenInferenceModelCall(s *span) {
	s.readInferenceUsage()
	s.readFinish(inferenceFinish)
	s.readFlattenedReply("llm.output_messages.")
	if s.Finish == FinishUnknown || s.Finish == FinishTools {
		s.readReply(s.text(inferenceOutput))
	}
	s.readHistory(s.text(inferenceInput), true)

	// LangChain gets structured output by asking for a tool that is never run.
	const structured = "ls_structured_output_format"
	if len(s.Requests) == 1 && (strings.Contains(s.text(inferenceMetadata), structured) || strings.Contains(s.text(inferenceParameters), structured)) {
		s.Requests, s.droppedRequest = s.Requests[:0], true
	}
}
