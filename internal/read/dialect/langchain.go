package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// LangChain has no spans of its own. This file reads its messages, for the
// dialects of the libraries that trace it.

// setChainResult states a tool's result, which may be inside a ToolMessage.
func (s *span) setChainResult(result Payload) {
	if s.hasResult {
		return
	}
	returned := inside(result, "output").Text
	if messages := nodeMessages(returned); len(messages) < len(returned) { // a command that also updates the state
		returned = lastMessage(messages)
	}
	message, ok := parseToolMessage(returned)
	if !ok {
		s.setResult(result)
		return
	}
	fill(&s.Call.Tool, message.tool)
	fill(&s.Call.ID, message.callID)
	s.setResult(message.content)
	if message.failed {
		s.fail(vocab.CauseResult, message.content.Text)
	}
}

type toolMessage struct {
	tool, callID string
	content      Payload
	failed       bool
}

func parseToolMessage(text string) (message toolMessage, ok bool) {
	if strings.HasPrefix(text, "content=") {
		return parsePrintedToolMessage(text)
	}
	var content string
	for m := literal.Members(messageFields(text)); m.Next(); {
		switch m.Key {
		case "content":
			content = m.Value
		case "name":
			message.tool = stringIn(m.Value)
		case "tool_call_id":
			message.callID, ok = stringIn(m.Value), true
		case "status":
			message.failed = m.Value == `"error"`
		}
	}
	if !ok || content == "" {
		return toolMessage{}, false
	}
	message.content = recorded(literal.Text(content))
	if literal.IsArray(content) {
		message.content = contentBlocks(message.content)
	}
	return message, true
}

// messageFields returns the object that holds a message's fields, in any of
// LangChain's serialisations.
func messageFields(message string) string {
	members := literal.Members(message)
	members.Next()
	switch {
	case members.Key == "lc":
		return literal.Field(message, "kwargs")
	case members.Key == "type" && members.Next() && members.Key == "data":
		return members.Value
	}
	return message
}

// parsePrintedToolMessage reads content='…' name='…' tool_call_id='…' status='error'.
func parsePrintedToolMessage(text string) (toolMessage, bool) {
	id := strings.LastIndex(text, " tool_call_id='")
	if id < 0 {
		return toolMessage{}, false
	}
	message := toolMessage{failed: strings.HasSuffix(text, " status='error'")}
	message.callID, _, _ = strings.Cut(text[id+len(" tool_call_id='"):], "'")
	content := text[len("content="):id]
	if name := strings.LastIndex(content, " name='"); name >= 0 {
		message.tool, _, _ = strings.Cut(content[name+len(" name='"):], "'")
		content = content[:name]
	}
	if content != "" && (content[0] == '\'' || content[0] == '"') {
		content = printedString(content)
	}
	message.content = recorded(content)
	return message, true
}

// isToolMessage reports whether a span's whole output is one ToolMessage.
func isToolMessage(output string) bool {
	if members := literal.Members(output); !strings.Contains(endOf(output), `"tool_call_id"`) || !members.Next() || members.Key == "messages" {
		return false
	}
	_, ok := parseToolMessage(output)
	return ok
}
