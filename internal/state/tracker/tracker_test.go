package tracker

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

func newTracker(maxMemory int64) *Tracker {
	return New(Settings{
		Grace: time.Second, OrphanGrace: 2 * time.Second, IdleTimeout: 20 * time.Second, LateWindow: 10 * time.Second,
		WaitWindow: 2 * time.Minute, MaxRunDuration: time.Minute, MaxCallsPerRun: 50, MaxMemory: maxMemory,
	})
}

func span(trace, id, parent int, kind record.Kind) *record.Record {
	spanID := func(n int) vocab.SpanID { return vocab.SpanID{byte(n), byte(n >> 8), byte(n >> 16)} }
	return &record.Record{
		Trace: vocab.TraceID{1, byte(trace), byte(trace >> 8)}, ID: spanID(id), Parent: spanID(parent), Kind: kind,
		Start: 1, End: record.Time(id + 1), Result: record.Result{Outcome: vocab.OutcomeOK},
	}
}

// keepJob adds a run of one model call to a trace whose root never comes.
func keepJob(t *Tracker, n int, now time.Duration) {
	const root = 1
	agent := span(0, 2*n+3, root, record.KindAgent)
	agent.RunID = fmt.Sprint("job-", n)
	t.Keep("", span(0, 2*n+2, 2*n+3, record.KindLLM), now)
	t.Keep("", agent, now)
}

func verdicts(work iter.Seq[*Changes]) (all []wire.Verdict) {
	for changes := range work {
		all = append(all, changes.Verdicts...)
	}
	return all
}

func TestReviewOfOneJobDecodesNoOther(t *testing.T) {
	runs := newTracker(64 << 20)
	for n := range 1000 {
		keepJob(runs, n, 0)
	}
	require.Len(t, verdicts(runs.Sweep(2*time.Second)), 1000)

	keepJob(runs, 1000, 3*time.Second)
	runs.indexLinks()
	main, filings := runs.find(Key{Trace: span(0, 0, 0, 0).Trace})
	assert.Equal(t, 1000, filings)
	r := runs.gather(main, usualReach).review(3*time.Second, &Changes{})
	require.Len(t, r.views, 1)
	assert.Len(t, r.views[0].records, 2)
}

func TestSpanThatComesDuringAReviewOutlastsTheRepacking(t *testing.T) {
	runs := newTracker(1 << 20)
	keepJob(runs, 0, 0)
	keepJob(runs, 1, 0)
	runs.indexLinks()
	main, _ := runs.find(Key{Trace: span(0, 0, 0, 0).Trace})
	r := runs.gather(main, usualReach).review(2*time.Second, &Changes{})
	for _, run := range r.runs {
		r.close(run, vocab.ClosedByTop)
		r.retire(run)
		require.Equal(t, fateFile, run.fate)
	}

	keepJob(runs, 2, 2*time.Second)
	r.settle()
	late := verdicts(runs.Sweep(4 * time.Second))
	require.Len(t, late, 1)
	assert.Equal(t, "job-2", late[0].Report.Run.ID)
	assert.Equal(t, vocab.VerdictClean, late[0].Report.Verdict)
}

func TestOldInnerSpansDoNotPileUpInAWorkersTrace(t *testing.T) {
	runs := newTracker(64 << 20)
	var memory []int64
	for second := range 200 {
		now := time.Duration(second) * time.Second
		keepJob(runs, second, now)
		for i := range 50 {
			runs.Keep("", span(0, 1000+50*second+i, 1, record.KindPlain), now)
		}
		verdicts(runs.Sweep(now))
		memory = append(memory, runs.Memory())
	}
	assert.Less(t, memory[199], 2*memory[40])
}

func randomSpan(random *rand.Rand) *record.Record {
	kinds := []record.Kind{record.KindPlain, record.KindStep, record.KindAgent, record.KindLLM, record.KindTool, record.KindTool, record.KindToolNote}
	outcomes := []vocab.Outcome{vocab.OutcomeOK, vocab.OutcomeOK, vocab.OutcomeError, vocab.OutcomeWaiting}
	r := span(random.IntN(12), 1+random.IntN(30), random.IntN(30), kinds[random.IntN(len(kinds))])
	r.Result.Outcome = outcomes[random.IntN(len(outcomes))]
	r.RunID = []string{"", "", "", "", "a", "b", fmt.Sprint(random.IntN(20))}[random.IntN(7)]
	r.Conversation = []string{"", "c", "d"}[random.IntN(3)]
	r.InSession = random.IntN(20) == 0
	if random.IntN(10) == 0 {
		r.Turn.Part = record.Part(random.IntN(int(record.PartDelegated) + 1))
	}
	return r
}

func TestAnyTrafficLeavesNothingBehind(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		runs := newTracker([]int64{32 << 10, 64 << 20}[seed%2])
		var now time.Duration
		for step := range 150 {
			r := randomSpan(random)
			if runs.Keep("", r, now); step%20 == 0 {
				runs.Ask("", record.Question{ID: fmt.Sprint(step), Span: *r}, now)
				verdicts(runs.Answer(now))
			}
			now += []time.Duration{0, 0, 0, time.Second, 15 * time.Second}[random.IntN(5)]
			if verdicts(runs.Sweep(now)); runs.OverLimit() {
				verdicts(runs.Evict(now))
			}
		}
		for range 60 {
			now += time.Minute
			verdicts(runs.Sweep(now))
		}
		require.Zero(t, runs.Memory(), "seed %d", seed)
		require.Zero(t, runs.Open(), "seed %d", seed)
		require.Empty(t, runs.index.newest, "seed %d", seed)
		require.Empty(t, runs.index.filed, "seed %d", seed)
		for i := range runs.shards {
			require.Empty(t, runs.shards[i].filings, "seed %d", seed)
		}
	}
}

func TestTurnIsNotClearedLongAfterItsSubagentFailed(t *testing.T) {
	const session, outer, task, inner = 100, 9, 7, 5
	runs := newTracker(1 << 20)
	turn := func(id, parent int) *record.Record {
		r := span(0, id, parent, record.KindAgent)
		r.Turn.Part = record.PartWhole
		return r
	}
	failure := span(0, 3, inner, record.KindTool)
	failure.Result.Outcome, failure.Tool.Action = vocab.OutcomeError, record.Action{Tool: "write", Effect: vocab.EffectWrite}
	for _, r := range []*record.Record{span(0, 2, inner, record.KindLLM), failure, turn(inner, task)} {
		runs.Keep("", r, 0)
	}
	require.Len(t, verdicts(runs.Sweep(2*time.Second)), 1)
	verdicts(runs.Sweep(40 * time.Second))

	for _, r := range []*record.Record{span(0, task, outer, record.KindTool), span(0, 8, outer, record.KindLLM), turn(outer, session)} {
		runs.Keep("", r, 50*time.Second)
	}
	last := verdicts(runs.Sweep(52 * time.Second))
	require.Len(t, last, 1)
	assert.Equal(t, vocab.VerdictFailed, last[0].Report.Verdict)
}
