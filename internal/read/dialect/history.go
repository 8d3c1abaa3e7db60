package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// readHistory reads the answers in the tool responses that end a list of
// messages. Earlier ones were at the end of an earlier span's list. inInput says
// that the list is the span's input.
func (s *span) readHistory(messages string, inInput bool) { s.readHistoryIn(inJSON(messages), inInput) }

// readHistoryIn is readHistory for messages that may be structured.
func (s *span) readHistoryIn(messages piece, inInput bool) {
	if len(s.Answers) > 0 {
		return
	}
	for message := range messages.latest {
		if s.walkResponses(message, inInput, 0) {
			continue
		}
		if len(s.Answers) > 0 {
			s.nameAnswers(message)
		} else if inner, ok := messagesBefore(message, messages); ok {
			s.readHistoryIn(inner, inInput)
		} else if inInput && asksToSumUp(message) {
			s.StepLimit = true
		}
		return
	}
}

// responseNode is the members of one object in a message.
type responseNode struct {
	kind, role, name string
	// ownID is the call's in a response, and the message's elsewhere.
	id, ownID piece
	// output is what the tool returned, and wrapped leads to a response further in.
	output, content, wrapped piece
	failed, hasExtras        bool
}

// walkResponses visits a message or a part of one, and reports whether it holds
// a tool response.
func (s *span) walkResponses(value piece, inInput bool, depth int) bool {
	if !value.exists() || depth > maxNesting {
		return false
	}
	if !value.isObject() {
		found := false
		for item := range value.items {
			found = s.walkResponses(item, inInput, depth+1) || found
		}
		return found
	}
	var node responseNode
	switch {
	case !node.read(value):
		return false
	case node.wrapped.exists():
		return s.walkResponses(node.wrapped, inInput, depth+1)
	case node.kind == "tool_approval_response" || node.kind == "tool-approval-response":
		return true
	case isResponseKind(node.kind) || node.role == "" && node.kind == "" && (node.id.exists() || node.output.exists()):
		node.id = node.id.or(node.ownID)
	case s.walkResponses(node.content, inInput, depth+1):
		return true
	case node.role == "tool":
	case node.hasExtras && node.role != "" && node.role != "user" && node.role != "system":
		node.name = node.role // Langfuse files a tool's message under the tool's name
	default:
		return false
	}
	s.answerNode(&node, inInput)
	return true
}

// read gives up at the first sign of a model's own message.
func (node *responseNode) read(object piece) bool {
	for key, value := range object.members {
		switch key {
		case "type":
			if node.kind = value.str(); node.kind == "text" || node.kind == "ai" {
				return false
			}
		case "role":
			if node.role = value.str(); node.role == "assistant" || node.role == "model" {
				return false
			}
		case "name", "toolName":
			node.name = value.str()
		case "id":
			node.ownID = value
		case "tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "call_id":
			node.id = value
		case "response", "result", "output":
			node.output = value
		case "content", "parts":
			node.content = value
		case "kwargs", "data", "toolResult", "functionResponse", "function_response":
			node.wrapped = value
		case "status":
			node.failed = value.str() == "error"
		case "is_error", "isError":
			node.failed = value.isTrue()
		case "additional_kwargs":
			node.hasExtras = true
		}
	}
	return true
}

func isResponseKind(kind string) bool {
	switch kind {
	case "tool_call_response", "tool-result", "tool_result", "function_call_output", "tool":
		return true
	}
	return false
}

func (s *span) answerNode(node *responseNode, inInput bool) {
	answer := Answer{Call: Call{Tool: node.name, ID: node.id.str()}, InInput: inInput}
	if output := node.output.or(node.content); output.exists() {
		answer.Result = recorded(output.written())
	}
	if node.failed {
		answer.Outcome = vocab.OutcomeError
	}
	if node.failed || answer.Result.Recorded {
		s.answer(answer)
	}
}

// nameAnswers takes the arguments, and missing tool names, from the message that made the requests.
func (s *span) nameAnswers(message piece) {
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
func awaitsApproval(messages piece, request, response string) bool {
	// Text is searched, since it may have been cut off.
	if !messages.isStructured() {
		end := endOf(messages.raw)
		return strings.Contains(end, request) && !strings.Contains(end[strings.LastIndex(end, request):], response)
	}
	waits := false
	for message := range messages.items {
		for part := range message.field("parts").items {
			kind := part.field("type").str()
			waits = strings.HasSuffix(kind, strings.Trim(request, `"`)) || waits && !strings.HasSuffix(kind, strings.Trim(response, `"`))
		}
	}
	return waits
}
