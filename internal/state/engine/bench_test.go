package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const benchBatch = 512

// interleaved returns batches in which so many runs are open at any time.
func interleaved(runs, open, rounds int) (batches []ptrace.Traces, spans int) {
	random := rand.New(rand.NewPCG(1, 1))
	var active [][]ptrace.Span
	var sent []ptrace.Span
	for started := 0; started < runs || len(active) > 0; {
		for ; started < runs && len(active) < open; started++ {
			active = append(active, benchRun(random, rounds).With("gen_ai.conversation.id", fmt.Sprint(started)).Spans(uint64(started), Past))
		}
		i := random.IntN(len(active))
		if sent, active[i] = append(sent, active[i][0]), active[i][1:]; len(active[i]) == 0 {
			active[i], active = active[len(active)-1], active[:len(active)-1]
		}
		if spans++; len(sent) == benchBatch || started == runs && len(active) == 0 {
			batches, sent = append(batches, Batch(sent...)), sent[:0]
		}
	}
	return batches, spans
}

func benchRun(random *rand.Rand, rounds int) Step {
	tools := []string{"search", "read_file", "write_file", "http_get", "sql_query", "send_email"}
	var steps []Step
	for range rounds {
		call := Tool(tools[random.IntN(len(tools))],
			fmt.Sprintf(`{"path":"src/%d.go","content":%q}`, random.IntN(100), strings.Repeat("word ", 45)),
			fmt.Sprintf(`{"text":%q}`, strings.Repeat("word ", 150)))
		if random.IntN(20) == 0 {
			call = call.Failed("no")
		}
		steps = append(steps, LLM().Finish("tool_calls").WithInt("gen_ai.usage.input_tokens", 500), call)
	}
	return Agent(steps...)
}

// BenchmarkRuns measures a span's whole cost: reading, keeping, judging and encoding the verdict.
func BenchmarkRuns(b *testing.B) {
	for _, c := range []struct {
		name               string
		runs, open, rounds int
		storage            bool
	}{
		{"usual", 2000, 200, 10, false},
		{"storage", 2000, 200, 10, true},
		{"ten times the open runs", 2000, 2000, 10, false},
		{"ten times the calls", 200, 200, 100, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			batches, spans := interleaved(c.runs, c.open, c.rounds)
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				r := startRig(b)
				if c.storage {
					r = startDurable(b).rig
				}
				r.discard = true
				copies := make([]ptrace.Traces, len(batches))
				for i := range batches {
					copies[i] = ptrace.NewTraces()
					batches[i].CopyTo(copies[i])
				}
				b.StartTimer()
				for _, batch := range copies {
					require.NoError(b, r.ConsumeTraces(b.Context(), batch))
					r.after(100 * time.Millisecond)
				}
				r.after(grace)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*spans), "ns/span")
		})
	}
}

func otherTraffic(spans int) ptrace.Traces {
	var all []ptrace.Span
	for trace := range uint64(spans / 2) {
		all = append(all, Plain("GET /", Plain("SELECT").With("db.system.name", "postgresql")).With("http.request.method", "GET").Spans(1000+trace, Past)...)
	}
	return Batch(all...)
}

func busyRig(tb testing.TB) *rig {
	tb.Helper()
	r := startRig(tb)
	for trace := range uint64(200) {
		r.send(Unsent(LLM()).Spans(trace, Past)...)
	}
	r.discard = true
	return r
}

func BenchmarkOtherTraffic(b *testing.B) {
	r, batch := busyRig(b), otherTraffic(benchBatch)
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, r.ConsumeTraces(b.Context(), batch))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*benchBatch), "ns/span")
}

func TestOtherTrafficAllocatesNothingPerSpan(t *testing.T) {
	const spans = 10_000
	r, batch := busyRig(t), otherTraffic(spans)
	allocations := testing.AllocsPerRun(20, func() { assert.NoError(t, r.ConsumeTraces(t.Context(), batch)) })
	// Under the race detector, pools drop items at random and buffers grow again.
	assert.Less(t, allocations, 50.0)
}
