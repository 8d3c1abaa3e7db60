package examples_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func buildGoAgent(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "go-agent")
	out, err := exec.CommandContext(t.Context(), "go", "-C", harness.Path(t, "examples/go-agent"), "build", "-o", binary, ".").CombinedOutput()
	require.NoError(t, err, "%s", out)
	return binary
}

func TestGoAgentIsGatedOnItsVerdict(t *testing.T) {
	agent := buildGoAgent(t)
	approved := report.Interactions{Requested: 1, Modified: 1, ModifiedFields: 1}
	for script, want := range map[string]struct {
		verdict      vocab.Verdict
		reason       vocab.Reason
		toolCalls    int64
		steps        float64
		interactions report.Interactions
		exitCode     int
	}{
		"recovers": {vocab.VerdictRecovered, vocab.ReasonRedone, 3, 3, approved, 0},
		"gives-up": {vocab.VerdictFailed, vocab.ReasonUnresolvedAction, 2, 2, approved, 1},
		"unsure":   {vocab.VerdictUnknown, vocab.ReasonUnknownEffect, 3, 2, approved, 1},
		"replays":  {vocab.VerdictClean, vocab.ReasonClean, 2, 3, approved, 0},
		"waits":    {vocab.VerdictWaiting, vocab.ReasonUser, 2, 1, report.Interactions{Requested: 1, Open: 1}, 1},
	} {
		t.Run(script, func(t *testing.T) {
			b := startBackend(t)
			output, exitCode := execute(t, nil, agent, "-script", script, "-otlp", b.otlpURL, "-gate", b.storeURL, "-wait", "90s")
			require.Equal(t, want.exitCode, exitCode, output)

			got := b.onlyVerdict()
			assert.Equal(t, want.verdict, got.Verdict)
			assert.Equal(t, want.reason, got.Reason)
			assert.Equal(t, want.toolCalls, got.Tool.Calls)
			assert.Equal(t, want.interactions, got.Interactions)
			require.NotNil(t, got.Run.Progress)
			assert.InDelta(t, want.steps/3, *got.Run.Progress, 0.001)
			assert.Contains(t, output, "Run "+got.Run.ID+"\n")
			assert.Contains(t, output, "The verdict is "+want.verdict.String()+": "+got.Summary)
		})
	}
}

func TestGoAgentWithoutTheGateFailsSilently(t *testing.T) {
	b := startBackend(t)
	output, exitCode := execute(t, nil, buildGoAgent(t), "-script", "gives-up", "-otlp", b.otlpURL)
	assert.Zero(t, exitCode, output)
	assert.True(t, b.onlyVerdict().Silent)
	b.collector.AwaitLog("FAILED", 1)
}

func TestGoAgentNeverPassesWithoutAVerdict(t *testing.T) {
	agent := buildGoAgent(t)
	slow, other := startBackend(t, "processors::run_failure::grace: 10m"), startBackend(t)
	for name, test := range map[string]struct{ otlpURL, storeURL, message string }{
		"too slow":         {slow.otlpURL, slow.storeURL, "after 1s"},
		"another store":    {slow.otlpURL, other.storeURL, "has not seen the run"},
		"store is down":    {slow.otlpURL, "http://" + harness.FreeAddr(t), "asking the store"},
		"receiver is down": {"http://" + harness.FreeAddr(t), slow.storeURL, "sending the spans"},
	} {
		t.Run(name, func(t *testing.T) {
			output, exitCode := execute(t, nil, agent, "-otlp", test.otlpURL, "-gate", test.storeURL, "-wait", "1s")
			assert.Equal(t, 2, exitCode, output)
			assert.Contains(t, output, test.message)
		})
	}
}

func TestGoAgentIsStoppedOnceByItsCheckpoint(t *testing.T) {
	agent := buildGoAgent(t)
	for script, verdict := range map[string]vocab.Verdict{"gives-up": vocab.VerdictRecovered, "stuck": vocab.VerdictFailed} {
		t.Run(script, func(t *testing.T) {
			b := startBackend(t)
			output, exitCode := execute(t, nil, agent, "-script", script, "-otlp", b.otlpURL, "-checkpoint", b.storeURL)
			require.Zero(t, exitCode, output)
			assert.Regexp(t, "^The model is told: .*refund_order.*\nRun ", output)
			b.requireCheckedOnce(t, verdict)
		})
	}
}

func TestGoAgentAnswersWhenTheCollectorIsAway(t *testing.T) {
	away := "http://" + harness.FreeAddr(t)
	output, exitCode := execute(t, nil, buildGoAgent(t), "-script", "gives-up", "-otlp", away, "-checkpoint", away)
	assert.Zero(t, exitCode)
	assert.Regexp(t, "(?s)unchecked.*The agent says", output)
}
