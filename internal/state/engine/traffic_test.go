package engine_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/state/tracker"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func (r *rig) reasons() map[vocab.Reason]int {
	reasons := map[vocab.Reason]int{}
	for _, run := range r.latest() {
		reasons[run.Reason]++
	}
	return reasons
}

func job(n int, steps ...Step) Step {
	return Run(steps...).With("runfailure.run.id", fmt.Sprint("job-", n))
}

const spansPerJob = 4

// workerSpans is one trace of jobs whose own span never comes.
func workerSpans(jobs int, step Step) []ptrace.Span {
	all := make([]Step, jobs)
	for i := range all {
		all[i] = job(i, step)
	}
	return spansOf(0, Unsent(all...))
}

func TestSubagentsFailureOutlastsASlowModelCall(t *testing.T) {
	for _, restart := range []bool{false, true} {
		d := startDurable(t)
		spans := spansOf(0, Agent(Run(append(slices.Repeat([]Step{Write("b")}, 20), FailedWrite("a"))...), Run()))
		d.send(spans[:24]...)
		d.expect(orphanGrace, "failed/unresolved_action top 1")
		whole := d.Memory()
		d.after(idleTimeout)
		assert.Less(t, d.Memory(), whole)
		if d.after(time.Hour); restart {
			d.crash()
		}
		d.send(spans[24:]...)
		d.expect(grace, "failed/unresolved_action root 2")
		assert.Equal(t, vocab.LossExpired, d.last().Loss)

		atOnce := startRig(t)
		atOnce.send(spans...)
		atOnce.after(grace)
		assert.Equal(t, atOnce.totals(), d.totals(), "each call counts once")
	}
}

func TestRemnantGoesAfterMaxRunDuration(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(0, Unsent(silentFailure))...)
	r.after(orphanGrace)
	r.after(maxDuration - time.Second)
	assert.Positive(t, r.Memory())
	r.after(time.Second)
	assert.Zero(t, r.Memory())
}

func TestLateFailureOfAJobReplacesItsAllClear(t *testing.T) {
	r := startRig(t)
	for trace, step := range []Step{Write("a"), Write("b"), FailedWrite("c")} {
		r.send(job(0, step).Spans(uint64(trace), Past)...)
		r.after(grace)
		r.after(time.Duration(trace) * lateWindow)
	}
	assert.Equal(t, int64(1), r.last().Revision)
	assert.Equal(t, vocab.VerdictFailed, r.stored()["job-0"])
}

func TestChangedRulesClearNothing(t *testing.T) {
	refund := func(amount int) Step {
		return Tool("refund", fmt.Sprintf(`{"order_id":"o1","ref":"x","amount":%d}`, amount), "")
	}
	for want, calls := range map[string][2]Step{
		"failed/duplicate_write":  {refund(3), refund(3)},
		"unknown/evidence_lost":   {refund(3), refund(4)},
		"unknown/unverified_redo": {FailedWrite("a"), Write("a")},
		"clean/clean":             {refund(3).Threw("GraphInterrupt", "approve?"), refund(3)},
	} {
		d := durable{newRig(t), newDisk(t)}
		d.settings.Rules, d.reading.Classify.Tools = 1, []classify.Rule{{Name: "refund", Once: true}}
		d.crash()
		spans := spansOf(0, Run(calls[:]...))
		d.send(spans[:2]...)
		d.settings.Rules = 2
		d.reading.Classify.Tools = []classify.Rule{{Name: "refund", Once: true, Target: []string{"ref"}}, {Name: "write_file", Group: "other"}}
		d.crash()
		d.send(spans[2:]...)
		d.expect(grace, want+" root 1")
	}
}

func TestVerdictsOfOneTraceLeaveInSmallRequests(t *testing.T) {
	const jobs = 2500
	r := startRig(t)
	r.send(workerSpans(jobs, FailedWrite("a"))...)
	r.downstream = func(traces ptrace.Traces) error {
		assert.Less(t, (&ptrace.ProtoMarshaler{}).TracesSize(traces), 1_000_000)
		return nil
	}
	assert.Len(t, r.after(orphanGrace), jobs)
}

