package engine_test

import (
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

func TestVerdictSpanSitsUnderTheTopSpan(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Plain("POST", Plain("auth"), Run(FailedWrite("a")).Edit(func(span ptrace.Span) {
		span.SetFlags(0x101)
		span.TraceState().FromRaw("ot=th:8")
	})))
	top := spans[len(spans)-2]
	r.send(spans...)
	r.expect(grace, "failed/unresolved_action root 1")

	span := r.last().span
	assert.Equal(t, "verdict failed", span.Name())
	assert.Equal(t, ptrace.StatusCodeError, span.Status().Code())
	assert.Equal(t, top.SpanID(), span.ParentSpanID())
	assert.Equal(t, top.StartTimestamp(), span.StartTimestamp())
	assert.Equal(t, top.StartTimestamp()+1, span.EndTimestamp())
	assert.Equal(t, top.Flags(), span.Flags())
	assert.Equal(t, "ot=th:8", span.TraceState().AsRaw())
	assert.Equal(t, SpanID(5), vocab.SpanID(span.Links().At(0).SpanID()))
}

func TestOnlyNewEvidenceRevises(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run(FailedWrite("a"), Plain("SELECT"), Write("a")))
	r.send(spans[0], spans[1], spans[4], spans[5])
	r.expect(grace, "failed/unresolved_action root 1")

	r.send(spans[0], spans[2], spans[5])
	r.expect(grace)

	r.send(spans[3])
	r.expect(grace, "recovered/redone root 2")
	assert.NotEqual(t, r.verdicts[0].span.SpanID(), r.last().span.SpanID())
}

func TestSlowToolEndsInTheRightVerdict(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run(FailedWrite("a")))
	r.send(spans[0])
	r.expect(idleTimeout, "unknown/never_ended idle 1")
	r.expect(time.Hour)
	r.send(spans[1:]...)
	r.expect(grace, "failed/unresolved_action root 2")

	var tallies wire.Tallies
	require.NoError(t, tallies.Decode(r.last().span))
	taken := tallies.Entries[0]
	assert.Equal(t, report.Series{Metric: vocab.MetricRuns, Verdict: vocab.VerdictUnknown, Reason: vocab.ReasonNeverEnded}, taken.Series)
	assert.Equal(t, int64(-1), taken.Count)
	assert.Empty(t, taken.Agent, "taken back under the labels that it was added with")
	for _, entry := range tallies.Entries[1:] {
		assert.Positive(t, entry.Count, entry.Series)
		assert.Equal(t, "coder", entry.Agent)
	}
}

func TestRenamedRunSupersedesItsOldID(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run(Write("a")).With("runfailure.run.id", "job"))
	r.send(spans[:2]...)
	r.expect(idleTimeout, "unknown/never_ended idle 1")
	r.send(spans[3])
	r.expect(grace, "clean/clean root 2")
	r.send(spans[2])
	r.expect(grace, "clean/clean root 3")
	assert.Equal(t, "job", r.last().Run.ID)
	assert.Equal(t, []string{TraceID(1).String()}, r.last().Supersedes)
}

func TestRunIDJoinsTraces(t *testing.T) {
	for name, id := range map[string]string{"its own": "job", "the first trace's": TraceID(1).String()} {
		t.Run(name, func(t *testing.T) {
			r := startRig(t)
			first := Run(FailedWrite("a"))
			if id == "job" {
				first = first.With("runfailure.run.id", id)
			}
			r.send(spansOf(1, first)...)
			r.expect(grace, "failed/unresolved_action root 1")

			second := spansOf(2, Run(Write("a").With("runfailure.run.id", id)).With("runfailure.run.id", id))
			r.send(second[1])
			r.expect(2 * lateWindow)
			r.send(second...)
			r.expect(grace, "recovered/redone root 2")
			r.expect(lateWindow)
			assert.Zero(t, r.Memory())
		})
	}
}

func chat(step Step) Step { return step.With("gen_ai.conversation.id", "chat") }

func TestResume(t *testing.T) {
	paused := spansOf(1, chat(Agent(LLM(), FailedWrite("a"), PausedWrite("b"))))
	resumed := spansOf(3, chat(Agent(Write("b"), LLM())))
	t.Run("days later", func(t *testing.T) {
		r := startRig(t)
		r.send(paused...)
		r.expect(grace, "waiting/user root 1")
		r.send(spansOf(2, chat(Run(Write("c"))))...)
		r.expect(grace, "clean/clean root 1")
		r.expect(waitWindow - time.Hour)
		r.send(resumed...)
		r.expect(grace, "failed/unresolved_action root 2")
		assert.Equal(t, TraceID(1).String(), r.last().Run.ID)
		assert.Equal(t, TraceID(1), r.last().Evidence[0].TraceID)
	})
	t.Run("not of a cancelled run", func(t *testing.T) {
		r := startRig(t)
		r.send(spansOf(1, chat(Agent(LLM(), PausedWrite("b"))).Threw("AbortError", "aborted"))...)
		r.send(resumed...)
		r.expect(grace, "cancelled/cancelled root 1", "clean/clean root 1")
	})
	t.Run("before its pause arrives", func(t *testing.T) {
		r := startRig(t)
		r.send(resumed...)
		r.expect(grace, "clean/clean root 1")
		r.send(paused...)
		r.expect(grace, "failed/unresolved_action root 2")
		assert.Equal(t, []string{TraceID(3).String()}, r.last().Supersedes)
	})
}

// A store keeps the highest revision under an id, and that includes the one that superseded it.
func TestSupersededIDThatComesBackOutranksItsSuccessor(t *testing.T) {
	paused := spansOf(1, Agent(chat(LLM()), PausedWrite("b")).Threw("AbortError", "aborted"))
	resumed := spansOf(3, chat(Agent(Write("b"), FailedWrite("c"), LLM())))
	r := startRig(t)
	r.send(paused[:2]...)
	r.send(resumed...)
	r.expect(idleTimeout, "unknown/never_ended idle 1")
	require.Equal(t, []string{TraceID(3).String()}, r.last().Supersedes)

	r.send(paused[2])
	require.ElementsMatch(t, []string{"cancelled/cancelled root 2", "failed/unresolved_action root 2"}, r.after(grace))
	assert.Len(t, r.latest(), 2)
}

func TestTenantsAreApartAndBounded(t *testing.T) {
	r := startRig(t, func(s *settings) { s.MaxTenants = 2 })
	r.sendAs("a", spansOf(1, Run(FailedWrite("f")))...)
	r.sendAs("b", spansOf(1, Run(Write("f")))...)
	r.sendAs("c", spansOf(1, Run())...)
	r.expect(grace, "failed/unresolved_action root 1", "clean/clean root 1")
	assert.Equal(t, 3, r.unjudged)
	for _, v := range r.verdicts {
		assert.Equal(t, v.Tenant, string(v.sentAs))
		assert.Equal(t, v.Tenant == "x-tenant=a", v.Verdict == vocab.VerdictFailed)
	}

	r.expect(lateWindow)
	r.sendAs("c", spansOf(2, Run())...)
	r.after(time.Second)
	r.sendAs("c", Run().Spans(3, r.clock.Now())...)
	r.expect(grace, "clean/clean root 1")
}
