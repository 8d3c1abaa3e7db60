package engine_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// liveThrough sends requests with resends, crashes and pauses of at most a gap. The verdicts and
// totals must be those of sending all at once, and letting the runs go must add no verdict.
func liveThrough(t *testing.T, random *rand.Rand, items []Item, gap time.Duration) {
	t.Helper()
	whole := startRig(t)
	whole.play(t.Context(), Merge(items))
	wantRuns, wantTotals := whole.outcome()

	d := startDurable(t)
	for batch := range slices.Chunk(items, 1+len(items)/12+random.IntN(4)) {
		d.play(t.Context(), Merge(batch))
		if random.IntN(6) == 0 {
			d.crash()
		}
		if d.after([]time.Duration{0, grace, orphanGrace}[random.IntN(3)]); random.IntN(4) == 0 {
			d.play(t.Context(), Merge(batch))
		}
		d.after(time.Duration(random.IntN(2)) * gap)
	}
	d.after(orphanGrace)
	d.after(lateWindow)
	runs, totals := d.outcome()
	require.Equal(t, wantRuns, runs)
	require.Equal(t, wantTotals, totals)

	for _, window := range []time.Duration{idleTimeout, maxDuration, waitWindow} {
		d.crash()
		require.Empty(t, append(d.after(0), d.after(window)...))
	}
	require.Zero(t, d.Memory())
}

// nestedRuns is a conversation whose turns pause, resume, and have runs with ids of their own inside.
func nestedRuns(random *rand.Rand) (spans []ptrace.Span) {
	var (
		inner int
		asked []string
		work  func(depth int) []Step
	)
	work = func(depth int) []Step {
		steps := []Step{LLM()}
		for range random.IntN(4) {
			inner++
			id, path := fmt.Sprint("inner-", inner), string(rune('a'+random.IntN(3)))
			switch n := random.IntN(8); {
			case n == 0 && depth < 2:
				steps = append(steps, Agent(work(depth+1)...))
			case n == 1 && depth < 2:
				steps = append(steps, Tool("delegate", "{}", "", named(id, Agent(work(depth+1)...))))
			case n == 2 && depth < 2:
				steps = append(steps, named(id, Plain("task", work(depth+1)...)))
			case n == 3:
				steps = append(steps, FailedWrite(path))
			default:
				steps = append(steps, Write(path), Plain("GET"))
			}
		}
		return append(steps, LLM())
	}
	for trace := range uint64(1 + random.IntN(8)) {
		steps := work(0)
		if len(asked) > 0 && random.IntN(3) == 0 {
			steps, asked = append([]Step{Write(asked[0])}, steps...), asked[1:]
		}
		if random.IntN(2) == 0 {
			asked = append(asked, fmt.Sprint("asked", trace))
			steps = append(steps, PausedWrite(asked[len(asked)-1]))
		}
		turn := chat(Agent(steps...))
		around := []Step{turn, Unsent(turn), Plain("POST", turn), Unsent(Plain("POST", turn).Edit(remoteParent))}
		spans = append(spans, around[random.IntN(len(around))].Spans(trace, Past.Add(time.Duration(trace)*time.Hour))...)
	}
	return spans
}

func TestNestedRunsLiveAndGoAsIfSentAtOnce(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 4))
			liveThrough(t, random, Capture{Traces: []ptrace.Traces{Batch(nestedRuns(random)...)}}.Items(), 0)
		})
	}
}

func TestCapturesLiveAndGoAsIfSentAtOnce(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/*/*/*.otlp.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for i, path := range paths {
		// Each needs a storage file, so only a sample of the frameworks' is played.
		if i%8 != 0 && !strings.HasPrefix(filepath.ToSlash(path), codingCaptures) {
			continue
		}
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			capture, err := ReadCapture(path)
			require.NoError(t, err)
			liveThrough(t, rand.New(rand.NewPCG(uint64(i), 5)), capture.Items(), 20*time.Second)
		})
	}
}