func TestWorkersTraceCostsNoMoreAsItGoesOn(t *testing.T) {
	const jobs, perTick = 3000, 10
	d := startDurable(t, func(s *settings) { s.MaxMemory = 4 << 20 })
	var memory []int64
	for batch := range slices.Chunk(workerSpans(jobs, Write("a")), perTick*spansPerJob) {
		d.send(batch...)
		d.after(grace)
		if memory = append(memory, d.Memory()); len(memory) == 200 {
			d.crash()
		}
	}
	d.after(orphanGrace)
	assert.Equal(t, map[vocab.Reason]int{vocab.ReasonClean: jobs}, d.reasons())
	assert.Len(t, d.verdicts, jobs)
	assert.Empty(t, d.evictions)
	assert.InEpsilon(t, memory[len(memory)/3], memory[len(memory)-1], 0.1)
	d.after(idleTimeout)
	assert.Zero(t, d.Memory())
}

func TestFiledRunIsRevisedByALateSpanAndNotByAResend(t *testing.T) {
	for _, restart := range []bool{false, true} {
		d := startDurable(t)
		spans := spansOf(0, Plain("nightly", job(0, FailedWrite("a"), Write("a")), job(1)))
		redo, root := spans[2], spans[len(spans)-1]
		d.send(slices.Delete(slices.Clone(spans), 2, 3)...)
		d.expect(grace, "failed/unresolved_action root 1", cleared)
		if restart {
			d.crash()
		}
		d.send(spans[0], spans[1], root)
		assert.Empty(t, d.after(orphanGrace))
		d.send(redo)
		d.expect(grace, "recovered/redone root 2")
	}
}

func TestEvictionOfAWorkersOpenJobSparesItsLaterOnes(t *testing.T) {
	r := startRig(t, smallMemory)
	spans := workerSpans(2, FailedWrite("a"))
	for trace := uint64(10); r.Memory() < smallLimit*3/4; trace++ {
		r.send(Unsent(LLM()).Spans(trace, Past)...)
	}
	r.send(spans[:2]...)
	for trace := uint64(1000); r.latest()[TraceID(0).String()].Revision == 0; trace++ {
		r.send(Unsent(LLM()).Spans(trace, Past)...)
	}
	r.after(idleTimeout)
	r.send(spans[2:]...)
	r.after(orphanGrace)
	assert.Equal(t, vocab.ReasonEvidenceLost, r.latest()["job-0"].Reason)
	assert.Equal(t, vocab.ReasonUnresolvedAction, r.latest()["job-1"].Reason)
}

func TestPauseDoesNotBindItsConversationsOtherRuns(t *testing.T) {
	const runs, pauses = 500, 100
	r := startRig(t, func(s *settings) { s.MaxMemory = 8 << 20 })
	for trace := range uint64(pauses) {
		r.send(spansOf(trace, chat(Agent(LLM(), PausedWrite(fmt.Sprint("asked", trace)))))...)
	}
	r.after(grace)
	for trace := range uint64(runs) {
		r.send(spansOf(pauses+trace, chat(Run(Write("a"))))...)
	}
	r.after(grace)
	assert.Equal(t, map[vocab.Reason]int{vocab.ReasonClean: runs, vocab.ReasonUser: pauses}, r.reasons())

	r.send(spansOf(pauses+runs, chat(Run(Write("asked0"))))...)
	r.expect(grace, "clean/clean root 2")
	assert.Equal(t, TraceID(0).String(), r.last().Run.ID, "the oldest pause is still found")
}

func TestStalePausesGoBeforeRunsThatHaveJustEnded(t *testing.T) {
	r := startRig(t, smallMemory)
	trace := uint64(0)
	for range 400 {
		trace++
		r.send(spansOf(trace, Agent(LLM(), PausedWrite("z")))...)
		r.after(grace)
	}
	for n := range 20 {
		for range 2 {
			trace++
			r.send(spansOf(trace, job(n, Write("a")))...)
			r.after(grace)
		}
		assert.Equal(t, int64(2), r.last().Tool.Calls)
		assert.Equal(t, vocab.ReasonClean, r.last().Reason)
	}
	assert.Positive(t, r.evictions[tracker.EvictionWaiting])
	assert.Zero(t, r.evictions[tracker.EvictionEnded])
}

