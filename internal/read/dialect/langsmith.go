package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

// LangSmith's OpenTelemetry exporter.
var (
	langsmithKind   = newKey("langsmith.span.kind")
	langsmithName   = newKey("langsmith.trace.name")
	langsmithInput  = newKey("gen_ai.prompt")
	langsmithOutput = newKey("gen_ai.completion")
	langsmithNode   = newKey("langsmith.metadata.langgraph_node")
	langsmithThread = []key{
		newKey("langsmith.metadata.thread_id"), newKey("langsmith.metadata.session_id"), newKey("langsmith.metadata.conversation_id"),
	}
)

func init() {
	register(dialect{
		name:       "langsmith",
		precedence: precedenceInstrumentation,
		markers:    []key{langsmithKind},
		read:       readLangSmith,
	})
}

func readLangSmith(s *span) {
	name := s.text(langsmithName)
	fill(&name, s.name)
	switch s.claim(langSmithKind(s, name)) {
	case record.KindTool:
		fill(&s.Call.Tool, s.text(toolName))
		fill(&s.Call.Tool, name)
		s.setArguments(bare(inside(s.payload(langsmithInput), "input")))
		s.setChainResult(inside(s.payload(langsmithOutput), "output"))
	case record.KindLLM:
		s.readReply(s.text(langsmithOutput))
		s.readHistory(s.text(langsmithInput), true)
	default:
		s.readChain(s.text(langsmithInput), s.text(langsmithOutput))
	}
	fill(&s.Conversation, s.text(langsmithThread...))
}

// langSmithKind ignores gen_ai.operation.name, which is "chat" on prompt templates too.
func langSmithKind(s *span, name string) record.Kind {
	switch kind := strings.ToLower(s.text(langsmithKind)); {
	case kind == "llm":
		return record.KindLLM
	case kind == "tool":
		return record.KindTool
	case kind == "chain" && s.raw.ParentSpanID().IsEmpty() && s.has(langsmithThread...) && !s.has(langsmithNode):
		return record.KindAgent
	}
	return chainKind(name)
}
