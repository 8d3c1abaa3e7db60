package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
)

// Agno, as OpenInference records it.
var (
	agnoWorkflow = []key{newKey("agno.workflow.id"), newKey("agno.workflow.steps_count")}
	agnoName     = newKey("graph.node.name")
)

func init() {
	register(dialect{
		name:       "agno",
		precedence: precedenceFramework,
		scopes:     []string{"openinference.instrumentation.agno"},
		read:       readAgno,
	})
}

func readAgno(s *span) {
	switch kind := openInferenceKind(s); {
	case kind == record.KindLLM:
		s.failOnException() // the span is set OK before the model is called
	case kind == record.KindAgent:
		readAgnoRun(s)
	case s.has(agnoWorkflow...):
		s.claim(record.KindAgent)
		fill(&s.Agent, s.text(agnoName))
	}
}

func readAgnoRun(s *span) {
	// graph.node.id, which OpenInference would take for the name, is a hash.
	fill(&s.Agent, s.text(inferenceAgent[0], agnoName))
	s.Resumes = strings.HasSuffix(s.name, "continue_run")
	if s.raw.Status().Code() == ptrace.StatusCodeUnset {
		s.Role = record.RoleUnreturned
	}
	// A paused run has no other mark than this stand-in for its output.
	if need, ok := strings.CutPrefix(s.text(inferenceOutput), "I have tools to execute, but "); ok {
		s.end(meansWaiting)
		s.Ending.ForEvent = strings.HasPrefix(need, "it needs")
	}
}
