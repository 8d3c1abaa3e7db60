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
	langsmithGraph  = newKey("langsmith.metadata.ls_integration")
	langsmithAgent  = newKey("langsmith.metadata.lc_agent_name")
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
	// A span that is exported while it runs is set OK, which the SDK never takes back.
	s.failOnException()
	input, output := langSmithContent(s, langsmithInput), langSmithContent(s, langsmithOutput)
	switch s.claim(langSmithKind(s, name)) {
	case record.KindTool:
		fill(&s.Call.Tool, s.text(toolName))
		fill(&s.Call.Tool, name)
		s.setArguments(bare(inside(input, "input")))
		s.setChainResult(inside(output, "output"))
	case record.KindLLM:
		s.readReply(output.Text)
		s.readHistory(input.Text, true)
	default:
		if s.Kind == record.KindAgent {
			fill(&s.Agent, s.text(langsmithAgent))
		}
		s.readChain(input.Text, output.Text)
		s.readDirectAnswer(s.text(langsmithGraph), output.Text)
	}
	fill(&s.Conversation, s.text(langsmithThread...))
}

// langSmithContent leaves out the {} that stands for hidden inputs and outputs.
func langSmithContent(s *span, k key) Payload {
	if content := s.payload(k); content.Text != "{}" {
		return content
	}
	return Payload{}
}

// langSmithKind ignores gen_ai.operation.name, which is "chat" on prompt templates too.
func langSmithKind(s *span, name string) record.Kind {
	switch kind := strings.ToLower(s.text(langsmithKind)); {
	case kind == "llm":
		return record.KindLLM
	case kind == "tool":
		return record.KindTool
	case kind != "chain" || s.has(langsmithNode):
	case isGraph(s.text(langsmithGraph)), s.raw.ParentSpanID().IsEmpty() && s.has(langsmithThread...):
		return record.KindAgent
	}
	return chainKind(name)
}