func approvalChain(turns uint64) (spans []ptrace.Span) {
	for turn := range turns {
		spans = append(spans, spansOf(turn, chat(Agent(Write(fmt.Sprint(turn)), LLM(), PausedWrite(fmt.Sprint(turn+1)))))...)
	}
	return spans
}

func TestApprovalsCostInProportionToTheirNumber(t *testing.T) {
	allocations := func(turns uint64) float64 {
		spans := approvalChain(turns)
		return testing.AllocsPerRun(1, func() {
			r := newRig(t)
			r.StartOffline()
			r.send(spans...)
			require.NoError(t, r.Stop(t.Context()))
			require.Len(t, r.verdicts, 1)
		})
	}
	assert.Less(t, allocations(1000), 12*allocations(100))
}

func TestChainThatArrivesAtOnceIsOneRun(t *testing.T) {
	r := startRig(t)
	r.send(approvalChain(100)...)
	r.expect(grace, "waiting/user root 1")
	assert.Equal(t, int64(1), r.totals()[report.Series{Metric: vocab.MetricRuns, Verdict: vocab.VerdictWaiting, Reason: vocab.ReasonUser}])
}

func TestVerdictTakesTheTimeOfALongRunsEnd(t *testing.T) {
	r := startRig(t, func(s *settings) { s.DateAtEnd = func(lasted time.Duration) bool { return lasted > 0 } })
	r.send(spansOf(0, Run())...)
	r.after(grace)
	assert.WithinDuration(t, r.verdicts[0].Run.End(), r.last().span.StartTimestamp().AsTime(), time.Millisecond)
	assert.Positive(t, r.last().Run.Duration)
}

func TestRunWhoseParentIsStillOpenOutlastsASlowModelCall(t *testing.T) {
	for want, first := range map[string]Step{"clean/clean": Run(Write("a")), "recovered/redone": Run(FailedWrite("a"))} {
		spans := spansOf(0, Plain("workflow", first, Run(Write("a"))))
		r := startRig(t)
		r.send(spans[:spansPerJob]...)
		r.after(orphanGrace)
		r.after(idleTimeout / 2)
		r.send(spans[spansPerJob:]...)
		r.expect(grace, want+" root 2")

		atOnce := startRig(t)
		atOnce.send(spans...)
		atOnce.after(grace)
		assert.Equal(t, atOnce.totals(), r.totals(), "it counts as one run")
	}
}

func TestRunThatAnotherProcessStartedGoesAfterLateWindow(t *testing.T) {
	for name, run := range map[string]Step{
		"a remote parent": Run().Edit(remoteParent),
		"a server span":   Plain("POST /chat", Run()).Edit(func(span ptrace.Span) { span.SetKind(ptrace.SpanKindServer) }),
	} {
		r := startRig(t)
		r.send(spansOf(0, Unsent(run))...)
		r.after(orphanGrace)
		r.after(lateWindow)
		assert.Zero(t, r.Memory(), name)
	}
}

func remoteParent(span ptrace.Span) { span.SetFlags(0x300) }

func TestSpansAroundAWorkersJobsDoNotPileUp(t *testing.T) {
	for name, around := range map[string]func(Step) Step{
		"a consumer span": func(job Step) Step { return Plain("process", job).Edit(remoteParent) },
		"a chain":         func(job Step) Step { return Plain("chain", job).With("openinference.span.kind", "CHAIN") },
	} {
		jobs := make([]Step, 300)
		for i := range jobs {
			jobs[i] = around(job(i, Write("a")))
		}
		r := startRig(t)
		var memory []int64
		for batch := range slices.Chunk(spansOf(0, Unsent(jobs...)), spansPerJob+1) {
			r.send(batch...)
			r.after(time.Minute)
			memory = append(memory, r.Memory())
		}
		assert.Equal(t, map[vocab.Reason]int{vocab.ReasonClean: len(jobs)}, r.reasons(), name)
		assert.Less(t, slices.Max(memory), slices.Max(memory[:len(memory)/4])*11/10, name)
	}
}

