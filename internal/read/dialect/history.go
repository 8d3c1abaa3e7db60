package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// readHistory reads the answers in the tool responses that end a list of
// messages. Earlier ones were at the end of an earlier span's list. inInput says
// that the list is the span's input.
func (s *span) readHistory(messages string, inInput bool) {
	if len(s.Answers) > 0 {
		return
	}
	for tail := literal.LastObjects(messages); tail.Next(); {
		if !s.walkResponses(tail.Value, inInput, 0) {
			s.nameAnswers(tail.Value)
			return
		}
	}
}

// responseNode is the members of one object in a message, as raw JSON.
type responseNode struct {
	kind, role, name, id string
	// ownID is the call's in a response, and the message's elsewhere.
	ownID string
	// output is what the tool returned, and wrapped leads to a response further in.
	output, content, wrapped string
	failed, hasExtras        bool
}

// walkResponses visits a message or a part of one, and reports whether it holds
// a tool response.
func (s *span) walkResponses(value string, inInput bool, depth int) bool {
	if depth > maxNesting {
		return false
	}
	if !literal.IsObject(value) {
		found := false
		for list := literal.Elements(value); list.Next(); {
			found = s.walkResponses(list.Value, inInput, depth+1) || found
		}
		return found
	}
	node, ok := readResponseNode(value)
	switch {
	case !ok:
		return false
	case node.wrapped != "":
		return s.walkResponses(node.wrapped, inInput, depth+1)
	case node.kind == "tool_approval_response" || node.kind == "tool-approval-response":
		return true
	case isResponseKind(node.kind) || node.role == "" && node.kind == "" && (node.id != "" || node.output != ""):
		fill(&node.id, node.ownID)
	case s.walkResponses(node.content, inInput, depth+1):
		return true
	case node.role == "tool":
	case node.hasExtras && node.role != "" && node.role != "user" && node.role != "system":
		node.name = `"` + node.role + `"` // Langfuse files a tool's message under the tool's name
	default:
		return false
	}
	s.answerNode(&node, inInput)
	return true
}

// readResponseNode gives up at the first sign of a model's own message.
func readResponseNode(object string) (node responseNode, ok bool) {
	for m := literal.Members(object); m.Next(); {
		switch m.Key {
		case "type":
			if node.kind = literal.Text(m.Value); node.kind == "text" || node.kind == "ai" {
				return node, false
			}
		case "role":
			if node.role = literal.Text(m.Value); node.role == "assistant" || node.role == "model" {
				return node, false
			}
		case "name", "toolName":
			node.name = m.Value
		case "id":
			node.ownID = m.Value
		case "tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "call_id":
			node.id = m.Value
		case "response", "result", "output":
			node.output = m.Value
		case "content", "parts":
			node.content = m.Value
		case "kwargs", "data", "toolResult", "functionResponse", "function_response":
			node.wrapped = m.Value
		case "status":
			node.failed = m.Value == `"error"`
		case "is_error", "isError":
			node.failed = m.Value == "true"
		case "additional_kwargs":
			node.hasExtras = true
		}
	}
	return node, true
}

func isResponseKind(kind string) bool {
	switch kind {
	case "tool_call_response", "tool-result", "tool_result", "function_call_output", "tool":
		return true
	}
	return false
}

func (s *span) answerNode(node *responseNode, inInput bool) {
	answer := Answer{Call: Call{Tool: stringIn(node.name), ID: stringIn(node.id)}, InInput: inInput}
	if fill(&node.output, node.content); node.output != "" {
		answer.Result = recorded(node.output)
	}
	if node.failed {
		answer.Outcome = vocab.OutcomeError
	}
	if node.failed || answer.Result.Recorded {
		s.answer(answer)
	}
}

// nameAnswers takes the arguments, and missing tool names, from the message that made the requests.
func (s *span) nameAnswers(message string) {
	if len(s.Answers) == 0 {
		return
	}
	own, finish, ending, reply, dropped := len(s.Requests), s.Finish, s.Ending, s.Reply, s.droppedRequest
	s.walkReply(message, false, 0)
	for _, call := range s.Requests[own:] {
		for i := range s.Answers {
			if answer := &s.Answers[i]; call.ID != "" && answer.ID == call.ID {
				fill(&answer.Tool, call.Tool)
				answer.Arguments = call.Arguments
			}
		}
	}
	clear(s.Requests[own:])
	s.Requests, s.Finish, s.Ending, s.Reply, s.droppedRequest = s.Requests[:own], finish, ending, reply, dropped
}

// endOf returns the part of a long text that is searched for how it ended.
func endOf(text string) string { return text[max(0, len(text)-literal.MaxTail):] }

// awaitsApproval reports whether messages end with a part of the type request
// that no part of the type response follows. The types are given in their quotes,
// which keeps them from matching inside a string.
func awaitsApproval(messages, request, response string) bool {
	end := endOf(messages)
	return strings.Contains(end, request) && !strings.Contains(end[strings.LastIndex(end, request):], response)
}
