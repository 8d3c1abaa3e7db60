package dialect

import (
	"github.com/runfailure/runfailure/internal/model/record"
)

var dotnetWorkflowID = newKey("workflow.id")

const dotnetWorkflowSpan = "workflow_invoke"

// Microsoft Agent Framework follows the GenAI conventions. Calls that it refuses,
// or holds for approval, have no span.
func init() {
	register(dialect{
		name:         "agent-framework",
		precedence:   precedenceFramework,
		scopes:       []string{"agent_framework", "Experimental.Microsoft.Agents.AI"},
		namePrefixes: []string{dotnetWorkflowSpan},
		read:         readAgentFramework,
	})
}

func readAgentFramework(s *span) {
	kind := genAIKind(s)
	if s.name == "workflow.run" || s.name == dotnetWorkflowSpan && s.has(dotnetWorkflowID) {
		kind = record.KindAgent
	}
	// Python records a result whenever it records arguments, unless the call is cancelled.
	if s.claim(kind) == record.KindTool && s.scope == "agent_framework" &&
		s.has(toolArguments) && !s.has(toolResult, errorType) && !s.Ending.ShowsError {
		s.Role = record.RoleUnreturned
	}
}

// readApprovalRequests reads an agent's output that ends by asking for approval. It is not tied to a
// scope, since a .NET application names its own.
func (s *span) readApprovalRequests(output piece) {
	if awaitsApproval(output, `"function_approval_request"`, `"function_approval_response"`) ||
		awaitsApproval(output, `ApprovalRequestContent"`, `ApprovalResponseContent"`) {
		s.end(meansWaiting)
	}
}
