package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxNesting bounds the walk through a message. The deepest format has seven levels.
const maxNesting = 12

// readReply reads the text, the tool requests and the finish reason from a model's reply.
// Instrumentations record replies in the provider's format, a framework's or
// the conventions'. They differ in little but names, so one walk reads them all.
func (s *span) readReply(reply string) {
	if len(s.Requests) > 0 {
		return
	}
	s.walkReply(reply, false, 0)
}

// say states the text of a reply, which may still be in JSON quotes. Of several parts, the last with any text holds.
func (s *span) say(text string) {
	if said := recorded(text); said.Recorded && (!s.Reply.Recorded || !literal.IsEmpty(text)) {
		s.Reply = said
	}
}

// readFinalOutput reads what an agent returned: a text, {"output": text}, or a state that ends with its messages.
func (s *span) readFinalOutput(output string) {
	if tail := literal.LastObjects(output); tail.Next() {
		s.say(literal.Field(messageFields(tail.Value), "content"))
	}
	if text := literal.Field(output, "output"); literal.IsString(text) {
		s.say(text)
	} else if output != "" && !literal.IsObject(output) {
		s.say(output)
	}
}

// replyNode is the members of one object in a reply, as raw JSON.
type replyNode struct {
	kind, name, id, arguments string
	// calls are lists of requests, or single ones.
	calls, invalidCalls string
	// body and metadata lead further in. Extras repeat the body in the provider's format.
	body, metadata, extras string
	// text is a string, or an empty body. It is aside when it is reasoning, or not the model's.
	text                         string
	namesTool, byProvider, aside bool
}

// walkReply visits a value. isCall says that its place makes it a request.
func (s *span) walkReply(value string, isCall bool, depth int) {
	if depth > maxNesting {
		return
	}
	if !literal.IsObject(value) {
		for list := literal.Elements(value); list.Next(); {
			s.walkReply(list.Value, isCall, depth+1)
		}
		return
	}
	var node replyNode
	s.readReplyNode(value, &node)
	if isCall || isCallKind(node.kind) || node.kind == "" && node.namesTool {
		s.requestNode(&node)
		return
	}
	if node.text != "" && !node.aside && !isAsideKind(node.kind) {
		s.say(node.text)
	}
	before := len(s.Requests)
	s.walkReply(node.calls, true, depth+1)
	s.walkReply(node.invalidCalls, true, depth+1)
	s.walkReply(node.metadata, false, depth+1)
	// A message that lists its calls may repeat them in its content.
	if len(s.Requests) == before {
		s.walkReply(node.body, false, depth+1)
	}
	if len(s.Requests) == before {
		s.walkReply(node.extras, false, depth+1)
	}
}

func (s *span) readReplyNode(object string, node *replyNode) {
	for m := literal.Members(object); m.Next(); {
		switch m.Key {
		case "type":
			node.kind = literal.Text(m.Value)
		case "name":
			node.name = m.Value
		case "toolName", "tool.name":
			node.name, node.namesTool = m.Value, true
		case "id":
			fill(&node.id, m.Value)
		case "call_id", "toolCallId", "toolUseId", "ref":
			node.id = m.Value
		case "arguments", "args", "input", "tool.args":
			node.arguments = m.Value
		case "providerExecuted", "builtin":
			node.byProvider = m.Value == "true"
		case "tool_calls", "toolCalls", "function", "functionCall", "function_call", "toolUse", "toolRequest":
			if !literal.IsEmpty(m.Value) {
				node.calls = m.Value
			}
		case "invalid_tool_calls":
			node.invalidCalls = m.Value
		case "parts", "content", "message", "choices", "candidates", "output", "generations", "kwargs":
			if literal.IsObject(m.Value) || literal.IsArray(m.Value) {
				node.body = m.Value
			}
			if (m.Key == "content" || m.Key == "parts") && (literal.IsString(m.Value) || literal.IsEmpty(m.Value)) {
				fill(&node.text, m.Value)
			}
		case "text":
			if literal.IsString(m.Value) {
				node.text = m.Value
			}
		case "role":
			node.aside = node.aside || m.Value == `"tool"` || m.Value == `"user"` || m.Value == `"system"`
		case "thought":
			node.aside = node.aside || m.Value == "true"
		case "response_metadata":
			node.metadata = m.Value
		case "incomplete_details":
			s.finish(literal.Field(m.Value, "reason"))
		case "additional_kwargs":
			node.extras = m.Value
		case "finish_reason", "finishReason", "stop_reason", "stopReason":
			s.finish(m.Value)
		}
	}
}

func isAsideKind(kind string) bool {
	return strings.HasPrefix(kind, "reasoning") || kind == "thinking" || kind == "human" || isResponseKind(kind)
}

func isCallKind(kind string) bool {
	switch kind {
	case "tool_call", "tool-call", "tool_use", "toolUse", "function_call":
		return true
	}
	return false
}

func (s *span) requestNode(node *replyNode) {
	if node.name == "" && node.calls != "" { // {"id": …, "function": {"name": …, "arguments": …}}
		s.readReplyNode(node.calls, node)
	}
	if node.byProvider {
		s.droppedRequest = true
		return
	}
	s.request(Call{Tool: stringIn(node.name), ID: stringIn(node.id), Arguments: requestArguments(node.arguments)})
}

// requestArguments takes arguments as an object, or as the text that the model wrote.
func requestArguments(raw string) Payload {
	if raw == "" || raw == "null" {
		return Payload{}
	}
	return recorded(literal.Text(raw))
}

// stringIn returns the content of a JSON string, and "" for any other value.
func stringIn(raw string) string {
	if !literal.IsString(raw) {
		return ""
	}
	return literal.Text(raw)
}

// memberText returns an object's member as text.
func memberText(object, name string) string { return literal.Text(literal.Field(object, name)) }

// providerRuns reports whether a call id is one that Anthropic or OpenAI give
// to a tool that they run themselves.
func providerRuns(id string) bool {
	return strings.HasPrefix(id, "srvtoolu_") || strings.HasPrefix(id, "mcptoolu_") || strings.HasPrefix(id, "ws_") ||
		strings.HasPrefix(id, "fs_")
}
