package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// MLflow's autolog records each framework's own objects. This file has what differs between them.
var (
	mlflowCrewEntity  = newKey("entity_type")
	mlflowAgentsRoot  = newKey("mlflow.openai.agent_run_root")
	mlflowHandoffs    = newKey("handoffs")
	mlflowPydanticRun = newKey("end_strategy")
	mlflowAgentName   = newKey("name")
)

// isMLflowRun reports whether a span that MLflow calls a chain is a whole crew or graph.
func isMLflowRun(s *span) bool {
	metadata := s.text(inferenceMetadata)
	return s.text(mlflowCrewEntity) == `"crew"` ||
		!strings.Contains(metadata, `"langgraph_node"`) && isGraph(memberText(metadata, "ls_integration"))
}

// readMLflowCrewTool unwraps CrewAI's {"tool_name": …, "tool_args": …} and {"result": …}.
func readMLflowCrewTool(s *span) {
	inputs := s.text(mlflowInputs)
	if !strings.HasPrefix(inputs, `{"tool_name"`) || memberText(inputs, "tool_name") != s.name {
		return
	}
	if arguments := literal.Field(inputs, "tool_args"); arguments != "" {
		s.setArguments(recorded(arguments))
		s.setResult(inside(s.payload(mlflowOutputs), "result"))
	}
}

// rejectedByPydantic returns the tool whose arguments a span failed to validate.
func rejectedByPydantic(s *span) (tool string, ok bool) {
	tool, ok = strings.CutSuffix(s.name, ".validation")
	return tool, ok && s.Ending.ShowsError && !isPydanticOutput(tool)
}

func readMLflowRejection(s *span, tool string) {
	s.Call.Tool = tool
	s.setArguments(recorded(literal.Text(s.text(mlflowInputs))))
	s.fail(vocab.CauseInvalidArguments, "")
}

// isMLflowHandover picks out the requests that get no tool span from any framework.
func isMLflowHandover(name string) bool { return isPydanticOutput(name) || isHandoff(name) }

// mlflowPrompt returns a model call's inputs, less the settings that Pydantic AI has after the messages.
func mlflowPrompt(s *span) string {
	inputs := s.text(mlflowInputs)
	if strings.Contains(s.name, "Model.request") {
		return literal.Field(inputs, "messages")
	}
	return inputs
}

func readMLflowAgent(s *span, outputs string) {
	s.readDirectAnswer(memberText(s.text(inferenceMetadata), "ls_integration"), outputs)
	// CrewAI and OpenAI Agents never stop quietly at a step limit.
	if s.has(mlflowCrewEntity, mlflowHandoffs) {
		s.Role = record.RoleDirect
	}
	readMLflowRunEnd(s, outputs)
}

// readMLflowRunEnd reads the outputs of a Pydantic AI or OpenAI Agents run, whose span is OK unless it threw.
func readMLflowRunEnd(s *span, outputs string) {
	isPydantic := s.has(mlflowPydanticRun)
	if isPydantic {
		fill(&s.Agent, stringIn(s.text(mlflowAgentName)))
	}
	switch {
	case !isPydantic && !s.has(mlflowAgentsRoot) || s.Ending.Outcome != vocab.OutcomeOK:
	case outputs == "":
		s.Role = record.RoleUnreturned
	case isPydantic:
		readPydanticDeferrals(s, literal.Field(outputs, "output"))
		const conversation = `"conversation_id": "`
		if at := strings.LastIndex(endOf(outputs), conversation); at >= 0 {
			s.Conversation, _, _ = strings.Cut(endOf(outputs)[at+len(conversation):], `"`)
		}
	case outputs == "null": // only a run that stopped for an approval has no final output
		s.end(meansWaiting)
	}
}
