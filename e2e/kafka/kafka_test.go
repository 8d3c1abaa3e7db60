package kafka

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const seed = 1

// load is 600 runs, 150 of them under way at a time.
func load() ([]workload.Run, []ptrace.Traces) {
	runs := workload.Runs(seed, 1, 600)
	return runs, workload.Interleave(seed, runs, 150, 128)
}

func TestThreeJudgesAgreeWithOne(t *testing.T) {
	runs, batches := load()
	judge := func(judges int) *harness.Sink {
		c := startCluster(t, judges, overrides{})
		c.Send(batches...)
		workload.AwaitWhole(t, runs, c.sink)
		for _, judge := range c.judges {
			closures := judge.SelfMetric(t, "otelcol_processor_run_failure_closures")
			assert.InEpsilon(t, len(runs)/judges, closures, 0.3, "the judges do not share the work")
		}
		// A stop leaves what is in the exporter's queue on disk, so wait for it first.
		harness.Eventually(t, func(t *assert.CollectT) {
			assert.Zero(t, workload.MissingSpans(runs, c.sink))
			assert.EqualValues(t, len(runs), workload.NetTotals(c.sink).Sum("runfailure.runs"))
		})
		c.stopJudges()
		assert.Len(t, c.sink.Verdicts(), len(runs))
		return c.sink
	}
	one, three := judge(1), judge(3)
	workload.RequireSameReports(t, one.Latest(), three.Latest())
	assert.Equal(t, workload.NetTotals(one), workload.NetTotals(three))
}

func TestTenantsStayApartAcrossKafka(t *testing.T) {
	c := startCluster(t, 1, overrides{
		front: []string{"receivers::otlp::protocols::grpc::include_metadata: true", "exporters::kafka::include_metadata_keys: [x-tenant]"},
		judge: []string{"processors::run_failure::metadata_keys: [x-tenant]"},
	})
	c.WithHeader("x-tenant", "acme").Send(agenttest.Batch(agenttest.Run(agenttest.FailedWrite("a.txt")).Spans(1, agenttest.Past)...))
	c.WithHeader("x-tenant", "globex").Send(agenttest.Batch(agenttest.Run(agenttest.Write("a.txt")).Spans(1, agenttest.Past)...))

	latest, id := c.sink.AwaitRuns(2), workload.Key(1).ID
	assert.Equal(t, vocab.VerdictFailed, latest[harness.RunKey{Tenant: "x-tenant=acme", ID: id}].Verdict)
	assert.Equal(t, vocab.VerdictClean, latest[harness.RunKey{Tenant: "x-tenant=globex", ID: id}].Verdict)
}

func TestATraceLargerThanARecordIsSplit(t *testing.T) {
	c := startCluster(t, 1, overrides{judge: []string{"processors::run_failure::grace: 5s"}})
	// 6 MB that do not compress, in spans so small that each record is filled to its limit.
	steps := []agenttest.Step{agenttest.FailedWrite("a.txt")}
	for range 3000 {
		var noise strings.Builder
		for noise.Len() < 2000 {
			noise.WriteString(rand.Text())
		}
		steps = append(steps, agenttest.LLM().With("app.prompt", noise.String()))
	}
	runs := []workload.Run{{Key: workload.Key(1), Spans: agenttest.Run(steps...).Spans(1, agenttest.Past), Want: vocab.VerdictFailed}}
	c.front.PostTraces(agenttest.Batch(runs[0].Spans...))

	workload.AwaitWhole(t, runs, c.sink)
	harness.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, workload.MissingSpans(runs, c.sink)) })
	assert.Empty(t, workload.FalseAllClears(runs, c.sink.Verdicts()))
}

func TestASpanLargerThanARecordIsCutAndStillJudged(t *testing.T) {
	c := startCluster(t, 1, overrides{})
	const fits, tooLarge = 900_000, 3_000_000
	prompt := func(size int) string { return strings.Repeat("x", size) }
	script := agenttest.Run(agenttest.LLM().With("app.prompt", prompt(fits)), agenttest.FailedWrite("a.txt").With("app.prompt", prompt(tooLarge)))
	runs := []workload.Run{{Key: workload.Key(1), Spans: script.Spans(1, agenttest.Past), Want: vocab.VerdictFailed}}
	c.front.PostTraces(agenttest.Batch(runs[0].Spans...))

	workload.AwaitWhole(t, runs, c.sink)
	harness.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, workload.MissingSpans(runs, c.sink)) })
	marked := map[int]bool{}
	for _, span := range c.sink.Spans() {
		if text, ok := span.Attributes().Get("app.prompt"); ok {
			_, marked[len(text.Str())] = span.Attributes().Get("kafka.truncated")
		}
	}
	assert.Equal(t, map[int]bool{fits: false, 100_000: true}, marked)
}

