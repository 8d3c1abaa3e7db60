package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// The Langfuse SDKs. Spans exported from a Langfuse server have these attributes
// beside their producer's.
var (
	langfuseType    = newKey("langfuse.observation.type")
	langfuseInput   = newKey("langfuse.observation.input")
	langfuseOutput  = newKey("langfuse.observation.output")
	langfuseLevel   = newKey("langfuse.observation.level")
	langfuseMessage = newKey("langfuse.observation.status_message")
	langfuseModel   = newKey("langfuse.observation.model.name")
	langfuseUsage   = newKey("langfuse.observation.usage_details")
	langfuseCost    = newKey("langfuse.observation.cost_details")
	langfuseAppRoot = newKey("langfuse.internal.is_app_root")
	langfuseNode    = newKey("langfuse.observation.metadata.langgraph_node")
	langfuseGraph   = newKey("langfuse.observation.metadata.ls_integration")
	langfuseAgent   = newKey("langfuse.observation.metadata.lc_agent_name")
	langfuseThread  = newKey("langfuse.observation.metadata.thread_id")
	langfuseSession = newKey("langfuse.session.id")
)

func init() {
	register(dialect{
		name:       "langfuse",
		precedence: precedenceBackend,
		markers:    []key{langfuseType},
		read:       readLangfuse,
	})
}

func readLangfuse(s *span) {
	if s.Kind == record.KindPlain {
		s.claim(langfuseKind(s))
	}
	if s.text(langfuseLevel) == "ERROR" {
		s.Ending.ShowsError = true
		s.fail(vocab.CauseNone, s.text(langfuseMessage))
	}
	// An interrupt is left at the default level, as Python prints it.
	if message := s.text(langfuseMessage); strings.HasPrefix(message, "(Interrupt(") || strings.HasPrefix(message, "[Interrupt(") {
		s.end(meansWaiting)
	}
	switch s.Kind {
	case record.KindTool:
		// A mask function may put any text in place of the arguments, the same for every call.
		if input := decorated(s.payload(langfuseInput)); input.Bare || literal.IsObject(input.Text) {
			s.setArguments(input)
		}
		fill(&s.Call.Tool, s.text(toolName))
		s.setChainResult(s.payload(langfuseOutput))
		fill(&s.Call.Tool, s.name)
	case record.KindLLM:
		fill(&s.Model, s.text(langfuseModel))
		s.setTokens(langfuseTokens(s.text(langfuseUsage)))
		s.setCost(langfuseTotalCost(s.text(langfuseCost)))
		s.readReply(s.text(langfuseOutput))
		s.readHistory(s.text(langfuseInput), true)
	default:
		if s.text(langfuseType) == "agent" && s.Dialect == s.speaker.name && !s.has(langfuseNode, agentName) {
			fill(&s.Agent, s.name)
		}
		output := s.text(langfuseOutput)
		s.readChain(s.text(langfuseInput), output)
		if s.Kind == record.KindAgent {
			fill(&s.Agent, langfuseMetadata(s, langfuseAgent))
			s.readDirectAnswer(langfuseMetadata(s, langfuseGraph), output)
		} else if s.has(langfuseNode) {
			s.readNodeFinish(output)
		}
		// Python records what was thrown as its text alone, and a cancellation has none.
		isWordless := s.Ending.ShowsError && s.Ending.Type == "" && s.Ending.Message == "" && s.has(langfuseMessage)
		if isWordless && (s.Kind == record.KindAgent || langfuseMetadata(s, langfuseNode) == "tools") {
			s.Role = record.RoleWordless
		}
	}
	// A graph's thread is on all of its spans, and the session on the root alone.
	fill(&s.Conversation, s.text(conversationID))
	fill(&s.Conversation, langfuseMetadata(s, langfuseThread))
	fill(&s.Conversation, s.text(sessionID, langfuseSession))
}

// langfuseMetadata allows for newer SDKs, which write even a string as JSON.
func langfuseMetadata(s *span, k key) string { return literal.Text(s.text(k)) }

func langfuseKind(s *span) record.Kind {
	if kind := genAIKind(s); kind != record.KindPlain && kind != record.KindStep {
		return kind
	}
	switch kind := strings.ToLower(s.text(langfuseType)); {
	case kind == "generation":
		return record.KindLLM
	case kind == "tool":
		return record.KindTool
	case chainKind(s.name) == record.KindAgent:
		return record.KindAgent
	case kind == "span" && isToolMessage(s.text(langfuseOutput)): // SDKs older than the type "tool"
		return record.KindTool
	case s.has(langfuseNode):
		return record.KindStep
	case kind == "agent" || isGraph(langfuseMetadata(s, langfuseGraph)):
		return record.KindAgent
	// The default filter drops the spans above this one, so it must pass for the top.
	case s.flag(langfuseAppRoot) && (s.has(langfuseThread) || !s.raw.ParentSpanID().IsEmpty()):
		return record.KindAgent
	}
	return record.KindStep
}

// langfuseTokens adds up usage details, whose parts such as input_cache_read
// are meant not to overlap. A total shows when they do.
func langfuseTokens(details string) tokens {
	var t, extra tokens
	for m := literal.Members(details); m.Next(); {
		switch count := countIn(m.Value); {
		case m.Key == "input" || m.Key == "input_tokens" || m.Key == "prompt_tokens":
			t.input = count
		case m.Key == "output" || m.Key == "output_tokens" || m.Key == "completion_tokens":
			t.output = count
		case m.Key == "total" || m.Key == "total_tokens":
			t.total = count
		case strings.Contains(m.Key, "cache_creation") || strings.Contains(m.Key, "cache_write"):
			t.cacheWrite = max(t.cacheWrite, count)
		case strings.Contains(m.Key, "cache"):
			t.cacheRead = max(t.cacheRead, count)
		case strings.HasPrefix(m.Key, "input_"):
			extra.input += count
		case strings.HasPrefix(m.Key, "output_"):
			extra.output += count
		}
	}
	if t.total != t.input+t.output {
		t.input, t.output, t.excludesCache = t.input+extra.input, t.output+extra.output, true
	}
	return t
}

func langfuseTotalCost(details string) (sum float64, known bool) {
	for m := literal.Members(details); m.Next(); {
		cost, ok := numberIn(m.Value)
		if ok && m.Key == "total" {
			return cost, true
		}
		sum, known = sum+cost, known || ok
	}
	sum, finite := checked(sum)
	return sum, known && finite
}
