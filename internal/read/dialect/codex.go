package dialect

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Codex. Its spans are its functions, and what happened is in their events. Arguments,
// output and exit codes are only in a log record, and a command that fails is a success.
var (
	codexTarget       = newKey("target")
	codexConversation = newKey("conversation.id")
	codexModel        = newKey("model")
	codexStreamed     = newKey("from")

	codexTool      = newKey("tool_name")
	codexNamespace = newKey("tool_namespace")
	codexCallID    = newKey("call_id")
	codexAborted   = newKey("aborted")
	codexSuccess   = newKey("success")
	codexArguments = newKey("arguments")
	codexOutput    = newKey("output")
	codexCut       = newKey("output_truncated")
)

const (
	codexToolResult = "codex.tool_result"
	codexSwitch     = "exporter under [otel] in Codex's config.toml, with run_failure in the logs pipeline"
)

func init() {
	register(dialect{name: "codex", precedence: precedenceFramework, markers: []key{codexTarget}, read: readCodex})
	registerEvents("codex", map[string]func(*span, pcommon.Value){codexToolResult: readCodexResult})
}

func readCodex(s *span) {
	target := s.text(codexTarget)
	if !strings.HasPrefix(target, "codex_") {
		return
	}
	switch {
	case s.name == "session_task.run":
		// Its parent, session_task.turn, may end too late to be sent, and stays plain so that it revises nothing.
		s.claim(record.KindAgent)
		fill(&s.Agent, "codex")
	case s.name == "try_run_sampling_request":
		s.claim(record.KindLLM)
		fill(&s.Model, s.text(codexModel))
		// A stream that breaks or is interrupted leaves no mark. One that completes has a span with its usage.
		s.say("")
	case target == "codex_core::tools::parallel" && s.has(codexTool) && s.has(codexCallID):
		readCodexTool(s)
	case s.has(inputTokens...):
		s.note(record.KindLLM)
	default:
		readCodexEvents(s)
	}
	if s.Kind == record.KindPlain && leadsToCodexCall(s) {
		s.claim(record.KindStep)
	}
	if s.Kind != record.KindPlain {
		fill(&s.Conversation, s.text(codexConversation))
	}
}

// leadsToCodexCall holds for the spans between a turn and its calls, which must be kept in whatever order they come.
func leadsToCodexCall(s *span) bool {
	switch s.name {
	case "turn/start", "op.dispatch.turn_input", "codex.turn_input", "run_turn", "run_sampling_request",
		"stream_request", "model_client.stream_responses_api", "responses.stream_request", "receiving_stream", "handle_tool_call_with_source":
		return true
	}
	return s.text(codexStreamed) == "output_item_done"
}

func readCodexTool(s *span) {
	s.claim(record.KindTool)
	// The span runs the namespace and the name together.
	const ready = "codex.tool_result_ready"
	s.Call.Tool = cmp.Or(codexName(s.eventText(ready, "tool_namespace"), s.eventText(ready, "tool_name")), s.text(codexTool))
	s.Call.ID, s.AwaitsLog = s.text(codexCallID), true
	if isCodexShell(s.Call.Tool) {
		s.ResultSwitch = codexSwitch
	}
	if s.flag(codexAborted) {
		s.end(meansCancelled)
	}
}

func isCodexShell(tool string) bool {
	switch tool {
	case "exec_command", "write_stdin", "shell", "shell_command", "local_shell":
		return true
	}
	return false
}

func codexName(namespace, tool string) string {
	if tool != "" && strings.HasPrefix(namespace, "mcp__") {
		return strings.TrimSuffix(namespace, "__") + "__" + tool
	}
	return tool
}

func readCodexEvents(s *span) {
	for _, event := range s.raw.Events().All() {
		attrs := event.Attributes()
		switch textIn(attrs, eventName) {
		case "codex.tool_call_received":
			s.note(record.KindLLM)
			s.request(codexCall(attrs))
		case "codex.api_request", "codex.websocket_request":
			s.note(record.KindLLM)
			readCodexAttempt(s, attrs)
		case codexToolResult:
			s.claim(record.KindToolPart)
			if s.Call = codexCall(attrs); textIn(attrs, "success") == "false" {
				s.fail(vocab.CauseNone, "")
			}
		}
	}
}

func codexCall(event pcommon.Map) Call {
	return Call{Tool: codexName(textIn(event, "tool_namespace"), textIn(event, "tool_name")), ID: textIn(event, "call_id")}
}

// readCodexAttempt takes an HTTP request as the model call's last, and the one before it as retried.
func readCodexAttempt(s *span, attempt pcommon.Map) {
	if s.Ending.Outcome == vocab.OutcomeError && !s.Ending.ShowsError {
		s.Retries++
	}
	s.Ending = Ending{Outcome: vocab.OutcomeOK}
	if message := textIn(attempt, "error.message"); message != "" {
		s.fail(vocab.CauseNone, message)
	}
}

func readCodexResult(s *span, _ pcommon.Value) {
	if !s.has(codexTool) {
		return
	}
	s.note(record.KindTool)
	s.Call.Tool, s.Call.ID = codexName(s.text(codexNamespace), s.text(codexTool)), s.text(codexCallID)
	fill(&s.Conversation, s.text(codexConversation))
	if arguments := s.payload(codexArguments); bare(arguments).Bare {
		s.setOnlyArgument("input", arguments.Text)
	} else {
		s.setArguments(arguments)
	}
	if s.Call.Tool == "write_stdin" {
		s.Job = memberText(s.Call.Arguments.Text, "session_id")
	}
	output := s.payload(codexOutput)
	output.Text, output.Cut = readCodexHeader(s, output.Text), s.flag(codexCut)
	s.setResult(output)
	if isCodexShell(s.Call.Tool) {
		s.ResultSwitch = codexSwitch
	}
	if s.isFalse(codexSuccess) {
		s.fail(vocab.CauseNone, output.Text)
	}
}

// readCodexHeader reads the lines that Codex puts above a tool's output, and returns that output.
func readCodexHeader(s *span, text string) string {
	const maxHeader = 512
	header, _, found := strings.Cut(text[:min(len(text), maxHeader)], "\nOutput:")
	if !found || !strings.Contains(header, "Wall time: ") {
		return text
	}
	for line := range strings.Lines(header) {
		at := strings.LastIndexByte(line, ' ') + 1
		switch value := strings.TrimSpace(line[at:]); line[:at] {
		case "Process exited with code ", "Exit code: ":
			s.readExitCodeIn(value)
		case "Process running with session ID ":
			s.Job, s.Running = value, true
		}
	}
	return strings.TrimPrefix(text[len(header)+len("\nOutput:"):], "\n")
}
