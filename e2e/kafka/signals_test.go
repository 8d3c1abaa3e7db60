package kafka

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Only a log record shows that Codex's tests failed.
func TestLogsReachTheJudgeOfTheirTrace(t *testing.T) {
	const runs, capture = 30, "testdata/coding/codex/tests_fail"
	c := startCluster(t, 3, overrides{})
	for range runs {
		result := harness.CLI(t, nil, "replay", "--endpoint", c.front.HTTP, capture+".otlp.jsonl", capture+".logs.jsonl")
		require.Zero(t, result.ExitCode, result.Stderr)
	}
	harness.Eventually(t, func(t *assert.CollectT) {
		latest := c.sink.Latest()
		require.Len(t, latest, runs)
		for key, got := range latest {
			require.Equal(t, vocab.VerdictFailed, got.Verdict, "run %v: %s", key, got.Reason)
		}
	})
	for _, got := range c.sink.Verdicts() {
		assert.Contains(t, []vocab.Verdict{vocab.VerdictFailed, vocab.VerdictUnknown}, got.Verdict)
	}
	for _, judge := range c.judges {
		assert.Positive(t, judge.SelfMetric(t, "otelcol_processor_run_failure_closures"), "a judge had no run")
	}
}

func TestAnAgentsLogsAndMetricsArePassedOn(t *testing.T) {
	c := startCluster(t, 2, overrides{})
	c.front.PostLogs(workload.Logs(50, "text"))
	c.front.PostMetrics(workload.Metrics())
	harness.Eventually(t, func(t *assert.CollectT) {
		assert.Len(t, c.sink.Logs(), 50)
		assert.EqualValues(t, 1, c.sink.Totals().Sum(workload.AgentMetric))
	})
}
