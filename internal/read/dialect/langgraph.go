package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// LangGraph has no spans of its own. This file reads the inputs and outputs of
// graphs and their nodes, for the dialects of the libraries that trace them.

// chainKind tells a whole invocation from one of its steps by the runnable's name.
func chainKind(name string) record.Kind {
	switch name {
	case "LangGraph", "CompiledStateGraph", "CompiledGraph", "Pregel", "AgentExecutor":
		return record.KindAgent
	}
	return record.KindStep
}

// isGraph reports whether the metadata ls_integration is a graph's. The graph's nodes inherit it.
func isGraph(integration string) bool {
	return integration == "langgraph" || isPrebuilt(integration)
}

func isPrebuilt(integration string) bool {
	return integration == "langchain_create_agent" || integration == "deepagents"
}

// readDirectAnswer is for create_agent, which ends on a tool's message only if that tool has return_direct.
// A graph of the user's own may also stop there because it has counted its steps.
func (s *span) readDirectAnswer(integration, output string) {
	if s.Kind == record.KindAgent && isPrebuilt(integration) && isToolMessage(lastMessage(output)) {
		s.Role = record.RoleDirect
	}
}

// readChain reads the input and output of an agent or step span.
func (s *span) readChain(input, output string) {
	if s.Kind == record.KindAgent {
		s.readResume(input)
		s.readFinalOutput(output)
		return
	}
	// A call that never reached its tool shows only in a node's output.
	// A search is fastest from a rare letter.
	end := endOf(output)
	isAnswered := strings.HasSuffix(s.name, "model") && strings.Contains(end, `"tool_call_id"`) && s.isModelNode()
	if isAnswered || strings.Contains(end, "rror") || strings.Contains(end, "jected") {
		s.readHistory(nodeMessages(output), false)
	}
	// create_agent's model node answers a call itself only when that carries the structured output.
	for i := range s.Answers {
		s.Answers[i].Final = isAnswered
	}
	if strings.Contains(end, `valid_tool_call"`) {
		s.readInvalidCalls(output)
	}
}

// isModelNode allows for OpenLLMetry's ways to name a node's span.
func (s *span) isModelNode() bool { return s.name == "model" || s.name == "execute_task model" }

// nodeMessages returns the messages of a node that returned a list of commands, and any other output as it is.
func nodeMessages(output string) string {
	const maxEnvelope = 32
	if !strings.Contains(output[:min(len(output), maxEnvelope)], `"graph"`) {
		return output
	}
	command := output
	if members := literal.Members(output); members.Next() && members.Key != "graph" { // {"output": …} or {"outputs": …}
		command = members.Value
	}
	if literal.IsArray(command) {
		command = literal.First(command)
	}
	if messages := literal.Field(command, "update", "messages"); messages != "" {
		return messages
	}
	return output
}

// lastMessage returns the last message in a node's output.
func lastMessage(output string) string {
	tail := literal.LastObjects(nodeMessages(output))
	tail.Next()
	return tail.Value
}

func (s *span) readInvalidCalls(output string) {
	for calls := literal.Elements(literal.Field(messageFields(lastMessage(output)), "invalid_tool_calls")); calls.Next(); {
		s.answer(Answer{
			Call:    Call{Tool: stringIn(literal.Field(calls.Value, "name")), ID: stringIn(literal.Field(calls.Value, "id"))},
			Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments, Message: stringIn(literal.Field(calls.Value, "error")),
		})
	}
}

// readNodeFinish reads the finish reason of the reply that a node returns, for the model's span that lacks it.
func (s *span) readNodeFinish(output string) {
	metadata := literal.Field(messageFields(lastMessage(output)), "response_metadata")
	s.walkReply(inJSON(metadata), false, 0)
}

// readResume reads a graph's input that is Command(resume=…), as JSON or as Python prints it.
func (s *span) readResume(input string) {
	const maxCommand = 16 << 10
	if len(input) > maxCommand || !strings.Contains(input, "resume") {
		return
	}
	for _, envelope := range [...]string{"inputs", "input"} {
		if inner := literal.Field(input, envelope); inner != "" {
			input = inner
		}
	}
	var refused bool
	if value, ok := strings.CutPrefix(literal.Text(input), "Command(resume="); ok {
		refused = value == "False)" || strings.HasPrefix(value, "{'approved': False")
	} else if value = literal.Field(input, "resume"); value != "" && value != "null" &&
		(literal.Field(input, "lg_name") != "" || literal.Field(input, "goto") != "") {
		refused = value == "false" || literal.Field(value, "approved") == "false"
	} else {
		return
	}
	s.Resumes = true
	if refused {
		s.answer(Answer{Outcome: vocab.OutcomeDenied, InInput: true})
	}
}
