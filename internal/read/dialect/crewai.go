package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// CrewAI, as OpenInference records it.
func init() {
	register(dialect{
		name:       "crewai",
		precedence: precedenceFramework,
		scopes:     []string{"openinference.instrumentation.crewai"},
		read:       readCrewAI,
	})
}

func readCrewAI(s *span) {
	kind := openInferenceKind(s)
	if strings.HasSuffix(s.name, ".kickoff") {
		kind = record.KindAgent
	}
	if s.claim(kind) != record.KindTool {
		return
	}
	// The input also holds the model's reasoning, which differs in every call.
	calling := stringIn(literal.Field(s.text(inferenceInput), "calling"))
	if _, arguments, ok := strings.Cut(calling, " arguments="); ok {
		s.setArguments(recorded(arguments))
	}
}
