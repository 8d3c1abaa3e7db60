package dialect

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
)

// The GenAI conventions' messages as log records: all of a model call's in one, or before that a record a message.
var eventContent = newKey("gen_ai.event.content")

func init() {
	registerEvents("genai", map[string]func(*span, pcommon.Value){
		detailsEvent:          readDetailsEvent,
		"gen_ai.choice":       readChoiceEvent,
		"gen_ai.tool.message": readToolMessageEvent,
		"gen_ai.user.message": readUserMessageEvent,
	})
}

func (s *span) eventBody(body pcommon.Value) piece { return s.piece(eventContent).or(pieceOf(body)) }

func readDetailsEvent(s *span, _ pcommon.Value) {
	// These two send the same in records of their own, which are there by default.
	if s.scope == geminiScope || s.scope == qwenScope || !s.has(inputMessages, outputMessages) {
		return
	}
	s.note(record.KindLLM)
	readGenAIModelCall(s)
}

func readChoiceEvent(s *span, body pcommon.Value) {
	s.note(record.KindLLM)
	s.readReplyIn(s.eventBody(body))
}

func readToolMessageEvent(s *span, body pcommon.Value) {
	message := s.eventBody(body)
	id, content := message.field("id").str(), message.field("content")
	if fill(&id, message.field("tool_call_id").str()); id == "" || !content.exists() {
		return
	}
	if result := recorded(content.text()); result.Recorded {
		s.note(record.KindLLM)
		s.answer(Answer{Call: Call{ID: id}, Result: result, InInput: true})
	}
}

// readUserMessageEvent is for Google's libraries, which send a tool's response as the user's.
func readUserMessageEvent(s *span, body pcommon.Value) {
	if body.Type() != pcommon.ValueTypeMap {
		return
	}
	content, ok := body.Map().Get("content")
	if !ok || content.Type() != pcommon.ValueTypeMap {
		return
	}
	if s.walkResponses(pieceOf(content), true, 0); len(s.Answers) > 0 {
		s.note(record.KindLLM)
	}
}
