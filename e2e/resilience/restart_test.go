package resilience

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var interruptions = map[string]func(*harness.Collector){
	"stop":   func(c *harness.Collector) { c.Stop(); c.Restart() },
	"kill":   func(c *harness.Collector) { c.Kill(); c.Restart() },
	"reload": (*harness.Collector).Reload,
}

func TestWithoutStorageAStopFlushesEveryOpenRun(t *testing.T) {
	t.Parallel()
	runs := workload.Runs(seed, 1, 600)
	ended, open := runs[:300], runs[300:]
	r := start(t, withMetrics, with("grace: 10m"))
	r.sendSpans(workload.Whole(ended))
	r.sendSpans(workload.Heads(open))
	assert.Empty(t, r.sink.Verdicts())
	r.collector.Stop()

	latest := r.sink.Latest()
	assert.Zero(t, workload.RequireRightOrLost(t, ended, latest))
	for _, run := range open {
		requireVerdict(t, latest[run.Key], vocab.VerdictUnknown, vocab.ReasonEvidenceLost, vocab.ClosedByShutdown)
	}
	assert.EqualValues(t, len(runs), workload.NetTotals(r.sink).Sum("runfailure.runs"))
}

func TestWithoutStorageARunThatStraddlesAStartIsNotCleared(t *testing.T) {
	t.Parallel()
	for name, interrupt := range interruptions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			spans := agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("b.txt")).Spans(1, agenttest.Past)
			r.sendLive(spans[:2])
			interrupt(r.collector)
			r.sendLive(spans[2:])
			r.sendLive(agenttest.Run(agenttest.Write("b.txt")).Spans(2, agenttest.Past))

			latest := workload.AwaitEnded(t, []workload.Run{{Key: workload.Key(1)}, {Key: workload.Key(2)}}, r.sink)
			requireVerdict(t, latest[workload.Key(1)], vocab.VerdictUnknown, vocab.ReasonEvidenceLost, vocab.ClosedByRoot)
			requireVerdict(t, latest[workload.Key(2)], vocab.VerdictClean, vocab.ReasonClean, vocab.ClosedByRoot)
		})
	}
}

func TestWithStorageRunsComeBack(t *testing.T) {
	t.Parallel()
	for name, interrupt := range interruptions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runs := workload.Runs(seed, 1, 200)
			judged, open := runs[:100], runs[100:]
			r := start(t, withStorage)
			r.sendSpans(workload.Whole(judged))
			workload.AwaitWhole(t, judged, r.sink)
			r.sendLive(workload.Heads(open))

			interrupt(r.collector)
			r.sendSpans(workload.Whole(judged)) // a resend
			r.sendLive(workload.Tails(open))
			workload.AwaitWhole(t, runs, r.sink)
			r.collector.Stop()

			for _, verdict := range r.sink.Verdicts() {
				assert.EqualValues(t, 1, verdict.Revision, "run %s", verdict.Run.ID)
			}
			requireOneSpanPerRevision(t, r.sink)
		})
	}
}

func TestToolSilentForLongerThanTheIdleTimeout(t *testing.T) {
	t.Parallel()
	r := start(t, withMetrics, with("idle_timeout: 500ms", "late_window: 500ms"))
	redoes := agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("a.txt")).Spans(1, agenttest.Past)
	movesOn := agenttest.Run(agenttest.FailedWrite("a.txt"), agenttest.Write("b.txt")).Spans(2, agenttest.Past)
	r.sendSpans(redoes[:2])
	r.sendSpans(movesOn[:2])
	for _, verdict := range r.sink.AwaitRuns(2) {
		requireVerdict(t, verdict, vocab.VerdictUnknown, vocab.ReasonNeverEnded, vocab.ClosedByIdle)
	}

	time.Sleep(2 * time.Second) // the slow write outlasts late_window too
	r.sendSpans(redoes[2:])
	r.sendSpans(movesOn[2:])
	requireVerdict(t, r.sink.AwaitRevision(workload.Key(1), 2), vocab.VerdictRecovered, vocab.ReasonRedone, vocab.ClosedByRoot)
	requireVerdict(t, r.sink.AwaitRevision(workload.Key(2), 2), vocab.VerdictFailed, vocab.ReasonUnresolvedAction, vocab.ClosedByRoot)
	r.collector.Stop()

	totals := workload.NetTotals(r.sink)
	assert.EqualValues(t, 2, totals.Sum("runfailure.runs"))
	assert.Zero(t, totals.Sum("runfailure.runs", "verdict=unknown"))
	assert.EqualValues(t, 4, totals.Sum("runfailure.tool.calls"))
}

func TestApprovalOutlastsARestart(t *testing.T) {
	t.Parallel()
	for name, interrupt := range interruptions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, withStorage, with("late_window: 200ms"))
			turn := func(trace uint64, conversation string, start time.Time, steps ...agenttest.Step) {
				r.sendSpans(agenttest.Run(steps...).With("gen_ai.conversation.id", conversation).Spans(trace, start))
			}
			turn(1, "all well", agenttest.Past, agenttest.PausedWrite("a.txt"))
			turn(2, "failed before", agenttest.Past, agenttest.FailedWrite("b.txt"), agenttest.PausedWrite("a.txt"))
			for _, verdict := range r.sink.AwaitRuns(2) {
				requireVerdict(t, verdict, vocab.VerdictWaiting, vocab.ReasonUser, vocab.ClosedByRoot)
			}

			interrupt(r.collector)
			time.Sleep(time.Second) // a run that was not waiting would be forgotten by now
			turn(3, "all well", agenttest.Past.Add(time.Hour), agenttest.Write("a.txt"))
			turn(4, "failed before", agenttest.Past.Add(time.Hour), agenttest.Write("a.txt"))
			requireVerdict(t, r.sink.AwaitRevision(workload.Key(1), 2), vocab.VerdictClean, vocab.ReasonClean, vocab.ClosedByRoot)
			requireVerdict(t, r.sink.AwaitRevision(workload.Key(2), 2), vocab.VerdictFailed, vocab.ReasonUnresolvedAction, vocab.ClosedByRoot)
			assert.Len(t, r.sink.Latest(), 2, "a resume is not a run of its own")
		})
	}
}

func TestDurableConfigOutlivesAKillDuringAnOutage(t *testing.T) {
	t.Parallel()
	sink := harness.StartSink(t)
	collector := harness.StartCollector(t, harness.Options{
		Files: []string{"config/durable.yaml"},
		Env:   map[string]string{"BACKEND_ENDPOINT": sink.Addr, "BACKEND_INSECURE": "true"},
		Set:   with("grace: 100ms"),
	})
	r := rig{harness.NewSender(t, collector.GRPC).WithRetry(), collector, sink, &workload.Clock{}}
	runs := workload.Runs(seed, 1, 200)
	judged, open := runs[:100], runs[100:]

	sink.SetMode(harness.Refuse)
	r.sendLive(workload.Whole(judged))
	r.sendLive(workload.Heads(open))
	harness.Eventually(t, func(t *assert.CollectT) { assert.EqualValues(t, len(judged), r.selfMetric(t, "closures")) })
	collector.Kill()
	sink.SetMode(harness.Accept)
	collector.Restart()
	r.sendLive(workload.Tails(open))

	workload.AwaitWhole(t, runs, sink)
	harness.Eventually(t, func(t *assert.CollectT) { assert.Zero(t, workload.MissingSpans(runs, sink)) })
}
