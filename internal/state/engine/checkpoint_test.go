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
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func checkpoint(id string) Step { return Plain("checkpoint").With(wire.AttrCheckpoint, id) }

// ask sends spans, and returns the answers that they bring with no time passing.
func (r *rig) ask(spans ...ptrace.Span) []report.Checkpoint {
	r.t.Helper()
	r.answers = nil
	r.send(spans...)
	for {
		select {
		case <-r.Asked():
			r.Answer(r.t.Context())
		default:
			return r.answers
		}
	}
}

func (r *rig) askOne(spans ...ptrace.Span) report.Checkpoint {
	r.t.Helper()
	answers := r.ask(spans...)
	require.Len(r.t, answers, 1)
	return answers[0]
}

func TestCheckpointSavesARunThatIsThenCountedOnce(t *testing.T) {
	d := startDurable(t)
	spans := spansOf(0, Run(Tool("send_mail", `{"to":"x"}`, "sent"), FailedWrite("secret"), LLM(), checkpoint("a"), Write("secret"), checkpoint("b")))
	first := d.askOne(spans[:5]...)
	assert.Equal(t, vocab.VerdictFailed, first.Verdict)
	assert.Contains(t, first.Summary, "The run so far has 1 failed action it did not redo")
	assert.Equal(t, "The task is not done. This failed and was not redone: write_file (tool call 2 of 2, permission). "+
		"Redo it, or tell the user plainly that it failed. Do not repeat what succeeded: send_mail (tool call 1 of 2).", first.Advice)

	d.crash()
	assert.Equal(t, vocab.VerdictRecovered, d.askOne(spans[5:7]...).Verdict)
	assert.Empty(t, d.ask(spans[4]), "a repeated id keeps its first answer")
	d.send(spans[7:]...)
	d.expect(grace, "recovered/redone root 1")
	assert.Equal(t, report.Checkpoints{Total: 2, Failed: 1}, d.last().Checkpoints)
	assert.Equal(t, int64(1), d.totals()[report.Series{Metric: vocab.MetricCheckpointFailedRuns}])

	assert.Equal(t, vocab.VerdictRecovered, d.askOne(spansOf(0, Unsent(checkpoint("late")).With("x", "y"))[0]).Verdict)
	assert.Empty(t, d.after(idleTimeout), "a checkpoint takes no revision")
}

func TestCheckpointLeavesOutTheEndingAndWhatCameAfterIt(t *testing.T) {
	for name, test := range map[string]struct {
		run  Step
		want vocab.Verdict
	}{
		"a model call that failed":  {Agent(LLM(), LLM().Failed("429"), checkpoint("a")), vocab.VerdictRecovered},
		"asked from inside a tool":  {Unsent(Ask("final_result", "{}"), checkpoint("a")), vocab.VerdictClean},
		"a redo in the same batch":  {Run(FailedWrite("a"), checkpoint("a"), Write("a")), vocab.VerdictFailed},
		"a subagent's failure":      {Unsent(Run(FailedWrite("a")), LLM(), checkpoint("a")), vocab.VerdictFailed},
		"another job of the worker": {Unsent(job(0, FailedWrite("a")), Unsent(LLM(), checkpoint("a"))), vocab.VerdictClean},
		"a run never seen":          {Unsent(checkpoint("a")), vocab.VerdictUnknown},
	} {
		assert.Equal(t, test.want, startRig(t).askOne(spansOf(0, test.run)...).Verdict, name)
	}
}

func TestCheckpointWaitsForTheCallsThatItAnnounces(t *testing.T) {
	spans := spansOf(0, Unsent(LLM(), Write("a"), FailedWrite("b"), checkpoint("a").WithInt(wire.AttrCheckpointToolCalls, 2)))
	r := startRig(t)
	assert.Empty(t, r.ask(spans[3]))
	assert.Empty(t, r.ask(spans[:2]...))
	assert.Equal(t, vocab.VerdictFailed, r.askOne(spans[2]).Verdict)

	r = startRig(t)
	assert.Empty(t, r.ask(spans[0], spans[1], spans[3]))
	r.after(grace - time.Second)
	assert.Empty(t, r.answers)
	r.after(time.Second)
	require.Len(t, r.answers, 1)
	assert.Equal(t, vocab.VerdictUnknown, r.answers[0].Verdict)
	assert.Equal(t, "The telemetry of 1 tool call did not arrive in time", r.answers[0].Summary)
	assert.Contains(t, r.answers[0].Hint, "Flush")
}

