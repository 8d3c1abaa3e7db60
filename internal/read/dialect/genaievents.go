package dialect

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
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

func (s *span) eventBody(body pcommon.Value) string {
	if content := s.text(eventContent); content != "" {
		return content
	}
	return textOf(body)
}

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
	s.readReply(s.eventBody(body))
}

func readToolMessageEvent(s *span, body pcommon.Value) {
	message := s.eventBody(body)
	id, content := stringIn(literal.Field(message, "id")), literal.Field(message, "content")
	if fill(&id, stringIn(literal.Field(message, "tool_call_id"))); id == "" || content == "" {
		return
	}
	if result := recorded(literal.Text(content)); result.Recorded {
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
	if s.walkResponses(textOf(content), true, 0); len(s.Answers) > 0 {
		s.note(record.KindLLM)
	}
}
