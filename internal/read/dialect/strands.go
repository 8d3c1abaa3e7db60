package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Strands Agents, which keeps arguments, results and finish reasons in span events.
var (
	strandsToolStatus  = []key{newKey("gen_ai.tool.status"), newKey("tool.status")}
	strandsCancelled   = newKey("strands.cancellation.type")
	strandsDescription = newKey("gen_ai.tool.description")
)

const strandsPythonScope = "strands.telemetry.tracer"

func init() {
	register(dialect{
		name:       "strands",
		precedence: precedenceFramework,
		markers:    []key{strandsToolStatus[0], newKey("agent_loop.cycle_id"), newKey("event_loop.cycle_id")},
		scopes:     []string{"strands-agents", strandsPythonScope},
		read:       readStrands,
	})
}

func readStrands(s *span) {
	kind := genAIKind(s)
	if kind == record.KindPlain {
		kind = record.KindStep
	}
	switch s.claim(kind) {
	case record.KindTool:
		readStrandsTool(s)
	case record.KindLLM:
		if responses, ok := s.latestStrandsResponses(); ok {
			s.readHistory(responses, true)
			s.nameAnswers(s.eventPiece("gen_ai.assistant.message", "content"))
		}
	case record.KindAgent:
		s.finish(s.eventText("gen_ai.choice", "finish_reason"))
		s.readReplyIn(s.eventPiece(detailsEvent, "gen_ai.output.messages"))
	default:
	}
	if s.has(strandsCancelled) {
		s.end(meansCancelled)
	}
}

// latestStrandsResponses returns the tool responses that end the prompt, which
// is one event a message.
func (s *span) latestStrandsResponses() (string, bool) {
	events := s.raw.Events()
	for i := events.Len() - 1; i >= 0; i-- {
		switch event := events.At(i); event.Name() {
		case "gen_ai.tool.message":
			return textIn(event.Attributes(), "content"), true
		case "gen_ai.assistant.message", "gen_ai.user.message":
			return "", false
		}
	}
	return "", false
}

func readStrandsTool(s *span) {
	// The tool is named after the user's class, and only its description gives it away.
	if strings.HasPrefix(s.text(strandsDescription), "IMPORTANT: This StructuredOutputTool") {
		s.Role = record.RoleOutput
	}
	s.setArguments(s.payload(toolArguments))
	s.setResult(contentBlocks(s.payload(toolResult)))
	if arguments := s.eventText("gen_ai.tool.message", "content"); arguments != "" {
		s.setArguments(recorded(arguments))
	}
	if result := s.eventText("gen_ai.choice", "message"); result != "" {
		s.setResult(contentBlocks(recorded(result)))
	}
	if !s.hasArguments {
		s.setArguments(requestArguments(firstPart(s.eventPiece(detailsEvent, "gen_ai.input.messages")).field("arguments")))
	}
	if !s.hasResult {
		if result := firstPart(s.eventPiece(detailsEvent, "gen_ai.output.messages")).field("response"); result.exists() {
			s.setResult(contentBlocks(recorded(result.written())))
		}
	}
	switch status := s.text(strandsToolStatus...); {
	case strings.EqualFold(status, "error"):
		s.fail(vocab.CauseNone, s.Result.Text)
	// Python ends an interrupted call OK, with neither a status nor a result.
	case status == "" && !s.hasResult && s.scope == strandsPythonScope && s.raw.Status().Code() == ptrace.StatusCodeOk:
		s.end(meansWaiting)
	}
}

func firstPart(messages piece) piece { return messages.first().field("parts").first() }
