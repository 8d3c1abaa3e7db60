package dialect

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Anthropic's SDK and API follow the GenAI conventions but for a few names.
var (
	anthropicStop     = newKey("anthropic.message.stop_reason")
	anthropicTurnStop = newKey("anthropic.session.turn.stop_reason")
	anthropicResult   = newKey("anthropic.tool_result.content")
)

const anthropicCountSpan = "anthropic.messages.count_tokens"

func init() {
	register(dialect{
		name:         "anthropic",
		precedence:   precedenceFramework,
		markers:      []key{anthropicStop, anthropicTurnStop, anthropicResult},
		namePrefixes: []string{anthropicCountSpan},
		read:         readAnthropic,
	})
}

func readAnthropic(s *span) {
	if s.name == anthropicCountSpan { // it names a model, but asks it nothing
		s.claim(record.KindStep)
	}
	switch s.claim(genAIKind(s)) {
	case record.KindTool:
		// A server tool's outcome is one block of a type of its own, with its exit code or error code.
		result := s.payload(anthropicResult)
		if block, ok := onlyElement(result.Text); ok && literal.Field(block, "text") == "" {
			result = recorded(block)
		}
		s.setResult(result)
	case record.KindLLM:
		s.readFinish(anthropicStop)
	case record.KindAgent:
		switch s.text(anthropicTurnStop) {
		case "requires_action":
			s.end(meansWaiting)
		case "retries_exhausted":
			s.fail(vocab.CauseNone, "")
		}
	default:
	}
}
