// Package workload makes seeded agent traffic whose verdicts are known, and
// checks what a sink received against it.
package workload

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// Run is one trace, in the order in which its spans are sent.
type Run struct {
	Key   harness.RunKey
	Spans []ptrace.Span
	// Want is the verdict on the whole run.
	Want vocab.Verdict
}

// Key names the run of trace number n, without a tenant.
func Key(trace uint64) harness.RunKey { return harness.RunKey{ID: agenttest.TraceID(trace).String()} }

// Head is the run up to its last model call and its root, and Tail is those two.
// A tail alone always looks like a run in which nothing failed.
func (r Run) Head() []ptrace.Span { return r.Spans[:len(r.Spans)-2] }

// Tail is the rest of the run after Head.
func (r Run) Tail() []ptrace.Span { return r.Spans[len(r.Spans)-2:] }

// Every story fails, if at all, at its start, so that losing the start hides the failure.
var stories = []struct {
	want  vocab.Verdict
	steps []agenttest.Step
}{
	{vocab.VerdictClean, []agenttest.Step{agenttest.Write("a.txt")}},
	{vocab.VerdictFailed, []agenttest.Step{agenttest.FailedWrite("a.txt")}},
	{vocab.VerdictRecovered, []agenttest.Step{agenttest.FailedWrite("a.txt"), agenttest.LLM(), agenttest.Write("a.txt")}},
	{vocab.VerdictFailed, []agenttest.Step{agenttest.FailedWrite("a.txt"), agenttest.FailedWrite("b.txt"), agenttest.Write("b.txt")}},
}

// Runs makes traces number first to first+count-1, of 7 to 17 spans each, all in the past.
// About half leave a failed write unredone.
func Runs(seed, first uint64, count int) []Run {
	random := rand.New(rand.NewPCG(seed, first))
	runs := make([]Run, count)
	for i := range runs {
		story := stories[random.IntN(len(stories))]
		steps := slices.Clone(story.steps)
		for turn := range 1 + random.IntN(5) {
			think := agenttest.LLM().WithInt("gen_ai.usage.input_tokens", 1+random.Int64N(1000))
			steps = append(steps, think, agenttest.Write(fmt.Sprintf("notes/%d.txt", turn)))
		}
		steps = append(steps, agenttest.Write("done.txt"))
		trace := first + uint64(i)
		runs[i] = Run{Key: Key(trace), Spans: agenttest.Run(steps...).Spans(trace, agenttest.Past), Want: story.want}
	}
	return runs
}

// Interleave mixes runs into batches as a busy service does: open runs at a time
// are under way, and each keeps the order of its own spans.
func Interleave(seed uint64, runs []Run, open, batchSize int) []ptrace.Traces {
	random := rand.New(rand.NewPCG(seed, 0))
	var (
		spans    []ptrace.Span
		underWay [][]ptrace.Span
	)
	for len(runs) > 0 || len(underWay) > 0 {
		if len(runs) > 0 && len(underWay) < open {
			underWay, runs = append(underWay, runs[0].Spans), runs[1:]
			continue
		}
		i := random.IntN(len(underWay))
		spans, underWay[i] = append(spans, underWay[i][0]), underWay[i][1:]
		if len(underWay[i]) == 0 {
			underWay = slices.Delete(underWay, i, i+1)
		}
	}
	return Batches(spans, batchSize)
}

// Heads joins the heads of runs.
func Heads(runs []Run) []ptrace.Span { return join(runs, Run.Head) }

// Tails joins the tails of runs.
func Tails(runs []Run) []ptrace.Span { return join(runs, Run.Tail) }

// Whole joins all spans of runs.
func Whole(runs []Run) []ptrace.Span {
	return join(runs, func(run Run) []ptrace.Span { return run.Spans })
}

func join(runs []Run, part func(Run) []ptrace.Span) []ptrace.Span {
	var spans []ptrace.Span
	for _, run := range runs {
		spans = append(spans, part(run)...)
	}
	return spans
}

// Batches cuts spans into requests.
func Batches(spans []ptrace.Span, batchSize int) []ptrace.Traces {
	var batches []ptrace.Traces
	for chunk := range slices.Chunk(spans, batchSize) {
		batches = append(batches, agenttest.Batch(chunk...))
	}
	return batches
}