func TestSenderHearsOfASpanThatCannotBeCutToFit(t *testing.T) {
	c := startCluster(t, 1, overrides{})
	large := agenttest.LLM().Threw("Error", strings.Repeat("x", 1<<20))
	err := harness.NewSender(t, c.front.GRPC).Try(agenttest.Batch(large.Spans(1, agenttest.Past)...))
	require.ErrorContains(t, err, "single span exceeds the max size limit")
}

// sendAround sends the load in real time, and calls event when half of it has been sent.
func (c *cluster) sendAround(batches []ptrace.Traces, event func()) {
	c.t.Helper()
	var clock workload.Clock
	for i, batch := range batches {
		switch i {
		case len(batches)/2 - 3:
			c.awaitConsumed() // or Kafka would simply deliver everything again
		case len(batches) / 2:
			event()
		}
		clock.Stamp(harness.SpansOf(batch))
		c.Send(batch)
	}
}

func TestAJudgeThatComesBackKeepsItsRuns(t *testing.T) {
	for name, stop := range map[string]func(*harness.Process){"stop": (*harness.Process).Stop, "kill": (*harness.Process).Kill} {
		t.Run(name, func(t *testing.T) {
			runs, batches := load()
			c := startCluster(t, 3, overrides{})
			c.sendAround(batches, func() { stop(c.judges[0].Process) })
			c.judges[0].Restart()
			workload.AwaitWhole(t, runs, c.sink)
			harness.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, workload.MissingSpans(runs, c.sink)) })
			assert.Empty(t, workload.FalseAllClears(runs, c.sink.Verdicts()))
		})
	}
}

func TestABrokerRestartLosesNothing(t *testing.T) {
	for name, stop := range map[string]func(*harness.Process){"stop": (*harness.Process).Terminate, "kill": (*harness.Process).Kill} {
		t.Run(name, func(t *testing.T) {
			runs, batches := load()
			broker := startApache(t)
			c := startClusterOn(t, broker.addr, 3, overrides{})
			half, sent := len(batches)/2, make(chan error, 1)
			c.Send(batches[:half]...)
			stop(broker.Process)
			go func() { sent <- c.Try(batches[half:]...) }()
			c.front.AwaitLog("unable to open connection to broker", 3)
			require.Empty(t, sent, "the sender was answered while the broker was away")
			broker.start()
			require.NoError(t, <-sent)

			workload.AwaitWhole(t, runs, c.sink)
			harness.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, workload.MissingSpans(runs, c.sink)) })
			assert.Empty(t, workload.FalseAllClears(runs, c.sink.Verdicts()))
			t.Logf("%d spans arrived twice", len(c.sink.Spans())-len(workload.Whole(runs)))
		})
	}
}

func TestRebalanceGivesNoFalseAllClear(t *testing.T) {
	shortSession := everyReceiver("session_timeout: 6s")
	for name, tc := range map[string]struct {
		before, after int
		change        func(*cluster)
	}{
		"a judge stays away": {3, 2, func(c *cluster) { c.judges[0].Stop() }},
		"a judge joins":      {2, 3, func(c *cluster) { c.addJudge(shortSession) }},
	} {
		t.Run(name, func(t *testing.T) {
			runs, batches := load()
			c := startCluster(t, tc.before, overrides{judge: []string{shortSession}})
			var underWay []workload.Run
			c.sendAround(batches, func() {
				var ended []workload.Run
				ended, underWay = progress(runs, batches[:len(batches)/2])
				c.awaitConsumed()
				// A verdict that is still within its grace would stay on the stopped judge's disk.
				workload.AwaitWhole(t, ended, c.sink)
				tc.change(c)
				c.awaitMembers(tc.after)
			})
			latest := workload.AwaitEnded(t, runs, c.sink)

			assert.Empty(t, workload.FalseAllClears(runs, c.sink.Verdicts()))
			lost := workload.RequireRightOrLost(t, runs, latest)
			cut := workload.RequireRightOrLost(t, underWay, latest)
			assert.Positive(t, cut, "the rebalance cut no run")
			t.Logf("%d runs, %d under way at the rebalance; evidence_lost: %d of those and %d others", len(runs), len(underWay), cut, lost-cut)

			var clock workload.Clock
			later := workload.Runs(seed, 1_000_000, 60)
			c.Send(workload.Batches(clock.Stamp(workload.Whole(later)), 128)...)
			workload.AwaitWhole(t, later, c.sink)
			harness.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, workload.MissingSpans(runs, c.sink)) })
		})
	}
}

// progress sorts the runs that have begun in the batches by whether their root is among them.
func progress(runs []workload.Run, sent []ptrace.Traces) (ended, underWay []workload.Run) {
	spans := map[string]int{}
	for _, span := range harness.SpansOf(sent...) {
		spans[span.TraceID().String()]++
	}
	for _, run := range runs {
		if count := spans[run.Key.ID]; count == len(run.Spans) {
			ended = append(ended, run)
		} else if count > 0 {
			underWay = append(underWay, run)
		}
	}
	return ended, underWay
}
