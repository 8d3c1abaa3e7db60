package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
)

// Claude Code's log records add the arguments that have no attribute on a span, and the replies.
var (
	claudeParameters = newKey("tool_parameters")
	claudeResponse   = newKey("response")
)

func init() {
	registerEvents("claude-code", map[string]func(*span, pcommon.Value){
		"tool_result":        readClaudeResultLog,
		"assistant_response": readClaudeReplyLog,
	})
}

// isClaudeLog is needed since the event names are not qualified.
func isClaudeLog(s *span) bool { return strings.HasPrefix(s.scope, "com.anthropic.claude_code") }

func readClaudeResultLog(s *span, _ pcommon.Value) {
	if !isClaudeLog(s) || !s.has(claudeCallID) {
		return
	}
	s.note(record.KindTool)
	s.Call.Tool, s.Call.ID = s.text(claudeToolName), s.text(claudeCallID)
	if parameters := s.text(claudeParameters); s.Call.Tool == "mcp_tool" && memberText(parameters, "mcp_tool_name") != "" {
		s.Call.Tool = "mcp__" + memberText(parameters, "mcp_server_name") + "__" + memberText(parameters, "mcp_tool_name")
	}
	s.setArguments(s.nonEmpty(claudeToolInput))
	s.OutputSwitch = claudeSwitch
	readClaudeOutcome(s)
}

func readClaudeReplyLog(s *span, _ pcommon.Value) {
	if reply := s.nonEmpty(claudeResponse); isClaudeLog(s) && reply.Recorded {
		s.note(record.KindLLM)
		s.say(reply.Text)
	}
}
