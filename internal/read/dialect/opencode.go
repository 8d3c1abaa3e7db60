package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// opencode. One trace holds all the turns of a process. Its calls are the Vercel AI SDK's
// spans if those are switched on, and a tool has a span of opencode's own besides.
var (
	opencodeTool        = newKey("tool.name")
	opencodeCallID      = newKey("tool.call_id")
	opencodeInterrupted = newKey("status.interrupted")
)

const opencodeSwitch = "experimental.openTelemetry in opencode.json"

func init() {
	register(dialect{name: "opencode", precedence: precedenceFramework, scopes: []string{"opencode"}, read: readOpencode})
}

func readOpencode(s *span) {
	part := record.PartInside
	switch s.name {
	case "SessionPrompt.run":
		s.claim(record.KindAgent)
		if part = record.PartWhole; s.flag(opencodeInterrupted) {
			s.end(meansCancelled)
		}
	case "SessionPrompt.prompt", "SessionPrompt.loop", "SessionRunState.ensureRunning":
		// These lie between a subagent's turn and its caller, and above any other turn.
		s.claim(record.KindStep)
		part = record.PartNone
	case "SessionPrompt.ensureTitle":
		s.claim(record.KindStep)
		s.Turn.Aside = true
	case "SessionProcessor.process", "SessionTools.resolve", "LLM.run", "ai.streamText",
		"TaskTool.execute", "TaskTool.runTask", "BackgroundJob.start", "BackgroundJob.fork":
		s.claim(record.KindStep)
	case "ai.streamText.doStream":
		s.claim(record.KindLLM)
	case "ai.toolCall":
		s.claim(record.KindTool)
		readOpencodeTool(s)
	case "Tool.execute":
		s.note(record.KindTool)
		s.Call.Tool, s.Call.ID = s.text(opencodeTool), s.text(opencodeCallID)
		if s.Call.Tool == "bash" {
			s.ResultSwitch = opencodeSwitch
		}
	default:
		return
	}
	s.Turn.Part = part
	fill(&s.Agent, "opencode")
}

func readOpencodeTool(s *span) {
	result := s.text(vercelResult...)
	output := literal.Field(result, "output")
	if literal.IsString(output) {
		s.setResult(recorded(literal.Text(output)))
	}
	switch s.text(vercelToolName) {
	case "bash":
		s.ResultSwitch = opencodeSwitch
		exit := literal.Field(result, "metadata", "exit")
		if s.readExitCodeIn(exit); exit == "null" && strings.Contains(endOf(output), "exceeding timeout") {
			s.fail(vocab.CauseTimeout, "")
		}
		s.Running = exit == "null"
	case "invalid":
		// A call that could not be parsed is handed to this tool, which returns the complaint.
		s.Call.Tool = memberText(s.text(vercelArguments...), "tool")
		s.hideArguments()
		s.fail(vocab.CauseInvalidArguments, s.Result.Text)
	}
}