func TestHookAsksAboutItsConversationsLatestRun(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(0, chat(Run()))...)
	r.send(spansOf(1, Unsent(chat(LLM()), FailedWrite("a")))...)
	answer := r.askOne(spansOf(2, chat(checkpoint("a")))...)
	assert.Equal(t, vocab.VerdictFailed, answer.Verdict)
	assert.Equal(t, TraceID(1), answer.Run.TraceID)

	nextTurn := chat(checkpoint("b")).WithInt(wire.AttrCheckpointSince, Past.Add(3*time.Minute).UnixNano())
	assert.Empty(t, r.ask(spansOf(4, nextTurn)...), "an earlier turn is not the one asked about")
	r.after(grace)
	require.Len(t, r.answers, 1)
	assert.Equal(t, vocab.VerdictUnknown, r.answers[0].Verdict)

	r.sendAs("other", spansOf(5, chat(checkpoint("c")))...)
	r.after(0)
	assert.Equal(t, vocab.VerdictUnknown, r.answers[1].Verdict)
	assert.Equal(t, "x-tenant=other", r.answers[1].Tenant)
	r.after(idleTimeout)
	assert.Len(t, r.latest(), 2, "a checkpoint is never a run")
}

func TestCheckpointBehindKafkaIsNotAnsweredForARunThatMayHaveBeenFollowed(t *testing.T) {
	job := func(step Step) Step { return step.With(wire.AttrRunID, "job") }
	for name, named := range map[string]func(Step) Step{"conversation": chat, "run id": job} {
		t.Run(name, func(t *testing.T) {
			r := startRig(t)
			r.consume(0, 0, spansOf(0, named(Run(Write("a"))))...)
			r.consume(0, 1, spansOf(1, named(checkpoint("any")))...)
			r.after(0)
			r.consume(0, 2, spansOf(2, named(checkpoint("dated")).WithInt(wire.AttrCheckpointSince, Past.UnixNano()))...)
			r.after(0)
			require.Len(t, r.answers, 2)
			assert.Equal(t, vocab.VerdictUnknown, r.answers[0].Verdict)
			assert.Contains(t, r.answers[0].Hint, "trace id")
			assert.Equal(t, vocab.VerdictClean, r.answers[1].Verdict, "the time says which run is meant")
		})
	}
}

func TestCheckpointOfAnEvictedRunIsUnknown(t *testing.T) {
	r := startRig(t, func(s *settings) { s.MaxMemory = 1000 })
	spans := spansOf(0, Unsent(LLM(), FailedWrite("a"), LLM(), checkpoint("a")))
	r.send(spans[:2]...)
	assert.Equal(t, vocab.VerdictUnknown, r.askOne(spans[2:]...).Verdict)
}

func TestCheckpointsAreBoundedForARun(t *testing.T) {
	const asked, answered = 300, 256
	steps := []Step{LLM()}
	for i := range asked {
		steps = append(steps, Write("a"), checkpoint(fmt.Sprint(i)))
	}
	r := startRig(t)
	answers := r.ask(spansOf(0, Agent(append(steps, LLM())...))...)
	require.Len(t, answers, asked)
	assert.Equal(t, answered, slices.IndexFunc(answers, func(a report.Checkpoint) bool { return a.Verdict == vocab.VerdictUnknown }))
	r.expect(grace, cleared)
	assert.Equal(t, int64(answered), r.last().Checkpoints.Total)
}

func named(runID string, step Step) Step { return step.With("runfailure.run.id", runID) }

func TestCheckpointThatNamesItsRunIsAboutNoOther(t *testing.T) {
	for name, test := range map[string]struct {
		worker Step
		want   vocab.Verdict
	}{
		"a job that has sent nothing": {Unsent(named("a", LLM()), named("b", checkpoint("q"))), vocab.VerdictUnknown},
		"a job beside a later one":    {Unsent(named("b", FailedWrite("x")), named("a", LLM()), named("b", checkpoint("q"))), vocab.VerdictFailed},
	} {
		assert.Equal(t, test.want, startRig(t).askOne(spansOf(0, test.worker)...).Verdict, name)
	}
}

