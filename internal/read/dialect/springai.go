package dialect

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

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
		s.ResultSwitch = "spring.ai.tools.observations.include-content=true"
		if isCaughtBySpring(s.Result.Text) {
			s.fail(vocab.CauseNone, s.Result.Text)
		}
	case s.text(springKind) == "chat_client":
		s.claim(record.KindAgent)
	case genAIKind(s) == record.KindLLM:
		s.claim(record.KindLLM)
	default:
		s.claim(record.KindStep)
	}
	fill(&s.Conversation, s.text(springConversation))
}

// jsonOpenings tell JSON, also when a length limit has cut it, from a message such as "[404 Not Found] during [GET]".
var jsonOpenings = []string{`"`, `{"`, `[{`, `["`, `[[`}

// isCaughtBySpring reports whether a result is an exception's message. Spring AI leaves the span OK and hands
// the model that message as it is, while whatever a tool returns is encoded as JSON.
func isCaughtBySpring(result string) bool {
	opens := func(opening string) bool { return strings.HasPrefix(result, opening) }
	return result != "" && !slices.ContainsFunc(jsonOpenings, opens) && !literal.Valid(result)
}
