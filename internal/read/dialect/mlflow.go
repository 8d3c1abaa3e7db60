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
	switch s.claim(mlflowKind(s)) {
	case record.KindTool:
		fill(&s.Call.Tool, s.name)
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
		s.readReply(s.text(mlflowOutputs))
		s.readHistory(s.text(mlflowInputs), true)
	default:
		if s.Kind == record.KindAgent && chainKind(s.name) != record.KindAgent {
			fill(&s.Agent, s.name)
		}
		s.readChain(s.text(mlflowInputs), s.text(mlflowOutputs))
	}
	fill(&s.Conversation, literal.Text(s.text(mlflowSession, sessionID)))
}

func mlflowKind(s *span) record.Kind {
	switch literal.Text(s.text(mlflowType)) {
	case "LLM", "CHAT_MODEL":
		return record.KindLLM
	case "TOOL":
		return record.KindTool
	case "AGENT":
		return record.KindAgent
	}
	return chainKind(s.name)
}
