package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// The OpenAI Agents SDK has no spans of its own. This file adds its habits to
// what OpenInference or OpenLLMetry record.
func init() {
	register(dialect{
		name:       "openai-agents",
		precedence: precedenceFramework,
		scopes: []string{
			"@arizeai/openinference-instrumentation-openai-agents", "openinference.instrumentation.openai_agents",
			"opentelemetry.instrumentation.openai_agents",
		},
		read: readOpenAIAgents,
	})
}

func readOpenAIAgents(s *span) {
	// A handoff is asked for like a tool, but its span has another name.
	s.notATool = func(name string) bool { return strings.HasPrefix(name, "transfer_to_") }
	if strings.HasPrefix(s.name, "handoff") && !s.has(toolName, inferenceToolName) {
		s.claim(record.KindStep)
	}
	// The message is a summary, a colon and then the details as JSON.
	if _, details, ok := strings.Cut(s.Ending.Message, ": {"); ok && strings.HasPrefix(s.Ending.Message, "Error ") {
		if thrown := stringIn(literal.Field("{"+details, "error")); thrown != "" {
			s.Ending.Message = thrown
		}
	}
	// Python records a call that awaits approval as a success that returns the request.
	if output := s.text(toolResult, inferenceOutput); s.Ending.Outcome == vocab.OutcomeOK &&
		strings.HasPrefix(output, "FunctionToolResult(") && strings.Contains(output, "ToolApprovalItem(") {
		s.end(meansWaiting)
	}
}
