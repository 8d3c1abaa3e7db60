package configs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func awaitDecisions(t *testing.T, collector *harness.Collector, traces int) {
	t.Helper()
	harness.Eventually(t, func(c *assert.CollectT) {
		assert.EqualValues(c, traces, collector.SelfMetric(c, "otelcol_processor_tail_sampling_global_count_traces_sampled"))
	})
}

func spansByTrace(sink *harness.Sink) map[vocab.TraceID]int {
	counts := map[vocab.TraceID]int{}
	for _, span := range sink.Spans() {
		counts[vocab.TraceID(span.TraceID())]++
	}
	return counts
}

func TestTailSamplingKeepsFailuresAndCountsEverything(t *testing.T) {
	t.Parallel()
	const failed, clean = 10, 200
	var scripts []agenttest.Step
	for n := range failed + clean {
		if n < failed {
			scripts = append(scripts, failedRun)
		} else {
			scripts = append(scripts, cleanRun)
		}
	}
	collector, sink := start(t, "config/tail-sampling.yaml")
	send(t, collector, scripts...)
	sink.AwaitRuns(failed + clean)
	collector.Stop()

	assert.Len(t, sink.Verdicts(), failed+clean, "each verdict leaves once")
	assert.EqualValues(t, clean, sink.Totals().Sum("runfailure.runs", "verdict=clean"))
	assert.EqualValues(t, failed, sink.Totals().Sum("runfailure.runs", "verdict=failed"))
	kept := spansByTrace(sink)
	for n := range uint64(failed) {
		assert.Equal(t, 4, kept[agenttest.TraceID(n+1)], "spans of failed run %d", n+1)
	}
	assert.InDelta(t, clean/10, len(kept)-failed, clean/20, "clean traces kept")
}

func TestTailSamplingOfALongRunKeepsTheEvidence(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/tail-sampling.yaml", "processors::tail_sampling::decision_wait: 1s")
	sender := harness.NewSender(t, collector.GRPC)
	spans := failedRun.Spans(1, agenttest.Past)
	sender.Send(agenttest.Batch(spans[0]))
	awaitDecisions(t, collector, 1)
	sender.Send(agenttest.Batch(spans[1:]...))
	sink.AwaitRuns(1)
	collector.Stop()

	assert.Equal(t, vocab.VerdictFailed, sink.Verdicts()[0].Verdict)
	require.Len(t, sink.Spans(), 1, "the trace was dropped before its failure")
	assert.Equal(t, "execute_tool send_mail", sink.Spans()[0].Name())
}

func TestFailedRunsAreKeptWholeAndTheRestDropped(t *testing.T) {
	t.Parallel()
	// The shipped waits are under test too: the verdict must come before the decision.
	collector, sink := start(t, "config/failed-runs.yaml", "processors::run_failure::grace: 5s")
	runs, sender := workload.Runs(1, 1, 100), harness.NewSender(t, collector.GRPC)
	sender.Send(workload.Interleave(1, runs, 30, 50)...)
	sender.Send(agenttest.Batch(agenttest.Plain("GET /health").Spans(101, agenttest.Past)...))
	awaitDecisions(t, collector, len(runs)+1)
	collector.Stop()

	want := map[vocab.TraceID]int{}
	for _, run := range runs {
		if run.Want == vocab.VerdictFailed {
			want[vocab.TraceID(run.Spans[0].TraceID())] = len(run.Spans)
		}
	}
	assert.Equal(t, want, spansByTrace(sink))
	assert.Len(t, sink.Verdicts(), len(runs), "each verdict leaves once")
	assert.EqualValues(t, len(runs), sink.Totals().Sum("runfailure.runs"))
}

func TestARunThatFailsAfterTheSamplerDecidedIsKeptWhole(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/failed-runs.yaml",
		"processors::tail_sampling: {decision_wait: 1s, decision_wait_after_root_received: 1s}")
	sender, spans := harness.NewSender(t, collector.GRPC), failedRun.Spans(1, agenttest.Past)
	sender.Send(agenttest.Batch(spans[0]))
	awaitDecisions(t, collector, 1)
	sender.Send(agenttest.Batch(spans[1:]...))
	sink.AwaitRuns(1)
	collector.Stop()

	assert.Len(t, sink.Spans(), len(spans))
}

// The log has the figures of docs/pipelines.md.
func TestSamplingOfRealCaptures(t *testing.T) {
	t.Parallel()
	for name, onlyFailed := range map[string]bool{"failed-runs": true, "tail-sampling": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all := harness.StartSink(t)
			collector, sink := start(t, "config/"+name+".yaml", "processors::run_failure::grace: 5s", all.Exporter(),
				"service::pipelines::traces::exporters: [run_metrics, forward, otlp_grpc/sink]")
			result := harness.CLI(t, nil, "replay", "--endpoint", collector.HTTP, "testdata/frameworks")
			require.Zero(t, result.ExitCode, result.Stderr)
			sent := spansByTrace(all)
			harness.Eventually(t, func(c *assert.CollectT) {
				assert.Zero(c, collector.SelfMetric(c, "otelcol_processor_run_failure_open_runs"))
				assert.GreaterOrEqual(c, len(all.Latest()), 100)
			})
			// A stop has the sampler decide on the traces that have no root.
			collector.Stop()

			var failed, whole, others, othersKept int
			kept := spansByTrace(sink)
			for _, run := range all.Latest() {
				trace := vocab.TraceID(run.Span.TraceID())
				if run.Verdict == vocab.VerdictFailed {
					if failed++; kept[trace] == sent[trace] {
						whole++
					}
				} else if others++; kept[trace] > 0 {
					othersKept++
				}
			}
			t.Logf("%d of %d failed runs are whole, and %d of %d others have spans left", whole, failed, othersKept, others)
			if onlyFailed {
				assert.Equal(t, failed, whole)
				assert.Zero(t, othersKept)
			}
			assert.Positive(t, whole)
			assert.Len(t, sink.Latest(), failed+others)
		})
	}
}
