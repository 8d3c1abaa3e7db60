package dialect

import "github.com/runfailure/runfailure/internal/model/record"

// Spring AI. Its model calls follow the GenAI conventions.
var (
	springKind         = newKey("spring.ai.kind")
	springToolName     = newKey("spring.ai.tool.definition.name")
	springCallID       = newKey("spring.ai.tool.call.id")
	springArguments    = newKey("spring.ai.tool.call.arguments")
	springResult       = newKey("spring.ai.tool.call.result")
	springConversation = newKey("spring.ai.chat.client.conversation.id")
)

func init() {
	register(dialect{
		name:       "spring-ai",
		precedence: precedenceFramework,
		markers:    []key{springKind, springToolName},
		read:       readSpringAI,
	})
}

func readSpringAI(s *span) {
	switch {
	case s.has(springToolName) || s.text(springKind) == "tool_call":
		s.claim(record.KindTool)
		fill(&s.Call.Tool, s.text(springToolName))
		fill(&s.Call.ID, s.text(springCallID))
		s.setArguments(s.payload(springArguments))
		s.setResult(s.payload(springResult))
	case s.text(springKind) == "chat_client":
		s.claim(record.KindAgent)
	case genAIKind(s) == record.KindLLM:
		s.claim(record.KindLLM)
	default:
		s.claim(record.KindStep)
	}
	fill(&s.Conversation, s.text(springConversation))
}
