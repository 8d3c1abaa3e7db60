package dialect

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// MLflow Tracing, which encodes every value as JSON.
var (
	mlflowType    = newKey("mlflow.spanType")
	mlflowInputs  = newKey("mlflow.spanInputs")
	mlflowOutputs = newKey("mlflow.spanOutputs")
	mlflowUsage   = newKey("mlflow.chat.tokenUsage")
	mlflowModel   = newKey("mlflow.llm.model")
	mlflowCost    = newKey("mlflow.llm.cost")
	mlflowSession = newKey("mlflow.trace.session")
)

func init() {
	register(dialect{
		name:       "mlflow",
		precedence: precedenceInstrumentation,
		markers:    []key{mlflowType},
		read:       readMLflow,
	})
}

func readMLflow(s *span) {
	if tool, ok := rejectedByPydantic(s); ok && s.claim(record.KindTool) == record.KindTool {
		readMLflowRejection(s, tool)
		return
	}
	switch outputs := s.text(mlflowOutputs); s.claim(mlflowKind(s)) {
	case record.KindTool:
		fill(&s.Call.Tool, s.name)
		readMLflowCrewTool(s)
		s.setArguments(bare(decorated(s.payload(mlflowInputs))))
		s.setChainResult(s.payload(mlflowOutputs))
	case record.KindLLM:
		fill(&s.Model, literal.Text(s.text(mlflowModel)))
		usage := s.text(mlflowUsage)
		count := func(name string) int64 { return countIn(literal.Field(usage, name)) }
		s.setTokens(tokens{
			input: count("input_tokens"), output: count("output_tokens"), total: count("total_tokens"),
			cacheRead: count("cache_read_input_tokens"), cacheWrite: count("cache_creation_input_tokens"),
		})
		s.setCost(numberIn(literal.Field(s.text(mlflowCost), "total_cost")))
		s.notATool = isMLflowHandover
		s.readReply(outputs)
		s.readHistory(mlflowPrompt(s), true)
	case record.KindAgent:
		readMLflowAgent(s, outputs)
		if chainKind(s.name) != record.KindAgent && !s.has(mlflowAgentsRoot) {
			fill(&s.Agent, s.name)
		}
		s.readChain(s.text(mlflowInputs), outputs)
	default:
		s.readChain(s.text(mlflowInputs), outputs)
		s.readCrewTask(outputs)
		if s.isModelNode() {
			s.readNodeFinish(outputs)
		}
	}
	fill(&s.Conversation, literal.Text(s.text(mlflowSession, sessionID)))
	if s.Kind == record.KindAgent {
		fill(&s.Conversation, stringIn(literal.Field(s.text(inferenceMetadata), "thread_id")))
	}
}

func mlflowKind(s *span) record.Kind {
	switch literal.Text(s.text(mlflowType)) {
	case "LLM", "CHAT_MODEL":
		return record.KindLLM
	case "TOOL":
		// Older releases call a guardrail of OpenAI Agents a tool.
		if _, isGuardrail := literal.OnlyMember(s.text(mlflowOutputs), "triggered"); isGuardrail && literal.IsEmpty(s.text(mlflowInputs)) {
			return record.KindStep
		}
		return record.KindTool
	case "AGENT", "WORKFLOW":
		return record.KindAgent
	}
	if isMLflowRun(s) {
		return record.KindAgent
	}
	return chainKind(s.name)
}
