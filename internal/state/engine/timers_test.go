package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestEachTimerClosesItsRuns(t *testing.T) {
	for _, c := range []struct {
		run   Step
		quiet time.Duration
		want  string
	}{
		{Run(Write("a")), grace, "clean/clean root 1"},
		{Unsent(Run(Write("a"))), orphanGrace, "clean/clean top 1"},
		{Unsent(LLM(), PausedWrite("a")), orphanGrace, "waiting/user idle 1"},
		{Unsent(LLM(), Write("a")), idleTimeout, "unknown/never_ended idle 1"},
		{Unsent(LLM(), Unsent(Run())), idleTimeout, "unknown/never_ended idle 1"},
	} {
		t.Run(c.want, func(t *testing.T) {
			r := startRig(t)
			r.send(spansOf(1, c.run)...)
			assert.Equal(t, int64(1), r.OpenRuns())
			r.expect(c.quiet, c.want)
			assert.Zero(t, r.OpenRuns())
		})
	}
}

func TestNewSpansRestartTheQuietAndResendsDoNot(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run(Write("a")))
	r.send(spans[1:]...)
	r.expect(grace - time.Second)
	r.send(spans[0])
	r.expect(2 * time.Second)
	r.send(spans...)
	r.expect(grace-2*time.Second, "clean/clean root 1")
}

func TestOtherTrafficLeavesNoState(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(1, Run())...)
	r.expect(grace, "clean/clean root 1")
	r.expect(lateWindow)

	r.send(spansOf(2, Plain("GET /", Plain("SELECT")).Failed("500"))...)
	r.send(r.last().span)
	assert.Zero(t, r.Memory())
}

func TestRunsAreRememberedForTheirWindow(t *testing.T) {
	for name, c := range map[string]struct {
		run           Step
		quiet, window time.Duration
	}{
		"ended":   {Run(), grace, lateWindow},
		"unended": {Unsent(LLM()), idleTimeout, maxDuration},
		"waiting": {Run(PausedWrite("a")), grace, waitWindow},
	} {
		t.Run(name, func(t *testing.T) {
			r := startRig(t)
			r.send(spansOf(1, c.run)...)
			require.Len(t, r.after(c.quiet), 1)
			assert.Empty(t, r.after(c.window-time.Second))
			assert.Positive(t, r.Memory())
			assert.Empty(t, r.after(time.Second), "no timer gives a second verdict")
			assert.Zero(t, r.Memory())
		})
	}
}

func TestRunsInOneTraceHaveTheirOwnTimers(t *testing.T) {
	r := startRig(t)
	var runs []Step
	for i := range 5 {
		runs = append(runs, Agent(LLM()).With("runfailure.run.id", fmt.Sprint("job-", i)))
	}
	spans := spansOf(1, Unsent(runs...))
	for ; len(spans) > 0; spans = spans[2:] {
		r.send(spans[:2]...)
		r.after(orphanGrace / 2)
	}
	assert.Len(t, r.verdicts, 4, "the trace was never quiet")
}

func TestLimitsHoldInLaterRevisions(t *testing.T) {
	spans := spansOf(1, Run(Write("a"), Write("b"), Write("c")))
	finish := func(r *rig, rest []ptrace.Span) {
		r.send(rest...)
		r.expect(grace, "unknown/evidence_lost root 2")
	}
	t.Run("calls", func(t *testing.T) {
		r := startRig(t, func(s *settings) { s.MaxCallsPerRun = 2 })
		r.send(spans[:2]...)
		assert.Empty(t, r.after(time.Second))
		r.send(spans[2])
		assert.Equal(t, []string{"unknown/evidence_lost limit 1"}, r.after(0))
		finish(r, spans[3:])
	})
	t.Run("calls, not spans", func(t *testing.T) {
		r := startRig(t, func(s *settings) { s.MaxCallsPerRun = 2 })
		r.send(spansOf(1, Agent(LLM(LLM()), LLM(LLM())))...)
		r.expect(grace, "clean/clean root 1")
	})
	t.Run("far more calls", func(t *testing.T) {
		r := startRig(t, func(s *settings) { s.MaxCallsPerRun = 1 })
		r.send(spans[:5]...)
		assert.Equal(t, []string{"unknown/evidence_lost limit 1"}, r.after(0))
		finish(r, spans[5:])
		assert.Equal(t, int64(3), r.last().LLM.Calls+r.last().Tool.Calls)
	})
	t.Run("duration", func(t *testing.T) {
		r := startRig(t, func(s *settings) { s.MaxRunDuration = 20 * time.Minute })
		r.send(spans[0])
		r.expect(10 * time.Minute)
		r.send(spans[1])
		r.expect(10*time.Minute, "unknown/evidence_lost limit 1")
		finish(r, spans[2:])
	})
}

func TestWaitingDoesNotCountTowardsTheDurationLimit(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run(Interaction("q", "requested"), Interaction("q", "approved")))
	r.send(spans[:2]...)
	r.expect(orphanGrace, "waiting/user idle 1")
	r.expect(2 * maxDuration)
	r.send(spans[2:]...)
	r.expect(grace, "clean/clean root 2")
}

func TestStopJudgesEveryOpenRun(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(1, Run())...)
	r.expect(grace, "clean/clean root 1")
	r.send(spansOf(2, Run(FailedWrite("a")))...)
	r.send(spansOf(3, Unsent(LLM()))...)
	require.NoError(t, r.Stop(t.Context()))
	assert.Equal(t, []string{"failed/unresolved_action shutdown 1", "unknown/evidence_lost shutdown 1"}, r.after(0))
}

func TestRunThatStraddlesTheStartIsNotCleared(t *testing.T) {
	r := startRig(t)
	r.send(Run().Spans(1, r.clock.Now().Add(-time.Second))...)
	r.send(Run().Spans(2, r.clock.Now())...)
	r.expect(grace, "unknown/evidence_lost root 1", "clean/clean root 1")
}
