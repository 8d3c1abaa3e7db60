package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

// The OpenTelemetry GenAI conventions, with the names that they have had.
var (
	operationName  = newKey("gen_ai.operation.name")
	providerName   = newKey("gen_ai.provider.name")
	systemName     = newKey("gen_ai.system")
	agentName      = newKey("gen_ai.agent.name")
	workflowName   = newKey("gen_ai.workflow.name")
	conversationID = newKey(ConversationKey)

	toolName      = newKey("gen_ai.tool.name")
	toolCallID    = newKey("gen_ai.tool.call.id")
	toolArguments = newKey("gen_ai.tool.call.arguments")
	toolResult    = newKey("gen_ai.tool.call.result")

	requestModel   = newKey("gen_ai.request.model")
	responseModel  = newKey("gen_ai.response.model")
	responseID     = newKey("gen_ai.response.id")
	responseStatus = newKey("gen_ai.response.status")
	finishReasons  = newKey("gen_ai.response.finish_reasons")
	finishReason   = newKey("gen_ai.response.finish_reason")
	inputMessages  = newKey("gen_ai.input.messages")
	outputMessages = newKey("gen_ai.output.messages")

	inputTokens     = []key{newKey("gen_ai.usage.input_tokens"), newKey("gen_ai.usage.prompt_tokens")}
	outputTokens    = []key{newKey("gen_ai.usage.output_tokens"), newKey("gen_ai.usage.completion_tokens")}
	totalTokens     = []key{newKey("gen_ai.usage.total_tokens"), newKey("llm.usage.total_tokens")}
	cacheReadTokens = []key{
		newKey("gen_ai.usage.cache_read.input_tokens"), newKey("gen_ai.usage.cache_read_input_tokens"),
	}
	cacheWriteTokens = []key{
		newKey("gen_ai.usage.cache_write.input_tokens"), newKey("gen_ai.usage.cache_creation.input_tokens"),
		newKey("gen_ai.usage.cache_write_input_tokens"), newKey("gen_ai.usage.cache_creation_input_tokens"),
	}
	// The conventions have no cost. These are the names in common use.
	callCost = []key{newKey("operation.cost"), newKey("gen_ai.usage.cost")}
)

// detailsEvent holds the messages when they are not attributes of the span.
const detailsEvent = "gen_ai.client.inference.operation.details"

func init() {
	register(dialect{
		name:       "genai",
		precedence: precedenceStandard,
		markers:    []key{operationName, toolName, requestModel, agentName, finishReasons, inputTokens[0]},
		read:       readGenAI,
	})
}

func readGenAI(s *span) {
	if s.Kind == record.KindPlain {
		s.claim(genAIKind(s))
	}
	switch s.Kind {
	case record.KindPlain:
		return
	case record.KindTool:
		fill(&s.Call.Tool, s.text(toolName))
		if name, ok := strings.CutPrefix(s.name, "execute_tool "); ok && s.Dialect == s.speaker.name {
			fill(&s.Call.Tool, name)
		}
		fill(&s.Call.ID, s.payload(toolCallID).Text)
		s.setArguments(s.payload(toolArguments))
		s.setResult(s.payload(toolResult))
	case record.KindLLM:
		readGenAIModelCall(s)
	case record.KindAgent:
		s.readFinish(finishReasons)
		s.readApprovalRequests(s.piece(outputMessages))
		s.readUsage()
	default:
	}
	fill(&s.Agent, s.text(agentName, workflowName))
}

// genAIKind returns the kind that the conventions give a span.
func genAIKind(s *span) record.Kind {
	switch s.text(operationName) {
	case "chat", "text_completion", "generate_content", "chat.completions", "chat.streaming_completions":
		return record.KindLLM
	case "execute_tool":
		return record.KindTool
	case "invoke_agent", "invoke_workflow":
		return record.KindAgent
	case "":
	default:
		return record.KindStep
	}
	// Older instrumentations and gateways name no operation.
	switch {
	case s.has(toolName):
		return record.KindTool
	case s.has(requestModel) && (s.has(systemName, providerName, finishReasons) || s.has(outputTokens...)):
		if strings.Contains(s.name, "mbed") || strings.Contains(s.text(requestModel), "embed") {
			return record.KindStep
		}
		return record.KindLLM
	}
	return record.KindPlain
}

func readGenAIModelCall(s *span) {
	fill(&s.Model, s.text(requestModel, responseModel))
	fill(&s.ResponseID, s.text(responseID))
	s.readUsage()
	s.readFinish(finishReasons, finishReason)
	s.readFinish(responseStatus)
	s.readReplyIn(s.piece(outputMessages))
	s.readHistoryIn(s.piece(inputMessages), true)
	if s.raw.Events().Len() == 0 {
		return
	}
	s.finish(s.eventText("gen_ai.choice", "finish_reason"))
	s.readReplyIn(s.eventPiece("gen_ai.choice", "message"))
	s.readReplyIn(s.eventPiece(detailsEvent, "gen_ai.output.messages"))
	s.readHistoryIn(s.eventPiece(detailsEvent, "gen_ai.input.messages"), true)
}

func (s *span) readUsage() {
	s.setTokens(tokens{
		input: s.count(inputTokens...), output: s.count(outputTokens...), total: s.count(totalTokens...),
		cacheRead: s.count(cacheReadTokens...), cacheWrite: s.count(cacheWriteTokens...),
	})
	s.setCost(s.number(callCost...))
}

// ConversationKey is the GenAI conventions' attribute for a conversation's id.
const ConversationKey = "gen_ai.conversation.id"