func TestDailyRestartsKeepNothingForEver(t *testing.T) {
	const day = 23 * time.Hour
	for name, limit := range map[string]int64{"runs": 1 << 20, "marks": 1000} {
		d := startDurable(t, func(s *settings) { s.MaxMemory = limit })
		d.send(spansOf(0, chat(Agent(LLM(), PausedWrite("a"))))...)
		d.send(spansOf(1, Unsent(silentFailure))...)
		d.after(orphanGrace)
		for n := range uint64(10) {
			d.settings.MaxMemory = 1 << 20
			d.crash()
			d.after(day)
			d.send(spansOf(2+n, Run())...)
			d.after(grace)
			d.after(lateWindow)
		}
		assert.Zero(t, d.Memory(), name)
	}
}

func TestRunKeepsTheSpansAboveItWhenTheirRunIsLetGo(t *testing.T) {
	spans := spansOf(0, job(0, Unsent(Plain("GET"), LLM(), FailedWrite("a"))))
	d := startDurable(t)
	d.send(slices.Delete(slices.Clone(spans), 1, 2)...)
	d.expect(grace, "failed/unresolved_action root 1", cleared)
	d.crash()
	d.after(0)
	d.send(spans[1])
	assert.Empty(t, d.after(idleTimeout))
}

func TestSecondReviewInOneSweepSeesWhatTheFirstJoined(t *testing.T) {
	for trace := range uint64(8) {
		d := startDurable(t)
		d.send(spansOf(trace, chat(Agent(LLM(), job(0), PausedWrite("b"))))...)
		d.after(grace)
		d.send(spansOf(100+trace, chat(Agent(Write("b"), FailedWrite("c"), LLM())))...)
		d.crash()
		assert.Equal(t, []string{"failed/unresolved_action root 2"}, d.after(grace))
	}
}

func TestSpanAboveAFiledRunIsNotCountedInAnother(t *testing.T) {
	spans := spansOf(0, Plain("request", job(0, Tool("delegate", "{}", "", job(1)))))
	d := startDurable(t)
	for _, batch := range [][]ptrace.Span{spans[:5], spans[5:7], spans[7:]} {
		d.send(batch...)
		d.after(orphanGrace)
	}
	d.crash()
	d.after(grace)
	assert.Equal(t, map[vocab.Reason]int{vocab.ReasonClean: 2}, d.reasons())
}

func TestRemnantOfAnInnerRunLeavesTheOuterOneAlone(t *testing.T) {
	inner := named("inner", Plain("task", LLM(), FailedWrite("a"), LLM()))
	d := startDurable(t)
	d.send(spansOf(0, Unsent(Plain("request", Agent(LLM(), inner, PausedWrite("b"))).Edit(remoteParent)))...)
	d.expect(orphanGrace, "failed/unresolved_action top 1", "waiting/user top 1")
	d.after(lateWindow)
	d.crash()
	assert.Empty(t, d.after(idleTimeout))
}

func TestResendOfAFiledRunIsNoRunOnceThatIsLetGo(t *testing.T) {
	spans := workerSpans(3, Write("a"))
	r := startRig(t)
	for range 2 {
		r.send(spans[:2*spansPerJob]...)
		r.after(orphanGrace)
	}
	r.after(lateWindow)
	r.send(spans[2*spansPerJob:]...)
	r.expect(orphanGrace, "clean/clean top 1")
}

func TestJobThatIsTriedAgainInItsWorkersTraceEnds(t *testing.T) {
	spans := spansOf(0, Unsent(job(0, FailedWrite("a")), job(0, Write("a"))))
	r := startRig(t)
	r.send(spans[:spansPerJob]...)
	r.expect(orphanGrace, "failed/unresolved_action top 1")
	r.send(spans[spansPerJob:]...)
	r.expect(orphanGrace, "recovered/redone top 2")
}
