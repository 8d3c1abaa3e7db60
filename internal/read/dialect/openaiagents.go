package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

const (
	openAIAgentsJSScope    = "@arizeai/openinference-instrumentation-openai-agents"
	openLLMetryAgentsScope = "opentelemetry.instrumentation.openai_agents"
)

// The OpenAI Agents SDK has no spans of its own. This file adds its habits to
// what OpenInference or OpenLLMetry record.
func init() {
	register(dialect{
		name:       "openai-agents",
		precedence: precedenceFramework,
		scopes: []string{
			openAIAgentsJSScope, "openinference.instrumentation.openai_agents", openLLMetryAgentsScope,
		},
		read: readOpenAIAgents,
	})
}

// isHandoff reports whether a request is for a handoff, which is asked for like a tool, but whose span has another name.
func isHandoff(name string) bool { return strings.HasPrefix(name, "transfer_to_") }

func readOpenAIAgents(s *span) {
	s.notATool = isHandoff
	if strings.HasPrefix(s.name, "handoff") && !s.has(toolName, inferenceToolName) {
		s.claim(record.KindStep)
	}
	// What the runner throws is set on the agent or the turn, and the spans above stay OK.
	if kind := s.text(inferenceKind, traceloopKind); kind == "AGENT" || kind == "CHAIN" || kind == "agent" || kind == "workflow" {
		s.Role = record.RoleRelay
	}
	// OpenLLMetry loses the span of a tool that returns an object.
	if s.scope == openLLMetryAgentsScope && genAIKind(s) == record.KindLLM {
		s.Role = record.RoleWitness
	}
	if s.Ending.Message != "" {
		s.Ending.Message = openAIAgentsError(s.Ending.Message)
	}
	// Python records a call that awaits approval as a success that returns nothing, or in older releases the request.
	if s.scope != openAIAgentsJSScope && s.has(toolName, inferenceToolName) &&
		s.payload(toolArguments, inferenceInput).Recorded && !s.has(toolResult, inferenceOutput) {
		s.Role = record.RoleResultless
	}
	if output := s.text(toolResult, inferenceOutput); s.Ending.Outcome == vocab.OutcomeOK &&
		strings.HasPrefix(output, "FunctionToolResult(") && strings.Contains(output, "ToolApprovalItem(") {
		s.end(meansWaiting)
	}
}

// openAIAgentsError returns what was thrown, or else the SDK's summary. OpenInference records
// "summary: details", and OpenLLMetry {'message': summary, 'data': details}.
func openAIAgentsError(message string) string {
	summary, details := printedString(literal.Field(message, "message")), literal.Field(message, "data")
	if at := strings.Index(message, ": {"); summary == "" && at > 0 {
		summary, details = message[:at], message[at+len(": "):]
	} else if summary != "" {
		message = summary + ": " + details
	}
	if thrown := printedString(literal.Field(details, "error")); thrown != "" && strings.HasPrefix(summary, "Error ") {
		return thrown
	}
	return message
}
