package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/tracker"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// stored is the verdict that the run store would hold for each id, by the rule that it uses.
func (r *rig) stored() map[string]vocab.Verdict {
	held := map[string]report.Standing{}
	claim := func(id string, s report.Standing) {
		if earlier, known := held[id]; !known || s.Replaces(earlier) {
			held[id] = s
		}
	}
	for _, v := range r.verdicts {
		claim(v.Run.ID, v.Standing())
		for _, id := range v.Supersedes {
			claim(id, v.Standing().OverSuperseded())
		}
	}
	verdicts := map[string]vocab.Verdict{}
	for id, s := range held {
		verdicts[id] = s.Verdict
	}
	return verdicts
}

func randomWork(random *rand.Rand, depth int) []Step {
	steps := []Step{LLM()}
	for range random.IntN(5) {
		path := string(rune('a' + random.IntN(3)))
		switch n := random.IntN(6); {
		case n == 0:
			steps = append(steps, FailedWrite(path))
		case n == 1 && depth < 2:
			steps = append(steps, Agent(randomWork(random, depth+1)...))
		case n == 2 && depth < 2:
			steps = append(steps, Tool("delegate", "{}", "", Agent(randomWork(random, depth+1)...)))
		default:
			steps = append(steps, Write(path))
		}
		steps = append(steps, LLM())
	}
	return steps
}

// longStory is the spans of a workflow, a job of several traces, a chain of approvals or a worker's trace, in the order that they end.
func longStory(random *rand.Rand) (spans []ptrace.Span) {
	traces := uint64(1 + random.IntN(3))
	work := func() []Step { return randomWork(random, 0) }
	switch random.IntN(4) {
	case 0:
		return spansOf(0, Plain("workflow", Agent(Agent(work()...), Agent(work()...))))
	case 1:
		for trace := range traces {
			spans = append(spans, spansOf(trace, Agent(work()...).With("runfailure.run.id", "job"))...)
		}
	case 2:
		var approved []Step
		for trace := range traces {
			asked := fmt.Sprint("asked", trace)
			spans = append(spans, spansOf(trace, chat(Agent(slices.Concat(approved, work(), []Step{PausedWrite(asked)})...)))...)
			approved = []Step{Write(asked)}
		}
		spans = append(spans, spansOf(traces, chat(Agent(append(approved, work()...)...)))...)
	default:
		var jobs []Step
		for range 2 + traces {
			jobs = append(jobs, Agent(work()...).With("runfailure.run.id", fmt.Sprint("job-", random.IntN(4))))
		}
		return spansOf(0, Unsent(jobs...))
	}
	return spans
}

func TestRunThatFailedNeverEndsOnAnAllClear(t *testing.T) {
	failed, evictions := 0, map[tracker.Eviction]int{}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 2))
		spans := longStory(random)
		check := newRig(t)
		check.StartOffline()
		check.send(spans...)
		require.NoError(t, check.Stop(t.Context()))

		live := startDurable(t, func(s *settings) { s.MaxMemory = 64 << 10 })
		live.evictions = evictions
		other := uint64(1000)
		for batch := range slices.Chunk(spans, 2+random.IntN(6)) {
			live.send(batch...)
			switch random.IntN(8) {
			case 0:
				live.crash()
			case 1:
				var crowd []ptrace.Span
				for range 60 {
					other++
					crowd = append(crowd, Unsent(LLM()).Spans(other, Past)...)
				}
				live.send(crowd...)
			}
			for _, gap := range []time.Duration{grace, orphanGrace, lateWindow, idleTimeout}[:random.IntN(5)] {
				live.after(gap)
			}
		}
		live.after(idleTimeout)

		stored := live.stored()
		for id, want := range check.latest() {
			if want.Verdict == vocab.VerdictFailed {
				failed++
				require.Contains(t, stored, id, "seed %d", seed)
				require.NotContains(t, []vocab.Verdict{vocab.VerdictClean, vocab.VerdictRecovered}, stored[id], "seed %d, run %s", seed, id)
			}
		}
	}
	require.Greater(t, failed, 50)
	require.Len(t, evictions, 4, "every kind of eviction should have happened")
}