func TestCheckpointLendsItsNamesToTheSpansThatAwaitThem(t *testing.T) {
	for name, test := range map[string]struct{ earlier, open Step }{
		"a run id":       {job(0, FailedWrite("a")), Unsent(LLM(), named("job-0", checkpoint("q")))},
		"a conversation": {chat(Agent(LLM(), FailedWrite("a"), PausedWrite("b"))), Unsent(Write("b"), LLM(), chat(checkpoint("q")))},
	} {
		r := startRig(t)
		r.send(spansOf(0, test.earlier)...)
		r.after(grace)
		assert.Equal(t, vocab.VerdictFailed, r.askOne(spansOf(1, test.open)...).Verdict, name)
	}
}

func TestHookIsNotAnsweredForAnOlderRunThatWasRepacked(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(0, Unsent(chat(job(0)), job(1)))...)
	r.after(grace)
	r.send(spansOf(1, Unsent(chat(LLM()), FailedWrite("a")))...)
	r.after(orphanGrace)
	assert.Equal(t, vocab.VerdictFailed, r.askOne(spansOf(2, chat(checkpoint("a")))...).Verdict)
}

func askingJobs(jobs int) []ptrace.Span {
	all := make([]Step, jobs)
	for i := range all {
		all[i] = job(i, FailedWrite("a"), checkpoint(fmt.Sprint(i)))
	}
	return spansOf(0, Unsent(all...))
}

func TestJobsOfOneTraceDoNotUseUpEachOthersCheckpoints(t *testing.T) {
	const jobs = 300
	answers := startRig(t).ask(askingJobs(jobs)...)
	require.Len(t, answers, jobs)
	for i, answer := range answers {
		require.Equal(t, fmt.Sprint("job-", i), answer.Run.ID)
		require.Equal(t, vocab.VerdictFailed, answer.Verdict)
	}
}

func TestCheckpointsOfAFileCostInProportionToTheirNumber(t *testing.T) {
	allocations := func(jobs int) float64 {
		spans := askingJobs(jobs)
		return testing.AllocsPerRun(1, func() {
			r := newRig(t)
			r.StartOffline()
			r.send(spans...)
			require.NoError(t, r.Stop(t.Context()))
			require.Len(t, r.answers, jobs)
		})
	}
	assert.Less(t, allocations(200), 12*allocations(20))
}

func TestCheckpointsThatWaitHoldUpNoOther(t *testing.T) {
	r := startRig(t)
	var spans []ptrace.Span
	for trace := range uint64(200) {
		spans = append(spans, spansOf(1+trace, checkpoint(fmt.Sprint(trace)).WithInt(wire.AttrCheckpointToolCalls, 1))...)
	}
	assert.Equal(t, "q", r.askOne(append(spans, spansOf(0, Unsent(LLM(), checkpoint("q")))...)...).ID)
}

func TestCheckpointIsAnsweredAsSoonAsItsCallsComeInAnotherTrace(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(0, job(0))...)
	assert.Empty(t, r.ask(spansOf(2, named("job-0", checkpoint("q")).WithInt(wire.AttrCheckpointToolCalls, 1))...))
	assert.Equal(t, vocab.VerdictFailed, r.askOne(spansOf(1, job(0, FailedWrite("a")))...).Verdict)
}

func TestCheckpointOfATurnThatLostItsFirstStepsIsUnknown(t *testing.T) {
	items := codingCapture(t, "gemini-cli/tests_fixed.terminal").Items()
	whole := startRig(t)
	whole.play(t.Context(), Merge(items))
	whole.after(grace)
	run := whole.last().Run
	question := checkpoint("a").With("gen_ai.conversation.id", run.ConversationID).Spans(0, run.End())
	assert.Equal(t, whole.last().Verdict, whole.askOne(question...).Verdict)

	r := startRig(t)
	r.play(t.Context(), Merge(items[len(items)*3/4:]))
	r.ask(question...)
	r.after(grace)
	require.Len(t, r.answers, 1)
	assert.Equal(t, vocab.VerdictUnknown, r.answers[0].Verdict)
}
