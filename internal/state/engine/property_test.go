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
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func randomStep(random *rand.Rand, depth int) Step {
	path := string(rune('a' + random.IntN(3)))
	steps := []func() Step{
		func() Step { return Write(path) },
		func() Step { return Write(path) },
		func() Step { return FailedWrite(path) },
		func() Step { return PausedWrite(path) },
		func() Step { return Write(path).Threw("TimeoutError", "timed out") },
		func() Step { return Tool("write_file", "", "") },
		func() Step { return Tool("get_page", "{}", "Error: gone") },
		func() Step { return Tool("write_file", "", "", FailedWrite(path)) },
		func() Step { return Ask("write_file", fmt.Sprintf("{%q:%q}", "path", path)) },
		func() Step { return Ask("write_file", "{") },
		func() Step { return LLM(LLM().WithInt("gen_ai.usage.input_tokens", 5)) },
		func() Step { return LLM().Failed("429") },
		func() Step { return Interaction(path, []string{"requested", "approved"}[random.IntN(2)]) },
		func() Step { return Tool("delegate", "{}", "", randomRun(random, depth+1)) },
		func() Step { return Unsent(randomStep(random, depth+1)) },
	}
	if depth > 1 {
		steps = steps[:len(steps)-2]
	}
	return steps[random.IntN(len(steps))]()
}

func randomRun(random *rand.Rand, depth int) Step {
	steps := make([]Step, random.IntN(7))
	for i := range steps {
		steps[i] = randomStep(random, depth)
	}
	switch run := Run(steps...); random.IntN(6) {
	case 0:
		return run.With("runfailure.run.id", fmt.Sprint("job-", random.IntN(2)))
	case 1:
		return Unsent(run)
	default:
		return chat(run)
	}
}

// randomTraffic is a few traces that may share run ids and resume each other.
func randomTraffic(random *rand.Rand) []ptrace.Span {
	var spans []ptrace.Span
	for trace := range uint64(1 + random.IntN(3)) {
		spans = append(spans, randomRun(random, 0).Spans(trace, Past.Add(time.Duration(trace)*time.Hour))...)
	}
	return spans
}

// scramble shuffles spans, resends some, and cuts them into batches.
func scramble(random *rand.Rand, spans []ptrace.Span) [][]ptrace.Span {
	sent := slices.Clone(spans)
	for range len(spans) / 2 {
		sent = append(sent, spans[random.IntN(len(spans))])
	}
	random.Shuffle(len(sent), func(i, j int) { sent[i], sent[j] = sent[j], sent[i] })
	return slices.Collect(slices.Chunk(sent, 1+random.IntN(8)))
}

func longMemory(s *settings) {
	s.LateWindow, s.MaxRunDuration = waitWindow, waitWindow
	s.Judge.MaxTrajectory = 100
}

// outcome is the final verdicts and metric totals, without what tells of their history.
func (r *rig) outcome() (map[string]report.Report, map[report.Series]int64) {
	r.after(idleTimeout)
	runs := r.latest()
	for id, run := range runs {
		run.Revision, run.Supersedes, run.ClosedBy, run.FirstVerdict = 0, nil, vocab.ClosedByNone, vocab.SpanID{}
		runs[id] = run
	}
	totals := r.totals()
	// Two runs that turn out to be one have each been observed.
	delete(totals, report.Series{Metric: vocab.MetricRunDuration})
	return runs, totals
}

func TestOrderBatchingAndResendsChangeNothing(t *testing.T) {
	reasons := map[vocab.Reason]bool{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		spans := randomTraffic(random)
		whole := startRig(t, longMemory)
		whole.send(spans...)
		wantRuns, wantTotals := whole.outcome()
		for _, run := range wantRuns {
			reasons[run.Reason] = true
		}

		scrambled := startRig(t, longMemory)
		for _, batch := range scramble(random, spans) {
			scrambled.send(batch...)
			// Timers that fire in between give verdicts that must be revised.
			scrambled.after([]time.Duration{0, 0, grace, idleTimeout}[random.IntN(4)])
		}
		runs, totals := scrambled.outcome()
		require.Equal(t, wantRuns, runs, "seed %d", seed)
		require.Equal(t, wantTotals, totals, "seed %d", seed)
	}
	require.GreaterOrEqual(t, len(reasons), 8, "the scripts should be varied")
}

func TestCrashesChangeNothing(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		spans := randomTraffic(random)
		whole := startRig(t, longMemory)
		whole.send(spans...)
		wantRuns, wantTotals := whole.outcome()

		crashing := startDurable(t, longMemory)
		for _, batch := range scramble(random, spans) {
			crashing.send(batch...)
			crashing.after([]time.Duration{0, idleTimeout}[random.IntN(2)])
			if random.IntN(3) == 0 {
				crashing.crash()
			}
		}
		runs, totals := crashing.outcome()
		require.Equal(t, wantRuns, runs, "seed %d", seed)
		require.Equal(t, wantTotals, totals, "seed %d", seed)
	}
}
