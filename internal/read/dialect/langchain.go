package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// LangChain and LangGraph have no spans of their own. This file holds their
// envelopes, for the dialects of the libraries that trace them.

// chainKind tells a whole invocation from one of its steps by the runnable's name.
func chainKind(name string) record.Kind {
	switch name {
	case "LangGraph", "CompiledStateGraph", "CompiledGraph", "Pregel", "AgentExecutor":
		return record.KindAgent
	}
	return record.KindStep
}

// readChain reads the input and output of an agent or step span.
func (s *span) readChain(input, output string) {
	if s.Kind == record.KindAgent {
		s.readResume(input)
		s.readFinalOutput(output)
		return
	}
	// A call that never reached its tool shows only in a node's output.
	end := endOf(output)
	if strings.Contains(end, "rror") || strings.Contains(end, "rejected") {
		s.readHistory(output, false)
	}
	if strings.Contains(end, `"invalid_tool_call"`) {
		s.readInvalidCalls(output)
	}
}

func (s *span) readInvalidCalls(output string) {
	tail := literal.LastObjects(output)
	tail.Next()
	for calls := literal.Elements(literal.Field(messageFields(tail.Value), "invalid_tool_calls")); calls.Next(); {
		s.answer(Answer{
			Call:    Call{Tool: stringIn(literal.Field(calls.Value, "name")), ID: stringIn(literal.Field(calls.Value, "id"))},
			Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments, Message: stringIn(literal.Field(calls.Value, "error")),
		})
	}
}

// readResume reads a graph's input that is Command(resume=…), as JSON or as Python prints it.
func (s *span) readResume(input string) {
	const maxCommand = 16 << 10
	if len(input) > maxCommand || !strings.Contains(input, "resume") {
		return
	}
	for _, envelope := range [...]string{"inputs", "input"} {
		if inner := literal.Field(input, envelope); inner != "" {
			input = inner
		}
	}
	var refused bool
	if value, ok := strings.CutPrefix(literal.Text(input), "Command(resume="); ok {
		refused = value == "False)" || strings.HasPrefix(value, "{'approved': False")
	} else if value = literal.Field(input, "resume"); value != "" && value != "null" &&
		(literal.Field(input, "lg_name") != "" || literal.Field(input, "goto") != "") {
		refused = value == "false" || literal.Field(value, "approved") == "false"
	} else {
		return
	}
	s.Resumes = true
	if refused {
		s.answer(Answer{Outcome: vocab.OutcomeDenied, InInput: true})
	}
}

// setChainResult states a tool's result, which may be inside a ToolMessage.
func (s *span) setChainResult(result Payload) {
	if s.hasResult {
		return
	}
	message, ok := parseToolMessage(inside(result, "output").Text)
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

var printedEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, "'", `\\`, `\`)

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
	if len(content) >= 2 && (content[0] == '\'' || content[0] == '"') {
		content = printedEscapes.Replace(content[1 : len(content)-1])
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
