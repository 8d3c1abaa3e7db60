package dialect

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Claude Code. A tool span is never marked: its outcome is on a child.
var (
	claudeToolName  = newKey("tool_name")
	claudeCallID    = newKey("tool_use_id")
	claudeToolInput = newKey("tool_input")
	claudeFile      = newKey("file_path")
	claudeSuccess   = newKey("success")
	claudeError     = newKey("error")
	claudeClass     = newKey("error_class")
	claudeDecision  = newKey("decision")
	claudeStatus    = newKey("status_code")

	claudeWithin  = newKey("llm_request.context")
	claudeAgent   = newKey("agent_id")
	claudeAttempt = newKey("attempt")
	claudeContext = newKey("new_context")
	claudeReply   = newKey("response.model_output")
	claudeCost    = newKey("cost_usd")

	claudeModel      = newKey("model")
	claudeStop       = newKey("stop_reason")
	claudeInput      = newKey("input_tokens")
	claudeOutput     = newKey("output_tokens")
	claudeCacheRead  = newKey("cache_read_tokens")
	claudeCacheWrite = newKey("cache_creation_tokens")

	// claudeTargets are the arguments that get an attribute of their own.
	claudeTargets = []struct {
		attribute key
		argument  string
	}{
		{newKey("full_command"), "command"},
		{claudeFile, "file_path"},
		{newKey("skill_name"), "name"},
	}
)

const claudeSwitch = "OTEL_LOG_TOOL_CONTENT=1"

func init() {
	register(dialect{
		name:         "claude-code",
		precedence:   precedenceFramework,
		namePrefixes: []string{"claude_code."},
		read:         readClaudeCode,
	})
}

func readClaudeCode(s *span) {
	switch strings.TrimPrefix(s.name, "claude_code.") {
	case "interaction":
		s.claim(record.KindAgent)
	case "llm_request":
		readClaudeModelCall(s)
	case "tool":
		s.claim(record.KindTool)
		readClaudeTool(s)
	case "tool.execution":
		s.claim(record.KindToolPart)
		readClaudeOutcome(s)
	case "tool.blocked_on_user":
		if s.text(claudeDecision) != "reject" {
			s.claim(record.KindStep)
			return
		}
		s.claim(record.KindToolPart)
		s.end(meansDenied)
	default:
		s.claim(record.KindStep)
	}
}

func readClaudeModelCall(s *span) {
	if s.isSideRequest() && !s.has(claudeAgent) {
		s.claim(record.KindStep)
		return
	}
	if s.claim(record.KindLLM); s.has(claudeAgent) {
		s.Turn.Part = record.PartDelegated
	}
	fill(&s.Model, s.text(claudeModel))
	s.readFinish(claudeStop)
	s.setTokens(tokens{
		input: s.count(claudeInput), output: s.count(claudeOutput), excludesCache: true,
		cacheRead: s.count(claudeCacheRead), cacheWrite: s.count(claudeCacheWrite),
	})
	s.setCost(s.number(claudeCost))
	s.Retries = max(0, s.count(claudeAttempt)-1)
	if s.has(claudeReply) {
		s.say(s.text(claudeReply))
	}
	readClaudeContext(s)
	readClaudeOutcome(s)
}

// isSideRequest holds for a model call outside any turn, as for a title or a suggestion. Qwen Code marks them alike.
func (s *span) isSideRequest() bool {
	return s.text(claudeWithin) == "standalone" && s.raw.ParentSpanID().IsEmpty()
}

// readClaudeContext reads the tool results that are new in a prompt. A call that failed its tool's own checks shows nowhere else.
func readClaudeContext(s *span) {
	const opening = "[TOOL RESULT: "
	context, found := strings.CutPrefix(s.text(claudeContext), opening)
	if !found {
		return
	}
	for part := range strings.SplitSeq(context, "\n\n---\n\n"+opening) {
		id, text, _ := strings.Cut(part, "]\n")
		text, _, _ = strings.Cut(text, "\n\n<system-reminder>")
		answer := Answer{Call: Call{ID: id}, Result: recorded(text), InInput: true}
		if complaint, refused := strings.CutPrefix(text, "<tool_use_error>"); refused {
			// This one was never tried, since a call beside it failed.
			if strings.HasPrefix(complaint, "Cancelled") {
				continue
			}
			answer.Tool, answer.Outcome, answer.Cause = claudeToolOf(complaint), vocab.OutcomeError, vocab.CauseInvalidArguments
		}
		s.answer(answer)
	}
}

// claudeComplaints are the openings of complaints that only one tool makes.
var claudeComplaints = []struct{ opening, tool string }{
	{"String to replace not found", "Edit"},
	{"Found ", "Edit"},
	{"No changes to make", "Edit"},
	{"File has not been read yet", "Edit"},
	{"File has been modified since read", "Edit"},
	{"File content (", "Read"},
	{"Path does not exist", "Grep"},
	{"Directory does not exist", "Glob"},
}

func claudeToolOf(complaint string) string {
	if rest, ok := strings.CutPrefix(complaint, "InputValidationError: "); ok {
		if tool, after, _ := strings.Cut(rest, " "); strings.HasPrefix(after, "failed") {
			return tool
		}
	}
	for _, known := range claudeComplaints {
		if strings.HasPrefix(complaint, known.opening) {
			return known.tool
		}
	}
	return ""
}

func readClaudeOutcome(s *span) {
	if s.Ending.Outcome != vocab.OutcomeError && !strings.EqualFold(s.text(claudeSuccess), "false") {
		return
	}
	cause := vocab.CauseNone
	if s.text(claudeStatus) == "429" {
		cause = vocab.CauseRateLimit
	}
	s.fail(cause, s.text(claudeError))
	fill(&s.Ending.Type, s.text(claudeClass))
}

func readClaudeTool(s *span) {
	fill(&s.Call.Tool, s.text(claudeToolName))
	fill(&s.Call.ID, s.text(claudeCallID))
	s.OutputSwitch = claudeSwitch
	for _, name := range [...]string{"output", "content"} {
		// What a Read returns is a file, which may say anything.
		if output := s.eventText("tool.output", name); output != "" && !s.has(claudeFile) {
			s.setResult(recorded(output))
		}
	}
	// The input may follow a line such as [TOOL INPUT: Bash].
	if input := s.text(claudeToolInput); strings.Contains(input, "{") {
		s.setArguments(recorded(input[strings.IndexByte(input, '{'):]))
	}
	for _, target := range claudeTargets {
		if value := s.payload(target.attribute); value.Recorded && !s.hasArguments {
			s.setOnlyArgument(target.argument, value.Text)
		}
	}
}
