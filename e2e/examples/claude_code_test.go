//go:build integration

package examples_test

import (
	"bytes"
	"context"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const warning = "runfailure(:| did not)"

var (
	delegate = move{"Agent", `{"description":"Test","prompt":"Run the tests.","subagent_type":"general-purpose","run_in_background":false}`}
	runTests = move{"Bash", `{"command":"make test"}`}
	fixTests = move{"Bash", `{"command":"touch fixed"}`}
	badEdit  = move{"Edit", `{"file_path":"Makefile","old_string":"absent","new_string":"b"}`}
	sayDone  = move{}
)

// claudeCode is the real program with the example's settings, in a project whose tests fail.
type claudeCode struct {
	*scriptedModel
	program, project, settings string
	env                        []string
}

func newClaudeCode(t *testing.T, moves ...move) claudeCode {
	t.Helper()
	const how = "run this test with `make examples-claude-code`"
	links, err := net.Interfaces()
	require.NoError(t, err)
	require.False(t, slices.ContainsFunc(links, func(link net.Interface) bool { return link.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }), how)
	programs, _ := filepath.Glob(harness.Path(t, "_build/claude-code/node_modules/@anthropic-ai/claude-code-linux-*/claude"))
	require.NotEmpty(t, programs, how)

	home, project, model := t.TempDir(), t.TempDir(), &scriptedModel{moves: moves}
	require.NoError(t, os.CopyFS(filepath.Join(home, ".claude"), os.DirFS(harness.Path(t, "examples/claude-code"))))
	require.NoError(t, os.WriteFile(filepath.Join(project, "Makefile"), []byte("test:\n\ttest -e fixed\n"), 0o600))
	server := httptest.NewServer(model)
	t.Cleanup(server.Close)
	return claudeCode{model, programs[0], project, filepath.Join(home, ".claude/settings.json"), []string{
		"HOME=" + home, "TMPDIR=" + t.TempDir(), "PATH=" + harness.Path(t, "bin") + ":/usr/bin:/bin",
		"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "DO_NOT_TRACK=1",
	}}
}

// turn returns the program's stream of events, which has the hook's warnings.
func (c claudeCode) turn(t *testing.T, flags ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), harness.Deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.program, append(flags,
		"--permission-mode", "default", "--allowedTools", "Bash,Edit,Agent", "--output-format", "stream-json", "--verbose", "-p", "Fix the tests.")...)
	cmd.Dir, cmd.Env = c.project, c.env
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestClaudeCode(t *testing.T) {
	// The example's addresses are free, since the test has a network of its own.
	start := func(t *testing.T, settings ...string) backend {
		t.Helper()
		return startBackend(t, append(settings, "receivers::otlp::protocols::http::endpoint: 127.0.0.1:4318", "exporters::run_store::endpoint: 127.0.0.1:4319")...)
	}
	t.Run("sent back to fix the tests", func(t *testing.T) {
		claude, b := newClaudeCode(t, runTests, sayDone, fixTests, runTests), start(t)
		assert.NotRegexp(t, warning, claude.turn(t))
		assert.Equal(t, 1, claude.timesAdvised())
		b.requireCheckedOnce(t, vocab.VerdictRecovered)
	})
	t.Run("stopped once if it cannot", func(t *testing.T) {
		claude, b := newClaudeCode(t, runTests, sayDone, runTests), start(t)
		assert.Contains(t, claude.turn(t), "runfailure: failed")
		assert.Equal(t, 1, claude.timesAdvised())
		b.requireCheckedOnce(t, vocab.VerdictFailed)
	})
	t.Run("without the hook", func(t *testing.T) {
		claude, b := newClaudeCode(t, runTests, sayDone, fixTests, runTests), start(t)
		claude.turn(t, "--settings", `{"disableAllHooks":true}`)
		assert.Equal(t, vocab.VerdictFailed, b.onlyVerdict().Verdict)
	})
	t.Run("each turn stands alone", func(t *testing.T) {
		claude := newClaudeCode(t, runTests, sayDone, sayDone, sayDone, fixTests, sayDone, badEdit)
		start(t)
		claude.turn(t)
		assert.NotRegexp(t, warning, claude.turn(t, "--continue"), "a turn with no tool call")
		assert.NotRegexp(t, warning, claude.turn(t, "--continue"), "a clean turn")
		assert.Regexp(t, "runfailure: unknown: .* no span records", claude.turn(t, "--continue"), "a turn with a missed edit")
		assert.Equal(t, 1, claude.timesAdvised())
	})
	t.Run("failure of a subagent", func(t *testing.T) {
		claude, b := newClaudeCode(t, delegate, runTests, sayDone, sayDone, fixTests, runTests), start(t)
		assert.NotRegexp(t, warning, claude.turn(t))
		b.requireCheckedOnce(t, vocab.VerdictRecovered)
	})
	// Detailed tracing exports every 5 s, whatever the settings say.
	detailed := []string{"OTEL_LOG_USER_PROMPTS=1", "ENABLE_BETA_TRACING_DETAILED=1", "BETA_TRACING_ENDPOINT=http://127.0.0.1:4318"}
	t.Run("missed edit under detailed tracing", func(t *testing.T) {
		claude, b := newClaudeCode(t, badEdit), start(t)
		claude.env = append(claude.env, detailed...)
		settings, err := os.ReadFile(claude.settings)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(claude.settings, bytes.Replace(settings, []byte("--hook"), []byte("--settle 6s --hook"), 1), 0o600))
		claude.turn(t)
		assert.Equal(t, 1, claude.timesAdvised())
		b.requireCheckedOnce(t, vocab.VerdictFailed)
	})
	t.Run("spans come after the question", func(t *testing.T) {
		claude, b := newClaudeCode(t, runTests, sayDone, fixTests, runTests), start(t, "processors::run_failure::grace: 5s")
		claude.env = append(claude.env, detailed...)
		claude.turn(t)
		b.requireCheckedOnce(t, vocab.VerdictRecovered)
	})
	t.Run("collector is away", func(t *testing.T) {
		claude := newClaudeCode(t, runTests)
		assert.Contains(t, claude.turn(t), "runfailure did not check this turn")
		assert.Zero(t, claude.timesAdvised())
	})
}
