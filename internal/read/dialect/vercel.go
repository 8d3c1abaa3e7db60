package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
)

// The Vercel AI SDK: its own attributes up to version 6, and from version 7 the
// GenAI conventions.
var (
	vercelOperation    = newKey("ai.operationId")
	vercelFunction     = newKey("ai.telemetry.functionId")
	vercelConversation = []key{
		newKey("ai.telemetry.metadata.sessionId"), newKey("ai.telemetry.metadata.conversationId"),
		newKey("ai.telemetry.metadata.threadId"),
	}

	vercelToolName  = newKey("ai.toolCall.name")
	vercelCallID    = newKey("ai.toolCall.id")
	vercelArguments = []key{newKey("ai.toolCall.args"), newKey("ai.toolCall.input")}
	vercelResult    = []key{newKey("ai.toolCall.result"), newKey("ai.toolCall.output")}

	vercelModel      = newKey("ai.model.id")
	vercelProvider   = newKey("ai.model.provider")
	vercelFinish     = newKey("ai.response.finishReason")
	vercelText       = newKey("ai.response.text")
	vercelRequests   = newKey("ai.response.toolCalls")
	vercelMessages   = newKey("ai.prompt.messages")
	vercelInput      = []key{newKey("ai.usage.inputTokens"), newKey("ai.usage.promptTokens")}
	vercelOutput     = []key{newKey("ai.usage.outputTokens"), newKey("ai.usage.completionTokens")}
	vercelUncached   = newKey("ai.usage.inputTokenDetails.noCacheTokens")
	vercelCacheRead  = []key{newKey("ai.usage.inputTokenDetails.cacheReadTokens"), newKey("ai.usage.cachedInputTokens")}
	vercelCacheWrite = newKey("ai.usage.inputTokenDetails.cacheWriteTokens")
)

func init() {
	register(dialect{
		name:       "vercel-ai",
		precedence: precedenceFramework,
		markers:    []key{vercelOperation, vercelToolName},
		scopes:     []string{"gen_ai"},
		read:       readVercel,
	})
}

func readVercel(s *span) {
	if !s.has(vercelOperation, vercelToolName) {
		readVercel7(s)
		return
	}
	switch s.claim(vercelKind(s)) {
	case record.KindTool:
		fill(&s.Call.Tool, s.text(vercelToolName))
		fill(&s.Call.ID, s.text(vercelCallID))
		s.setArguments(s.payload(vercelArguments...))
		s.setResult(s.payload(vercelResult...))
	case record.KindLLM:
		readVercelModelCall(s)
	case record.KindAgent:
		s.readFinish(vercelFinish)
	default:
	}
	fill(&s.Agent, s.text(vercelFunction))
	fill(&s.Conversation, s.text(vercelConversation...))
}

func vercelKind(s *span) record.Kind {
	switch operation := s.text(vercelOperation); {
	case operation == "ai.toolCall" || s.has(vercelToolName):
		return record.KindTool
	case strings.HasSuffix(operation, ".doGenerate") || strings.HasSuffix(operation, ".doStream"):
		return record.KindLLM
	case strings.HasSuffix(operation, "Text") || strings.HasSuffix(operation, "Object"):
		return record.KindAgent
	}
	return record.KindStep
}

func readVercelModelCall(s *span) {
	fill(&s.Model, s.text(vercelModel))
	provider := s.text(vercelProvider)
	s.setTokens(tokens{
		input: s.count(vercelInput...), output: s.count(vercelOutput...),
		cacheRead: s.count(vercelCacheRead...), cacheWrite: s.count(vercelCacheWrite),
		// Before version 6, these two providers' counts were passed through.
		excludesCache: !s.has(vercelUncached) && (strings.Contains(provider, "anthropic") || strings.Contains(provider, "bedrock")),
	})
	s.readFinish(vercelFinish)
	s.walkReply(s.piece(vercelRequests), true, 0)
	if s.has(vercelText) {
		s.say(s.text(vercelText))
	}
	s.readHistory(s.text(vercelMessages), true)
	// generateObject may get its object through a tool that is never run.
	s.droppedRequest = s.droppedRequest || strings.Contains(s.text(vercelOperation), "Object.")
}

func readVercel7(s *span) {
	if !s.has(operationName) {
		return
	}
	kind := s.claim(genAIKind(s))
	if kind != record.KindAgent && kind != record.KindLLM {
		return
	}
	// An abort during a stream closes the open spans with no status and no finish reason.
	if !s.has(finishReasons) && !s.has(outputTokens...) && s.has(providerName) && s.raw.Status().Code() == ptrace.StatusCodeUnset &&
		s.has(requestModel) && strings.HasSuffix(s.name, s.text(requestModel)) {
		s.end(meansCancelled)
	}
	if kind != record.KindAgent {
		return
	}
	if s.readFinish(finishReasons); s.Finish != FinishTools {
		return
	}
	// The run stopped on tool calls, so no later prompt holds their answers.
	output := s.piece(outputMessages)
	s.walkResponses(output.last().field("parts"), false, 0)
	if awaitsApproval(output, `"tool_approval_request"`, `"tool_approval_response"`) {
		s.end(meansWaiting)
	}
}
