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
