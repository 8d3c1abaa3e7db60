package resilience

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestRefusalLosesNoVerdictAndCountsNothingTwice(t *testing.T) {
	runs := workload.Runs(seed, 1, 600)
	batches := workload.Interleave(seed, runs, 100, batchSize)
	want := undisturbed(t, runs, batches)

	r := start(t, withMetrics, with("grace: 2s"))
	before, after := batches[:len(batches)/2], batches[len(batches)/2:]
	r.Send(before...)
	r.sink.SetMode(harness.Refuse)
	r.awaitTurnedAway(t, 2) // nothing else is being sent, so these are verdicts

	once := harness.NewSender(t, r.collector.GRPC)
	for _, batch := range after[:10] {
		require.ErrorContains(t, once.Try(batch), "the sink refuses")
	}
	retried := make(chan error, 1)
	go func() { retried <- r.Try(after...) }()
	r.awaitTurnedAway(t, r.sink.TurnedAway()+10)
	r.sink.SetMode(harness.Accept)
	require.NoError(t, <-retried)
	workload.AwaitWhole(t, runs, r.sink)
	assert.Zero(t, r.selfMetric(t, "dropped_verdicts"))
	r.collector.Stop()

	assert.Zero(t, workload.MissingSpans(runs, r.sink))
	workload.RequireSameReports(t, want.Latest(), r.sink.Latest())
	assert.Len(t, r.sink.Verdicts(), len(runs), "a retry is not new evidence")
	assert.Equal(t, workload.NetTotals(want), workload.NetTotals(r.sink))
}

func TestRefusedVerdictsOutliveAKill(t *testing.T) {
	t.Parallel()
	runs := workload.Runs(seed, 1, 100)
	r := start(t, withStorage, with("grace: 2s"))
	r.Send(agenttest.Batch(workload.Whole(runs)...))
	r.sink.SetMode(harness.Refuse)
	r.awaitTurnedAway(t, 1)
	r.collector.Kill()

	r.sink.SetMode(harness.Accept)
	r.collector.Restart()
	for _, verdict := range workload.AwaitWhole(t, runs, r.sink) {
		assert.EqualValues(t, 1, verdict.Revision)
	}
}

func TestOutageDoesNotFireIdleTimers(t *testing.T) {
	t.Parallel()
	const idleTimeout = 3 * time.Second
	for name, mode := range map[string]harness.Mode{"refusing": harness.Refuse, "stalled": harness.Stall} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runs := workload.Runs(seed, 1, 3)
			heldUp, abandoned, inFront := runs[0], runs[1], runs[2]
			r := start(t, with("idle_timeout: "+idleTimeout.String()))
			r.Send(agenttest.Batch(workload.Heads(runs[:2])...))

			r.sink.SetMode(mode)
			sent := make(chan error, 1)
			go func() { sent <- r.Try(agenttest.Batch(inFront.Spans...), agenttest.Batch(heldUp.Tail()...)) }()
			r.awaitTurnedAway(t, 1)
			time.Sleep(2 * idleTimeout) // the outage
			r.sink.SetMode(harness.Accept)
			require.NoError(t, <-sent)

			latest := r.sink.AwaitRuns(len(runs))
			assert.Equal(t, heldUp.Want, latest[heldUp.Key].Verdict)
			assert.EqualValues(t, 1, latest[heldUp.Key].Revision, "it was judged during the outage")
			requireVerdict(t, latest[abandoned.Key], vocab.VerdictUnknown, vocab.ReasonNeverEnded, vocab.ClosedByIdle)
		})
	}
}

func TestReloadGoesOnWhileDownstreamRefuses(t *testing.T) {
	t.Parallel()
	runs := workload.Runs(seed, 1, 2)
	r := start(t, withMetrics)
	r.Send(agenttest.Batch(workload.Heads(runs[:1])...))
	r.sink.SetMode(harness.Refuse)
	r.collector.Reload()
	r.collector.AwaitLog("Dropped verdicts", 1)

	r.sink.SetMode(harness.Accept)
	r.sendLive(runs[1].Spans)
	assert.Contains(t, r.sink.AwaitRuns(1), runs[1].Key)
}
