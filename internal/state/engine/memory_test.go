package engine_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/tracker"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

const smallLimit = 256 << 10

func smallMemory(s *settings) { s.MaxMemory = smallLimit }

var silentFailure = Run(FailedWrite("a"), Write("b"))

func TestOverloadNeverClearsARun(t *testing.T) {
	const runs = 3000
	r := startRig(t, smallMemory)
	for _, part := range [][2]int{{0, 2}, {2, 5}} {
		for trace := range uint64(runs) {
			r.send(silentFailure.Spans(trace, Past)[part[0]:part[1]]...)
			require.LessOrEqual(t, r.Memory(), int64(smallLimit))
		}
	}
	r.after(idleTimeout)

	assert.Positive(t, r.evictions[tracker.EvictionRemnant], "tombstones should have run out")
	assert.Len(t, r.latest(), runs)
	whole := 0
	for _, v := range r.verdicts {
		require.Contains(t, []vocab.Reason{vocab.ReasonEvidenceLost, vocab.ReasonUnresolvedAction}, v.Reason)
		if v.Reason == vocab.ReasonUnresolvedAction {
			whole++
		}
	}
	assert.Positive(t, whole, "the oldest runs should be left whole")

	r.send(Run().Spans(runs, Past)...)
	assert.Contains(t, r.after(grace), "clean/clean root 1", "new runs are judged as soon as the overload is over")
}

func TestEndedRunsOfTheLargestTenantGoFirst(t *testing.T) {
	r := startRig(t, smallMemory, longMemory)
	open, ended := silentFailure.Spans(0, Past), silentFailure.Spans(1, Past)
	r.sendAs("large", open[:2]...)
	r.sendAs("small", ended...)
	for trace := range uint64(500) {
		r.sendAs("large", Run().Spans(2+trace, Past)...)
		r.after(time.Second)
	}
	r.after(grace)
	assert.Positive(t, r.evictions[tracker.EvictionEnded])
	assert.Len(t, r.evictions, 1)

	r.sendAs("large", open[2:]...)
	r.sendAs("small", ended...)
	r.expect(grace, "failed/unresolved_action root 1")
}

// evictWaitingRun sends a run that waits, and crowds it out.
func (r *rig) evictWaitingRun(spans ...ptrace.Span) {
	r.send(spans...)
	require.Len(r.t, r.after(orphanGrace), 1)
	require.Equal(r.t, vocab.VerdictWaiting, r.last().Verdict)
	for trace := uint64(10); r.evictions[tracker.EvictionWaiting] == 0; trace++ {
		r.send(Run().Spans(trace, Past)...)
	}
}

func TestResumeOfAnEvictedRunIsNotCleared(t *testing.T) {
	paused := spansOf(0, chat(Agent(chat(LLM()), FailedWrite("a"), PausedWrite("b"))))
	repeatsTheCall := spansOf(1, chat(Agent(Write("b"), LLM())))
	requireLost := func(r *rig, rest []ptrace.Span) {
		r.t.Helper()
		r.send(rest...)
		r.after(grace)
		latest := r.latest()[TraceID(0).String()]
		if own, isRun := r.latest()[rest[0].TraceID().String()]; isRun {
			latest = own
		}
		assert.Equal(r.t, vocab.ReasonEvidenceLost, latest.Reason)
		assert.Equal(r.t, vocab.LossMemory, latest.Loss)
	}
	t.Run("that repeats the call", func(t *testing.T) {
		r := startRig(t, smallMemory)
		r.evictWaitingRun(paused...)
		requireLost(r, repeatsTheCall)
	})
	t.Run("that only says that it resumes", func(t *testing.T) {
		r := startRig(t, smallMemory)
		r.evictWaitingRun(paused...)
		r.send(spansOf(1, chat(Agent(LLM())).With("mastra.span.type", "agent_run").WithBool("mastra.metadata.resumed", true))...)
		r.after(grace)
		assert.NotContains(t, r.latest(), TraceID(1).String())
		assert.Equal(t, vocab.LossMemory, r.latest()[TraceID(0).String()].Loss)
	})
	t.Run("whose top span came after the eviction", func(t *testing.T) {
		r := startRig(t, smallMemory)
		r.evictWaitingRun(paused[:3]...)
		r.send(paused[3:]...)
		r.after(grace)
		r.after(time.Hour)
		requireLost(r, repeatsTheCall)
		r.after(lateWindow)
		r.after(waitWindow)
		r.after(waitWindow)
		assert.Zero(t, r.Memory())
	})
	t.Run("that waited for days with no waiting call", func(t *testing.T) {
		r := startRig(t, smallMemory)
		named := func(step Step) Step { return step.With("runfailure.run.id", TraceID(1).String()) }
		r.evictWaitingRun(spansOf(0, named(Run(FailedWrite("a"), Interaction("q", "requested"))))...)
		r.after(grace)
		r.after(waitWindow - time.Hour)
		requireLost(r, spansOf(1, named(Run(Interaction("q", "approved")))))
	})
}

