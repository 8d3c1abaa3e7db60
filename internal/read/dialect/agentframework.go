package dialect

import (
	"github.com/runfailure/runfailure/internal/model/record"
)

// Microsoft Agent Framework follows the GenAI conventions. Calls that it refuses,
// or holds for approval, have no span.
func init() {
	register(dialect{
		name:       "agent-framework",
		precedence: precedenceFramework,
		scopes:     []string{"agent_framework", "Experimental.Microsoft.Agents.AI"},
		read:       readAgentFramework,
	})
}

func readAgentFramework(s *span) {
	kind := genAIKind(s)
	if s.name == "workflow.run" {
		kind = record.KindAgent
	}
	if s.claim(kind) == record.KindAgent &&
		awaitsApproval(s.text(outputMessages), `"function_approval_request"`, `"function_approval_response"`) {
		s.end(meansWaiting)
	}
}
