package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Pydantic AI. Its formats 1 and 2 have names of their own, and later ones the
// GenAI conventions'.
var (
	pydanticAgent        = newKey("agent_name")
	pydanticFinalResult  = newKey("final_result")
	pydanticMessages     = newKey("pydantic_ai.all_messages")
	pydanticArguments    = newKey("tool_arguments")
	pydanticResult       = newKey("tool_response")
	pydanticDeferral     = newKey("pydantic_ai.tool.deferral.name")
	pydanticFailureStage = newKey("pydantic_ai.tool.failure_stage")
	pydanticParameters   = newKey("model_request_parameters")
	pydanticCacheRead    = newKey("gen_ai.usage.details.cache_read_tokens")
	pydanticCacheWrite   = newKey("gen_ai.usage.details.cache_write_tokens")
)

func init() {
	register(dialect{
		name:       "pydantic-ai",
		precedence: precedenceFramework,
		markers: []key{
			pydanticMessages, pydanticArguments, pydanticDeferral, pydanticFailureStage, pydanticParameters,
			pydanticFinalResult, newKey("gen_ai.agent.call.id"),
		},
		scopes: []string{"pydantic-ai"},
		read:   readPydantic,
	})
}

func readPydantic(s *span) {
	switch s.claim(pydanticKind(s)) {
	case record.KindTool:
		s.setArguments(s.payload(pydanticArguments, toolArguments))
		s.setResult(s.payload(pydanticResult, toolResult))
		if s.text(pydanticFailureStage) == "validation" {
			s.fail(vocab.CauseInvalidArguments, "")
		}
		// The error has no message. The retry prompt in the result tells a timeout.
		if s.Ending.Outcome == vocab.OutcomeError {
			fill(&s.Ending.Message, s.Result.Text)
		}
		if s.has(pydanticDeferral) {
			s.end(meansWaiting)
		}
		s.Ending.ForEvent = s.text(pydanticDeferral) == "CallDeferred"
	case record.KindLLM:
		s.notATool = isPydanticOutput
		if s.has(pydanticCacheRead, pydanticCacheWrite) {
			s.setTokens(tokens{
				input: s.count(inputTokens...), output: s.count(outputTokens...),
				cacheRead: s.count(pydanticCacheRead), cacheWrite: s.count(pydanticCacheWrite),
			})
		}
	case record.KindAgent:
		fill(&s.Agent, s.text(agentName, pydanticAgent))
		readPydanticDeferrals(s, s.text(pydanticFinalResult))
	default:
	}
}

func pydanticKind(s *span) record.Kind {
	switch kind := genAIKind(s); {
	case kind == record.KindTool && isPydanticOutput(s.text(toolName)):
		return record.KindStep
	case s.has(pydanticMessages), !s.has(operationName, toolName) && s.has(pydanticAgent, agentName) && strings.HasSuffix(s.name, " run"):
		return record.KindAgent
	case kind == record.KindPlain && s.scope == "pydantic-ai":
		return record.KindStep
	default:
		return kind
	}
}

// isPydanticOutput reports whether a tool is the one that carries a run's structured output.
func isPydanticOutput(name string) bool { return strings.HasPrefix(name, "final_result") }

// readPydanticDeferrals reads a run's result that lists the calls it stopped for.
func readPydanticDeferrals(s *span, result string) {
	if !strings.Contains(result, `"approvals"`) {
		return
	}
	for _, list := range [...]string{"calls", "approvals"} {
		for calls := literal.Elements(literal.Field(result, list)); calls.Next(); {
			if tool := stringIn(literal.Field(calls.Value, "tool_name")); tool != "" {
				s.answer(Answer{Call: Call{Tool: tool, ID: stringIn(literal.Field(calls.Value, "tool_call_id"))}, Outcome: vocab.OutcomeWaiting})
				s.end(meansWaiting)
				s.Ending.ForEvent = list == "calls"
			}
		}
	}
}