func TestFullOutboxHoldsSendersBackAndLosesNoVerdict(t *testing.T) {
	r := startRig(t, smallMemory)
	r.downstream = func(traces ptrace.Traces) error {
		for range wire.VerdictSpans(traces) {
			return errBusy
		}
		return nil
	}
	var (
		sent uint64
		err  error
	)
	for ; err == nil; sent++ {
		require.Less(t, sent, uint64(10_000))
		err = r.ConsumeTraces(t.Context(), Batch(silentFailure.Spans(sent, Past)...))
		r.after(time.Second)
	}
	require.ErrorIs(t, err, errBusy)
	assert.LessOrEqual(t, r.Memory(), int64(smallLimit*5/4))

	r.downstream = nil
	r.after(time.Minute)
	r.after(grace)
	assert.Len(t, r.latest(), int(sent)-1)
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestHeapKeptForACallIsSmallAndAccountedFor(t *testing.T) {
	const runs, rounds = 300, 10
	for _, payload := range []int{100, 100_000} {
		text := strings.Repeat("x", payload)
		var steps []Step
		for i := range rounds {
			arguments := fmt.Sprintf(`{"path":"src/%d.go","content":%q}`, i, text)
			steps = append(steps, chat(LLM().Finish("tool_calls")), chat(Tool("write_file", arguments, text).With("gen_ai.tool.call.id", fmt.Sprint(i))))
		}
		r := startRig(t)
		r.send(Run().Spans(runs, Past)...)
		before := liveHeap()
		for trace := range uint64(runs) {
			r.send(Agent(steps...).Spans(trace, Past)...)
		}
		r.after(grace)
		r.verdicts = nil
		kept := liveHeap() - before

		t.Logf("payload %d: %d bytes kept and %d accounted for, a call", payload, kept/(runs*rounds*2), r.Memory()/(runs*rounds*2))
		assert.LessOrEqual(t, kept/(runs*rounds*2), int64(256))
		assert.LessOrEqual(t, kept, r.Memory()*5/4)
		runtime.KeepAlive(steps)
	}
}

func TestResendOfAnEvictedEndedRunIsNotCleared(t *testing.T) {
	r := startRig(t, smallMemory)
	spans := silentFailure.Spans(0, Past)
	r.send(spans...)
	r.expect(grace, "failed/unresolved_action root 1")
	for trace := uint64(1); r.evictions[tracker.EvictionEnded] == 0; trace++ {
		r.send(Unsent(LLM()).Spans(trace, Past)...)
	}
	r.send(spans[2:]...)
	r.after(grace)
	assert.Equal(t, vocab.ReasonEvidenceLost, r.latest()[TraceID(0).String()].Reason)
}

func TestEvictedEndedRunIsNotClearedByItsNextTraceOrAResend(t *testing.T) {
	for _, restart := range []bool{false, true} {
		d := startDurable(t, smallMemory)
		named := func(step Step, trace uint64) []ptrace.Span {
			return step.With("runfailure.run.id", "job").Spans(trace, d.clock.Now())
		}
		unnamed := silentFailure.Spans(1, Past)
		d.send(slices.Concat(named(silentFailure, 0), unnamed)...)
		d.after(grace)
		for trace := uint64(10); d.evictions[tracker.EvictionEnded] < 10; trace++ {
			d.send(Run().Spans(trace, Past)...)
			d.after(100 * time.Millisecond)
		}
		if restart {
			d.crash()
			d.after(0)
		}
		d.send(slices.Concat(named(Run(), 2), unnamed[2:], Run().Spans(3, d.clock.Now()))...)
		d.after(grace)
		latest := d.latest()
		assert.Equal(t, vocab.ReasonUnresolvedAction, latest["job"].Reason, "restart: %v", restart)
		assert.Equal(t, vocab.ReasonUnresolvedAction, latest[TraceID(1).String()].Reason, "restart: %v", restart)
		assert.Equal(t, vocab.ReasonClean, latest[TraceID(3).String()].Reason, "restart: %v", restart)
	}
}

// sendMany adds copies of one span to trace 0, below its span 1.
func (r *rig) sendMany(step Step, count uint64) {
	const batchSize = 500
	batch := Batch(slices.Repeat(Unsent(step).Spans(0, Past), batchSize)...)
	for sent := uint64(0); sent < count; sent += batchSize {
		for i, span := range batch.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
			span.SetSpanID([8]byte(SpanID(100 + sent + uint64(i))))
		}
		require.NoError(r.t, r.ConsumeTraces(r.t.Context(), batch))
	}
}

func TestTraceTooLargeToJudgeWithinTheLimitIsEvicted(t *testing.T) {
	const limit = 16 << 20
	r := startRig(t, func(s *settings) { s.MaxMemory = limit })
	r.sendMany(Write("a"), 30_000)
	require.NotEmpty(t, r.verdicts)
	first := r.verdicts[0]
	assert.Equal(t, vocab.ClosedByLimit, first.ClosedBy)
	assert.Less(t, first.Tool.Calls*int64(unsafe.Sizeof(record.Record{})), int64(limit), "decoded records")
}

func TestEndlessDatabaseSpansCostARunNeitherMemoryNorItsVerdict(t *testing.T) {
	r := startRig(t)
	spans := silentFailure.Spans(0, Past)
	r.send(spans[:2]...)
	r.sendMany(Plain("SELECT"), 150_000)
	full := r.Memory()
	r.sendMany(Plain("SELECT"), 300_000)
	assert.Less(t, r.Memory(), full*11/10)
	assert.Less(t, r.Memory(), r.settings.MaxMemory/2)
	r.send(spans[2:]...)
	r.expect(grace, "failed/unresolved_action root 1")
}

func TestRunIDThatNeverChangesCannotGrowWithoutBound(t *testing.T) {
	r := startRig(t, func(s *settings) { s.MaxMemory = 8 << 20 })
	for trace := range uint64(400) {
		r.send(Run(Write("a")).With("runfailure.run.id", "same").Spans(trace, Past)...)
		r.after(time.Second)
	}
	r.after(grace)
	assert.Equal(t, vocab.ReasonEvidenceLost, r.last().Reason)
	assert.Less(t, r.last().Tool.Calls, int64(300))
}
