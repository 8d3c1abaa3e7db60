package dialect

import "github.com/runfailure/runfailure/internal/model/record"

// Anthropic's SDK follows the GenAI conventions but for two names.
var (
	anthropicStop   = newKey("anthropic.message.stop_reason")
	anthropicResult = newKey("anthropic.tool_result.content")
)

func init() {
	register(dialect{
		name:       "anthropic",
		precedence: precedenceFramework,
		markers:    []key{anthropicStop, anthropicResult},
		read:       readAnthropic,
	})
}

func readAnthropic(s *span) {
	switch s.claim(genAIKind(s)) {
	case record.KindTool:
		s.setResult(s.payload(anthropicResult))
	case record.KindLLM:
		s.readFinish(anthropicStop)
	default:
	}
}
