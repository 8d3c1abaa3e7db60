package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// CrewAI, as OpenInference records it: by wrapping its methods, or by listening to its events.
var crewToolDescription = newKey("tool.description")

func init() {
	register(dialect{
		name:       "crewai",
		precedence: precedenceFramework,
		scopes:     []string{"openinference.instrumentation.crewai", "openinference.instrumentation.crewai._event_listener"},
		read:       readCrewAI,
	})
}

func readCrewAI(s *span) {
	kind := openInferenceKind(s)
	if strings.HasSuffix(s.name, ".kickoff") {
		kind = record.KindAgent
	}
	switch s.claim(kind) {
	case record.KindTool:
		readCrewTool(s)
	case record.KindAgent:
		s.Role = record.RoleDirect // at its step limit it asks for an answer, so only result_as_answer ends it on a tool
		s.readCrewTask(s.text(inferenceOutput))
	default:
	}
}

func readCrewTool(s *span) {
	// The model knows "Delegate work to coworker" as delegate_work_to_coworker, which only the description has.
	if description, ok := strings.CutPrefix(s.text(crewToolDescription), "Tool Name: "); ok {
		s.Call.Tool, _, _ = strings.Cut(description, "\n")
	}
	// The input may also hold the model's reasoning, which differs in every call.
	calling := stringIn(literal.Field(s.text(inferenceInput), "calling"))
	if _, arguments, ok := strings.Cut(calling, " arguments="); ok {
		s.setArguments(recorded(arguments))
	}
	if output := s.text(inferenceOutput); strings.HasPrefix(output, `{"message"`) && isCrewFailure(output) {
		s.fail(vocab.CauseResult, memberText(output, "message"))
	}
}

// isCrewFailure reports whether an object is a ToolFailure, other than one for a limit that the user set.
func isCrewFailure(object string) bool {
	switch stringIn(literal.Field(object, "reason")) {
	case "tool_reported", "exception", "mcp_error", "unknown_tool", "invalid_input":
		return literal.Field(object, "retryable") != ""
	}
	return false
}

// readCrewTask reads a TaskOutput, which ends with the calls that failed in the task.
func (s *span) readCrewTask(output string) {
	if !strings.HasPrefix(output, `{"description"`) {
		return
	}
	_, failures, _ := strings.Cut(endOf(output), `, "tool_failures": `)
	for list := literal.Elements(failures); list.Next(); {
		if failure := literal.Field(list.Value, "failure"); isCrewFailure(failure) {
			s.answer(Answer{
				Call:    Call{Tool: memberText(list.Value, "tool_name"), Arguments: recorded(memberText(list.Value, "tool_args"))},
				Outcome: vocab.OutcomeError, Cause: vocab.CauseResult, Message: memberText(failure, "message"), Listed: true,
			})
		}
	}
}
