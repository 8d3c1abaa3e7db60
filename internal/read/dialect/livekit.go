package dialect

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// LiveKit Agents. Later releases moved content under lk.pii.
var (
	livekitAgent     = newKey("lk.agent_label")
	livekitToolName  = newKey("lk.function_tool.name")
	livekitCallID    = newKey("lk.function_tool.id")
	livekitIsError   = newKey("lk.function_tool.is_error")
	livekitArguments = []key{newKey("lk.pii.function_tool.arguments"), newKey("lk.function_tool.arguments")}
	livekitOutput    = []key{newKey("lk.pii.function_tool.output"), newKey("lk.function_tool.output")}
)

const livekitRequestSpan = "llm_request"

func init() {
	register(dialect{
		name:         "livekit",
		precedence:   precedenceFramework,
		markers:      []key{livekitAgent, livekitToolName},
		namePrefixes: []string{livekitRequestSpan},
		read:         readLiveKit,
	})
}

func readLiveKit(s *span) {
	switch {
	case s.has(livekitToolName):
		s.claim(record.KindTool)
		fill(&s.Call.Tool, s.text(livekitToolName))
		fill(&s.Call.ID, s.text(livekitCallID))
		s.setArguments(s.payload(livekitArguments...))
		s.setResult(s.payload(livekitOutput...))
		if s.flag(livekitIsError) {
			s.fail(vocab.CauseNone, s.Result.Text)
		}
	case s.name == "agent_session":
		s.claim(record.KindAgent)
		fill(&s.Agent, s.text(livekitAgent))
	case s.name == livekitRequestSpan:
		readLiveKitChoice(s)
	}
}

// readLiveKitChoice reads a reply whose requests are a list of JSON texts.
func readLiveKitChoice(s *span) {
	choice, ok := s.lastEvent("gen_ai.choice")
	if !ok {
		return
	}
	if content := textIn(choice.Attributes(), "content"); content != "" {
		s.say(content)
	}
	if calls, ok := choice.Attributes().Get("tool_calls"); ok && calls.Type() == pcommon.ValueTypeSlice {
		for _, call := range calls.Slice().All() {
			if literal.IsObject(call.Str()) {
				s.walkReply(inJSON(call.Str()), true, 0)
			}
		}
	}
}
