package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

// GitHub Copilot, in VS Code and as a command, follows the GenAI conventions.
// Its github.copilot.cost is a multiplier, not money, and is left alone.
func init() {
	register(dialect{
		name:       "github-copilot",
		precedence: precedenceFramework,
		markers:    []key{operationName},
		read:       readCopilot,
	})
}

func readCopilot(s *span) {
	_, aborted := s.lastEvent("github.copilot.session.abort")
	if !aborted && !strings.HasPrefix(s.scope, "github.copilot") && !strings.HasPrefix(s.scope, "copilot-chat") {
		return
	}
	if kind := s.claim(genAIKind(s)); aborted && kind != record.KindStep {
		s.end(meansCancelled)
	} else if s.text(errorType) == "denied" {
		s.end(meansDenied)
	}
}
