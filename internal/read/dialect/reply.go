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
func (s *span) readReply(reply string) { s.readReplyIn(inJSON(reply)) }

// readReplyIn is readReply for a reply that may be structured.
func (s *span) readReplyIn(reply piece) {
	if len(s.Requests) == 0 {
		s.walkReply(reply, false, 0)
	}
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

// replyNode is the members of one object in a reply.
type replyNode struct {
	kind                string
	name, id, arguments piece
	// calls are lists of requests, or single ones.
	calls, invalidCalls piece
	// body and metadata lead further in. Extras repeat the body in the provider's format.
	body, metadata, extras piece
	// text is a string, or an empty body. It is aside when it is reasoning, or not the model's.
	text                         piece
	namesTool, byProvider, aside bool
}

// walkReply visits a value. isCall says that its place makes it a request.
func (s *span) walkReply(value piece, isCall bool, depth int) {
	switch {
	case !value.exists() || depth > maxNesting:
	case value.isObject():
		s.walkReplyObject(value, isCall, depth)
	default:
		for item := range value.items {
			s.walkReply(item, isCall, depth+1)
		}
	}
}

func (s *span) walkReplyObject(object piece, isCall bool, depth int) {
	var node replyNode
	s.readReplyNode(object, &node)
	if isCall || isCallKind(node.kind) || node.kind == "" && node.namesTool {
		s.requestNode(&node)
		return
	}
	if node.text.exists() && !node.aside && !isAsideKind(node.kind) {
		s.say(node.text.written())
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

func (s *span) readReplyNode(object piece, node *replyNode) {
	for key, value := range object.members {
		switch key {
		case "type", "part_kind":
			node.kind = value.str()
		case "name", "tool_name":
			node.name = value
		case "toolName", "tool.name":
			node.name, node.namesTool = value, true
		case "id":
			node.id = node.id.or(value)
		case "call_id", "tool_call_id", "toolCallId", "toolUseId", "ref":
			node.id = value
		case "arguments", "args", "input", "tool.args":
			node.arguments = value
		case "providerExecuted", "builtin":
			node.byProvider = value.isTrue()
		case "tool_calls", "toolCalls", "function", "functionCall", "function_call", "toolUse", "toolRequest":
			if !value.isEmpty() {
				node.calls = value
			}
		case "invalid_tool_calls":
			node.invalidCalls = value
		case "parts", "content", "message", "choices", "candidates", "output", "generations", "kwargs":
			if value.isObject() || value.isList() {
				node.body = value
			}
			if (key == "content" || key == "parts") && (value.isString() || value.isEmpty()) {
				node.text = node.text.or(value)
			}
		case "text":
			if value.isString() {
				node.text = value
			}
		case "role":
			role := value.str()
			node.aside = node.aside || role == "tool" || role == "user" || role == "system"
		case "thought":
			node.aside = node.aside || value.isTrue()
		case "response_metadata":
			node.metadata = value
		case "incomplete_details":
			s.finish(value.field("reason").written())
		case "additional_kwargs":
			node.extras = value
		case "finish_reason", "finishReason", "stop_reason", "stopReason":
			s.finish(value.written())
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
	if !node.name.exists() && node.calls.exists() { // {"id": …, "function": {"name": …, "arguments": …}}
		s.readReplyNode(node.calls, node)
	}
	if node.byProvider {
		s.droppedRequest = true
		return
	}
	s.request(Call{Tool: node.name.str(), ID: node.id.str(), Arguments: requestArguments(node.arguments)})
}

// requestArguments takes arguments as an object, or as the text that the model wrote.
func requestArguments(arguments piece) Payload {
	if !arguments.exists() || arguments.isNull() {
		return Payload{}
	}
	return recorded(arguments.text())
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
