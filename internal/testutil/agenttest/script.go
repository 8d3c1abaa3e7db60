// Package agenttest builds agent runs for tests, as OpenTelemetry GenAI spans.
package agenttest

import (
	"encoding/json"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Step is a span and the spans below it. Its methods return a changed copy.
type Step struct {
	edits    []func(ptrace.Span)
	children []Step
	unsent   bool
}

// Plain is a span that no dialect knows.
func Plain(name string, children ...Step) Step {
	return Step{children: children}.Edit(func(span ptrace.Span) { span.SetName(name) })
}

// Unsent is a parent that is never exported.
func Unsent(children ...Step) Step { return Step{children: children, unsent: true} }

// Agent is an agent span named "coder".
func Agent(children ...Step) Step {
	return Plain("invoke_agent coder", children...).
		With("gen_ai.operation.name", "invoke_agent").With("gen_ai.agent.name", "coder")
}

// Run is an agent (span 1) that thinks (span 2), takes the steps and answers.
func Run(steps ...Step) Step {
	return Agent(slices.Concat([]Step{LLM()}, steps, []Step{LLM()})...)
}

// LLM is a model call that ends normally.
func LLM(children ...Step) Step {
	return Plain("chat m", children...).
		With("gen_ai.operation.name", "chat").With("gen_ai.request.model", "m").Finish("stop")
}

// Ask is a model call whose reply asks for a tool.
func Ask(tool, arguments string) Step {
	type part struct {
		Type      string `json:"type"`
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	parts, _ := json.Marshal([]part{{"tool_call", tool, arguments}}) // strings always marshal
	return LLM().Finish("tool_calls").With("gen_ai.output.messages", `[{"role":"assistant","parts":`+string(parts)+`}]`)
}

// Tool is a tool call. Empty arguments or an empty result are left out.
func Tool(name, arguments, result string, children ...Step) Step {
	step := Plain("execute_tool "+name, children...).
		With("gen_ai.operation.name", "execute_tool").With("gen_ai.tool.name", name)
	if arguments != "" {
		step = step.With("gen_ai.tool.call.arguments", arguments)
	}
	if result != "" {
		step = step.With("gen_ai.tool.call.result", result)
	}
	return step
}

// Write is a call of write_file that succeeds.
func Write(path string) Step {
	return Tool("write_file", `{"path":"`+path+`","content":"text"}`, "")
}

// FailedWrite is a call of write_file that fails.
func FailedWrite(path string) Step { return Write(path).Failed("EACCES: permission denied") }

// PausedWrite is a call of write_file that waits for approval.
func PausedWrite(path string) Step { return Write(path).Threw("GraphInterrupt", "approve?") }

// Interaction is a step in a request to a person.
func Interaction(id, state string) Step {
	return Plain("interaction").With("runfailure.interaction.id", id).With("runfailure.interaction.state", state)
}

// Edit changes the span in any way, after its ids and times are set.
func (s Step) Edit(edit func(ptrace.Span)) Step {
	s.edits = append(slices.Clip(s.edits), edit)
	return s
}

// With sets a string attribute.
func (s Step) With(key, value string) Step {
	return s.Edit(func(span ptrace.Span) { span.Attributes().PutStr(key, value) })
}

// WithInt sets an integer attribute.
func (s Step) WithInt(key string, value int64) Step {
	return s.Edit(func(span ptrace.Span) { span.Attributes().PutInt(key, value) })
}

// WithBool sets a boolean attribute.
func (s Step) WithBool(key string, value bool) Step {
	return s.Edit(func(span ptrace.Span) { span.Attributes().PutBool(key, value) })
}

// Finish sets a model call's finish reason.
func (s Step) Finish(reason string) Step {
	return s.Edit(func(span ptrace.Span) {
		span.Attributes().PutEmptySlice("gen_ai.response.finish_reasons").AppendEmpty().SetStr(reason)
	})
}

// Failed sets status Error.
func (s Step) Failed(message string) Step {
	return s.Edit(func(span ptrace.Span) {
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage(message)
	})
}

// Threw sets status Error and records an exception.
func (s Step) Threw(exceptionType, message string) Step {
	return s.Failed(message).Edit(func(span ptrace.Span) {
		event := span.Events().AppendEmpty()
		event.SetName("exception")
		event.Attributes().PutStr("exception.type", exceptionType)
		event.Attributes().PutStr("exception.message", message)
	})
}
