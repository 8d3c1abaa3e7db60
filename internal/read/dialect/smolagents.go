package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Hugging Face's smolagents, as OpenInference records it. A call that never
// reaches its tool has no span, and shows only as the error of its step.
var (
	smolagentsParameters = newKey("tool.parameters")
	smolagentsRequest    = newKey("llm.output_messages.0.message.tool_calls.0.tool_call.function.name")
	smolagentsReply      = []key{
		newKey("llm.output_messages.0.message.contents.0.message_content.text"), newKey("llm.output_messages.0.message.content"),
	}
)

func init() {
	register(dialect{
		name:       "smolagents",
		precedence: precedenceFramework,
		scopes:     []string{"openinference.instrumentation.smolagents"},
		read:       readSmolagents,
	})
}

func readSmolagents(s *span) {
	switch openInferenceKind(s) {
	case record.KindAgent:
		s.Role = record.RoleStepped
		fill(&s.Agent, strings.TrimSuffix(s.name, ".run"))
	case record.KindTool:
		s.setArguments(namePositional(s.text(inferenceInput), s.text(smolagentsParameters)))
	case record.KindLLM:
		readSmolagentsReply(s)
	default:
		readSmolagentsStep(s)
	}
}

func readSmolagentsReply(s *span) {
	// The provider's response is there only as Python prints it.
	if _, reason, ok := strings.Cut(s.text(inferenceOutput), "Choice(finish_reason='"); ok {
		reason, _, _ = strings.Cut(reason, "'")
		s.finish(reason)
	}
	reply := s.text(smolagentsReply...)
	_, code, ok := strings.Cut(reply, "<code>")
	if !ok {
		_, code, ok = strings.Cut(reply, "```py")
	}
	if !ok || s.has(smolagentsRequest) {
		return
	}
	s.Role = record.RoleProgram
	s.say(reply)
	for _, call := range pythonCalls(code) {
		s.request(Call{Tool: call.name})
	}
}

func readSmolagentsStep(s *span) {
	thrown, message := s.eventText("exception", "exception.type"), s.eventText("exception", "exception.message")
	// The instrumentation may also file the error under an event of its own, with status OK.
	fill(&thrown, s.eventText("agent.step_recovery", "type"))
	fill(&message, s.eventText("agent.step_recovery", "message"))
	cause := vocab.CauseNone
	switch strings.TrimPrefix(thrown, "smolagents.utils.") {
	case "AgentToolCallError", "AgentToolExecutionError":
		if strings.HasPrefix(message, "You returned multiple final answers") {
			return
		}
		if !strings.HasPrefix(message, "Error executing request to team member") {
			cause = vocab.CauseInvalidArguments
		}
	case "AgentExecutionError":
		if strings.HasPrefix(message, "If you want to return an answer") {
			return
		}
		s.Interpreter, s.Call.Tool = "python_interpreter", calledByFailedCode(message)
	default:
		return
	}
	s.claim(record.KindToolPart)
	s.Role = record.RoleFailedStep
	s.fail(cause, message)
}

// calledByFailedCode names the tool that a CodeAgent's failing statement seems to call. The
// statement is in the error even when replies are not recorded. The model is told to pass keywords.
func calledByFailedCode(message string) string {
	statement, ok := strings.CutPrefix(message, "Code execution failed at line '")
	if statement, _, _ = strings.Cut(statement, "' due to: "); !ok {
		_, statement, _ = strings.Cut(message, "\n") // under a syntax error
	}
	for _, call := range pythonCalls(statement) {
		if call.hasKeywords && strings.HasPrefix(message, "Code ") {
			return call.name
		}
	}
	return ""
}

// namePositional returns a decorated function's arguments by name, if some were given by position.
func namePositional(input, parameters string) Payload {
	args := literal.Field(input, "args")
	if only, ok := onlyElement(args); literal.First(args) == "" || ok && literal.IsObject(only) {
		return Payload{}
	}
	var members []string
	names := literal.Members(parameters)
	for values := literal.Elements(args); values.Next(); {
		if !names.Next() {
			return Payload{}
		}
		members = append(members, `"`+names.Key+`":`+values.Value)
	}
	for named := literal.Members(literal.Field(input, "kwargs")); named.Next(); {
		members = append(members, `"`+named.Key+`":`+named.Value)
	}
	return recorded("{" + strings.Join(members, ",") + "}")
}
