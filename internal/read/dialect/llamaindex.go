package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// LlamaIndex, as OpenInference records it. A span is a method, and is named Class.method.
func init() {
	register(dialect{
		name:       "llamaindex",
		precedence: precedenceFramework,
		scopes:     []string{"openinference.instrumentation.llama_index"},
		read:       readLlamaIndex,
	})
}

func readLlamaIndex(s *span) {
	class, method, _ := strings.Cut(s.name, ".")
	// An agent's step around a tool has the call's id, and is there even if the tool is not.
	if event := llamaIndexEvent(s, method, "call_tool"); event != "" {
		s.claim(record.KindTool)
		s.Call.Tool, s.Call.ID = printedField(event, "tool_name"), printedField(event, "tool_id")
		s.hideArguments()
		s.hasResult = true // the step's output is cut short
		return
	}
	if call, ok := unparsedAction(s); ok {
		s.claim(record.KindTool)
		s.Call.Tool = call.Tool
		s.setArguments(call.Arguments)
		s.fail(vocab.CauseInvalidArguments, "")
		return
	}
	switch s.claim(llamaIndexKind(s, method)) {
	case record.KindTool:
		s.setArguments(inside(s.payload(inferenceInput), "kwargs"))
		readLlamaIndexResult(s, s.text(inferenceOutput))
	case record.KindAgent:
		fill(&s.Agent, class)
		// At its step limit an agent throws or asks for an answer. A workflow of the user's own may just stop.
		if strings.HasSuffix(class, "Agent") || class == "AgentWorkflow" {
			s.Role = record.RoleDirect
		}
		if _, ok := s.lastEvent("span.cancelled"); ok {
			s.end(meansCancelled)
		}
	case record.KindStep:
		readLlamaIndexCallEnd(s, llamaIndexEvent(s, method, "aggregate_tool_results"))
	default:
	}
}

// readLlamaIndexCallEnd reads a ToolCallResult, as Python prints it.
func readLlamaIndexCallEnd(s *span, event string) {
	if strings.Contains(event[max(0, len(event)-len("is_error=True), return_direct=False)")):], "is_error=True)") {
		s.answer(Answer{
			Call:    Call{Tool: printedField(event, "tool_name"), ID: printedField(event, "tool_id")},
			Outcome: vocab.OutcomeError, Message: printedField(event, "text"), InInput: true,
		})
	}
}

// unparsedAction returns the call in a ReAct reply whose parser failed on it.
func unparsedAction(s *span) (call Call, ok bool) {
	if s.name != "ReActOutputParser.parse" || !s.Ending.ShowsError {
		return Call{}, false
	}
	_, action, _ := strings.Cut(memberText(s.text(inferenceInput), "output"), "Action:")
	tool, arguments, ok := strings.Cut(action, "\nAction Input:")
	tool, arguments = strings.TrimSpace(tool), strings.TrimSpace(arguments)
	// Models also write "Action: None" before an answer.
	return Call{Tool: tool, Arguments: recorded(arguments)}, ok && tool != "None" && strings.HasPrefix(arguments, "{")
}

func llamaIndexKind(s *span, method string) record.Kind {
	kind := openInferenceKind(s)
	switch {
	case kind == record.KindLLM && strings.HasPrefix(method, "_prepare"):
		return record.KindStep // every method of a model has its kind, and this one only builds a request
	case kind == record.KindStep && method == "run" && isLlamaIndexWorkflow(s):
		return record.KindAgent
	}
	return kind
}

// isLlamaIndexWorkflow tells a workflow, of which an agent is one, from the other things that run.
func isLlamaIndexWorkflow(s *span) bool {
	return strings.HasSuffix(s.name, "Agent.run") || strings.HasSuffix(s.name, "Workflow.run") ||
		strings.HasPrefix(s.text(inferenceInput), `{"init_state"`)
}

// readLlamaIndexResult unwraps a ToolOutput. Its blocks are the result as Python prints it.
func readLlamaIndexResult(s *span, output string) {
	var blocks, raw string
	for m := literal.Members(output); m.Next(); {
		switch m.Key {
		case "blocks":
			blocks = m.Value
		case "raw_output":
			raw = m.Value
		case "is_error":
			if m.Value == "true" {
				s.fail(vocab.CauseResult, "")
			}
		}
	}
	switch {
	case raw != "" && raw != "null":
		s.setResult(recorded(literal.Text(raw)))
	case blocks != "":
		s.setResult(contentBlocks(recorded(blocks)))
	}
}

// llamaIndexEvent returns the event that a step was given, as Python prints it, if the span is that step.
func llamaIndexEvent(s *span, method, step string) string {
	if method != step {
		return ""
	}
	return stringIn(literal.Field(s.text(inferenceInput), "ev"))
}

// printedField returns the first name='value' in a printed object, up to the value's first quote.
func printedField(object, name string) string {
	_, rest, _ := strings.Cut(object, name+"='")
	value, _, _ := strings.Cut(rest, "'")
	return value
}
