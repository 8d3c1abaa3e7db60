package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

const copilotSwitch = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true"

// GitHub Copilot, in VS Code and as a command, follows the GenAI conventions.
// Its github.copilot.cost is a multiplier, not money, and is left alone.
func init() {
	register(dialect{
		name:       "github-copilot",
		precedence: precedenceFramework,
		markers:    []key{operationName},
		read:       readCopilot,
	})
}

func readCopilot(s *span) {
	_, aborted := s.lastEvent("github.copilot.session.abort")
	if !aborted && !strings.HasPrefix(s.scope, "github.copilot") && !strings.HasPrefix(s.scope, "copilot-chat") {
		return
	}
	switch kind := s.claim(genAIKind(s)); {
	case aborted && kind != record.KindStep:
		s.end(meansCancelled)
	case kind == record.KindLLM && copilotSaidNothing(s):
		s.say("")
	case kind != record.KindTool:
	case s.text(errorType) == "denied":
		s.end(meansDenied)
	default:
		readCopilotShell(s)
	}
}

// copilotSaidNothing holds where the command records content and has no reply, as it leaves out an empty one.
func copilotSaidNothing(s *span) bool {
	return strings.HasPrefix(s.scope, "github.copilot") && s.has(inputMessages) && !s.has(outputMessages) && s.raw.DroppedAttributesCount() == 0
}

// readCopilotShell follows a command that outlasts its call to the call that reads how it ended.
func readCopilotShell(s *span) {
	tool, collects := s.text(toolName), false
	for _, verb := range [...]string{"read_", "write_"} {
		if shell, ok := strings.CutPrefix(tool, verb); ok {
			tool, collects = shell, true
		}
	}
	if tool != "bash" && tool != "powershell" || s.has(exitCode) && !collects {
		return
	}
	if !collects {
		s.ResultSwitch = copilotSwitch
	}
	result := s.text(toolResult)
	remark := result[strings.LastIndexByte(result, '\n')+1:]
	_, rest, found := strings.Cut(remark, "shellId: ")
	if !found || !strings.HasPrefix(remark, "<") {
		return
	}
	s.Job, rest, _ = strings.Cut(strings.TrimSuffix(rest, ">"), " ")
	code, ended := strings.CutPrefix(rest, "completed with exit code ")
	if s.Running = !ended; ended {
		s.readExitCodeIn(code)
	}
}
