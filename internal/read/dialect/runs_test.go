package dialect_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var runStart = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func verdictOn(t *testing.T, root agenttest.Step) string {
	t.Helper()
	capture := agenttest.Capture{Traces: []ptrace.Traces{agenttest.Batch(root.Spans(1, runStart)...)}}
	return strings.Join(strings.Fields(describeCapture(t, capture)), " ")
}

func TestClaudeCodeRun(t *testing.T) {
	var (
		span     = agenttest.Plain
		asks     = span("claude_code.llm_request").With("stop_reason", "tool_use")
		ends     = span("claude_code.llm_request").With("stop_reason", "end_turn")
		accepted = span("claude_code.tool.blocked_on_user").With("decision", "accept")
		rejected = span("claude_code.tool.blocked_on_user").With("decision", "reject")
		ran      = span("claude_code.tool.execution").WithBool("success", true)
		failed   = span("claude_code.tool.execution").WithBool("success", false).With("error_class", "ShellError")
	)
	bash := func(command string, parts ...agenttest.Step) agenttest.Step {
		return span("claude_code.tool", parts...).With("tool_name", "Bash").With("full_command", command)
	}
	assert.Equal(t, "failed/unresolved_action silent claude-code: agents=1 llm.ok=3 error=1 denied=1 Bash status unresolved",
		verdictOn(t, span("claude_code.interaction", asks, bash("go test ./...", accepted, failed), asks, bash("go test ./...", rejected), ends)))
	assert.Equal(t, "recovered/redone claude-code: agents=1 llm.ok=3 ok=1 error=1 Bash status redone",
		verdictOn(t, span("claude_code.interaction", asks, bash("go test ./...", accepted, failed), asks, bash("go test ./...", ran), ends)))
}

func TestModelCallTracedTwice(t *testing.T) {
	ask := func(path string, margin time.Duration) agenttest.Step {
		return agenttest.Ask("write_file", `{"path":"`+path+`"}`).Edit(func(span ptrace.Span) {
			span.SetStartTimestamp(pcommon.NewTimestampFromTime(runStart.Add(margin)))
			span.SetEndTimestamp(pcommon.NewTimestampFromTime(runStart.Add(100*time.Microsecond - margin)))
		})
	}
	run := func(innerPath string) string {
		return verdictOn(t, agenttest.Agent(
			agenttest.Plain("node", ask("a.md", 0)), ask(innerPath, time.Microsecond), agenttest.Write("a.md"), agenttest.LLM()))
	}
	assert.Regexp(t, `^clean/clean .* llm.ok=2 ok=1`, run("a.md"))
	assert.Regexp(t, `^unknown/tool_not_recorded .* llm.ok=3 ok=1 unrecorded=1`, run("b.md"), "another reply is another call")
}
