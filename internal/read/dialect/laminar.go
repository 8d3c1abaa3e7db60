package dialect

import (
	"strings"
	"unicode"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Laminar's SDKs, and OpenHands, which traces through them.
var (
	laminarType    = newKey("lmnr.span.type")
	laminarInput   = newKey("lmnr.span.input")
	laminarOutput  = newKey("lmnr.span.output")
	laminarCallID  = newKey("lmnr.association.properties.metadata.tool_call_id")
	laminarSession = newKey("lmnr.association.properties.session_id")
)

func init() {
	register(dialect{
		name:       "laminar",
		precedence: precedenceBackend,
		markers:    []key{laminarType},
		read:       readLaminar,
	})
}

func readLaminar(s *span) {
	switch s.claim(laminarKind(s)) {
	case record.KindPlain:
		return
	case record.KindTool:
		readLaminarTool(s)
	case record.KindLLM:
		s.readReplyIn(s.piece(outputMessages, laminarOutput))
		s.readFlattenedReply("gen_ai.completion.")
	default:
	}
	fill(&s.Conversation, s.text(conversationID, laminarSession))
}

// laminarKind leaves the type DEFAULT plain, since any observed function has it.
func laminarKind(s *span) record.Kind {
	switch s.text(laminarType) {
	case "TOOL":
		return record.KindTool
	case "LLM":
		if genAIKind(s) == record.KindStep { // an embedding
			return record.KindStep
		}
		return record.KindLLM
	}
	return record.KindPlain
}

func readLaminarTool(s *span) {
	name, input := s.name, s.payload(toolArguments, laminarInput)
	// OpenHands names the span after the class of the action, which holds the arguments.
	if class, ok := strings.CutSuffix(name, "Action"); ok {
		if action, ok := literal.OnlyMember(input.Text, "action"); ok {
			name, input = snakeCase(class), recorded(action)
		}
		if class == "MCPTool" { // only the model's request says which
			name, input = "", Payload{}
		}
	}
	fill(&s.Call.Tool, s.text(toolName))
	fill(&s.Call.Tool, strings.TrimPrefix(name, "execute_tool "))
	fill(&s.Call.ID, s.text(toolCallID, laminarCallID))
	s.setArguments(bare(input))
	s.setChainResult(s.payload(toolResult, laminarOutput))
}

func snakeCase(class string) string {
	var name strings.Builder
	for i, c := range class {
		if i > 0 && unicode.IsUpper(c) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(c))
	}
	return name.String()
}
