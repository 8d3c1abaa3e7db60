package resilience

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
)

func TestKillsUnderLoadChangeNoVerdict(t *testing.T) {
	const kills, senders = 20, 3
	runs := workload.Runs(seed, 1, 6000)
	delayEveryTenthFailure(runs)
	var lanes [][]ptrace.Traces
	for lane := range slices.Chunk(runs, len(runs)/senders) {
		lanes = append(lanes, workload.Interleave(seed, lane, 100, 32))
	}
	batches := slices.Concat(lanes...)
	want := undisturbed(t, runs, batches)

	r := start(t, withStorage)
	load := startLoad(t, r.Sender, lanes)
	random := rand.New(rand.NewPCG(seed, 0))
	// Each kill falls somewhere in its own stretch of the load, and the last stretch has none.
	stretch := len(batches) / (kills + 1)
	for kill := range kills {
		load.allow((kill + 1) * stretch)
		load.await(kill*stretch + random.IntN(stretch*3/4))
		time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
		r.collector.Kill()
		if kill%4 == 0 { // and once more while it reads its journal
			r.collector.Launch()
			time.Sleep(time.Duration(random.Int64N(int64(200 * time.Millisecond))))
		}
		r.collector.Restart()
	}
	judgedBetweenKills := len(r.sink.Latest())
	load.allow(len(batches))
	load.await(len(batches))
	workload.AwaitWhole(t, runs, r.sink)
	r.collector.Stop()

	assert.Positive(t, judgedBetweenKills, "no kill could have hit a verdict")
	assert.Zero(t, workload.MissingSpans(runs, r.sink))
	workload.RequireSameReports(t, want.Latest(), r.sink.Latest())
	repeats := requireOneSpanPerRevision(t, r.sink)
	assert.Equal(t, workload.NetTotals(want), countElsewhere(t, r.sink))
	t.Logf("%d runs, %d judged before the last kill; delivered again: %d spans, %d verdicts",
		len(runs), judgedBetweenKills, len(r.sink.Spans())-len(workload.Whole(runs)), repeats)
}

// delayEveryTenthFailure moves a run's first tool call behind its root, so that some kills fall between revisions.
func delayEveryTenthFailure(runs []workload.Run) {
	for i := 0; i < len(runs); i += 10 {
		spans := runs[i].Spans
		runs[i].Spans = slices.Concat(spans[:1], spans[2:], spans[1:2])
	}
}

// load sends lanes of batches side by side, as far as it is allowed to, so that
// it lasts until the final kill on a machine of any speed.
type load struct {
	t       *testing.T
	permits chan struct{}
	allowed int
	sent    atomic.Int64
}

func startLoad(t *testing.T, sender harness.Sender, lanes [][]ptrace.Traces) *load {
	t.Helper()
	l := &load{t: t, permits: make(chan struct{}, len(slices.Concat(lanes...)))}
	var senders sync.WaitGroup
	t.Cleanup(senders.Wait)
	for _, lane := range lanes {
		senders.Go(func() {
			for _, batch := range lane {
				select {
				case <-l.permits:
				case <-t.Context().Done():
					return
				}
				if !assert.NoError(t, sender.Try(batch)) {
					return
				}
				l.sent.Add(1)
				time.Sleep(20 * time.Millisecond) // leaves time for verdicts between kills
			}
		})
	}
	return l
}

func (l *load) allow(batches int) {
	for ; l.allowed < batches; l.allowed++ {
		l.permits <- struct{}{}
	}
}

func (l *load) await(batches int) {
	l.t.Helper()
	require.Eventually(l.t, func() bool { return l.sent.Load() >= int64(batches) }, harness.Deadline, 5*time.Millisecond)
}

// requireOneSpanPerRevision requires that a verdict that came twice is the same span, and counts the repeats.
func requireOneSpanPerRevision(t *testing.T, sink *harness.Sink) (repeats int) {
	t.Helper()
	type revision struct {
		run    harness.RunKey
		number int64
	}
	ids := map[revision]pcommon.SpanID{}
	for _, verdict := range sink.Verdicts() {
		key := revision{verdict.Key(), verdict.Revision}
		if id, ok := ids[key]; ok {
			require.Equal(t, id, verdict.Span.SpanID(), "two verdicts claim to be %v", key)
			repeats++
		}
		ids[key] = verdict.Span.SpanID()
	}
	return repeats
}

// countElsewhere gives what a sink received to run_metrics in another collector.
func countElsewhere(t *testing.T, sink *harness.Sink) harness.Totals {
	t.Helper()
	counter := start(t, withMetrics, []string{"service::pipelines::traces: {processors: [], exporters: [run_metrics]}"})
	counter.Send(sink.Traces()...)
	counter.collector.Stop()
	return workload.NetTotals(counter.sink)
}
