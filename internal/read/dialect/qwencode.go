package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Qwen Code follows the GenAI conventions. A call that is refused or invalid has only a log record, outside any trace.
var (
	qwenPrompt     = newKey("qwen-code.prompt_id")
	qwenTurnStatus = newKey("qwen-code.turn_status")
	qwenFailure    = newKey("tool.failure_kind")
	qwenCallID     = newKey("call_id")
	qwenStatus     = newKey("status")
)

const (
	qwenScope  = "qwen-code"
	qwenSwitch = "telemetry.includeSensitiveSpanAttributes in Qwen Code's settings"
)

func init() {
	register(dialect{name: "qwen-code", precedence: precedenceFramework, namePrefixes: []string{"qwen-code."}, read: readQwenCode})
	registerEvents("qwen-code", map[string]func(*span, pcommon.Value){
		"qwen-code.tool_call":    readQwenToolLog,
		"qwen-code.api_response": readQwenReplyLog,
	})
}

func readQwenCode(s *span) {
	switch name := strings.TrimPrefix(s.name, "qwen-code."); name {
	case "interaction":
		if s.claim(record.KindAgent); s.text(qwenTurnStatus) == "cancelled" {
			s.end(meansCancelled)
		}
	case "subagent":
		s.claim(record.KindAgent)
		for _, link := range s.raw.Links().All() {
			if textIn(link.Attributes(), "qwen-code.link.kind") == "invoker" && link.TraceID() != s.raw.TraceID() {
				s.Caller = vocab.TraceID(link.TraceID())
			}
		}
	case "llm_request":
		if s.isSideRequest() {
			s.claim(record.KindStep)
			return
		}
		s.claim(record.KindLLM)
		s.Turn.ID, s.InSession = s.text(qwenPrompt), true
	case "tool":
		s.claim(record.KindTool)
		readQwenTool(s)
	case "hook", "tool.execution", "tool.blocked_on_user":
		s.claim(record.KindStep)
	}
}

func readQwenTool(s *span) {
	switch kind := s.text(qwenFailure); {
	case kind == "cancelled":
		s.end(meansCancelled)
	case kind == "timeout":
		s.fail(vocab.CauseTimeout, "")
	case strings.HasSuffix(kind, "_denied"), strings.HasSuffix(kind, "_blocked"):
		s.end(meansDenied)
	}
	// Only the log can tell whether a command's exit code is masked.
	if s.AwaitsLog = !s.has(toolArguments); s.AwaitsLog && s.text(toolName) == geminiShell {
		s.ResultSwitch = qwenSwitch + ", or put run_failure in the logs pipeline"
	}
	result := inside(s.payload(toolResult), "output")
	// Where exit code 1 is an answer, as grep's is, the call is not marked.
	if at := strings.LastIndex(result.Text, "\nExit Code: 1\nSignal: "); at >= 0 && s.Ending.Outcome == vocab.OutcomeOK {
		result.Text = result.Text[:at]
	}
	s.setResult(result)
}

func readQwenToolLog(s *span, _ pcommon.Value) {
	if !readForkedToolLog(s) {
		return
	}
	s.Call.ID, s.Turn.ID, s.OutputSwitch = s.text(qwenCallID), s.text(promptID), qwenSwitch
	if s.text(qwenStatus) == "cancelled" && s.Ending.Outcome != vocab.OutcomeDenied {
		s.end(meansCancelled)
	}
}

func readQwenReplyLog(s *span, _ pcommon.Value) {
	if text := s.text(geminiReply); text != "" {
		s.note(record.KindLLM)
		s.Turn.ID = s.text(promptID)
		s.say(text)
	}
}
