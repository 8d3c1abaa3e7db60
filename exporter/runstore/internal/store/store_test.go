package store_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/exporter/runstore/internal/storetest"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/wire"
)

func state(t *testing.T, s *storetest.Store, owner tenant.ID, id string) store.State {
	t.Helper()
	answer, err := s.Lookup(t.Context(), owner, id)
	require.NoError(t, err)
	return answer.State
}

func longer(id string, supersedes ...string) report.Report {
	r := sample.Failed(id, "deploy")
	r.Revision, r.Run.Duration, r.Supersedes = 2, 600, supersedes
	return r
}

func TestOnlySpansOfRunsArePending(t *testing.T) {
	s := storetest.New(t)
	s.Send(sample.Span(sample.Trace("http"), 0, time.Second, "http.route", "/"))
	s.Send(sample.Span(sample.Trace("call"), 0, time.Second, wire.AttrCallKind, "llm"))
	s.Send(sample.Span(sample.Trace("input"), 0, time.Second, wire.AttrInteractionID, "q1"))
	s.Send(sample.Call("named", 0, time.Second))

	assert.Equal(t, store.StateUnseen, state(t, s, "", sample.Trace("http").String()))
	for _, id := range []string{sample.Trace("call").String(), sample.Trace("input").String(), "named"} {
		assert.Equal(t, store.StatePending, state(t, s, "", id), id)
	}
	s.Time.Advance(time.Hour)
	assert.Equal(t, store.StateUnseen, state(t, s, "", "named"), "no id is pending forever")
}

func TestSightingsAreBounded(t *testing.T) {
	s := storetest.New(t)
	for i := range 50_001 { // each takes two ids: its own and its trace's
		s.Send(sample.Call(fmt.Sprint(i), 0, time.Second))
	}
	assert.Equal(t, store.StateUnseen, state(t, s, "", "0"))
	assert.Equal(t, store.StatePending, state(t, s, "", "1"))
}

func TestATraceWhoseRunHasAnotherIDDoesNotStayPending(t *testing.T) {
	s, trace := storetest.New(t), sample.Trace("a")
	s.Send(sample.Span(trace, 0, time.Second, wire.AttrCallKind, "llm"))
	s.Judge(sample.Clean("a"))
	assert.Equal(t, store.StateJudged, state(t, s, "", trace.String()))
}

func TestNewerSpansPutAVerdictOutOfDate(t *testing.T) {
	s := storetest.New(t)
	s.Judge(sample.Clean("a"))
	s.Send(sample.Call("a", 0, time.Minute))
	assert.Equal(t, store.StateJudged, state(t, s, "", "a"), "a resend brings no new verdict to wait for")

	s.Send(sample.Call("a", time.Second, 2*time.Minute))
	answer, err := s.Lookup(t.Context(), "", "a")
	require.NoError(t, err)
	assert.Equal(t, store.StatePending, answer.State)
	assert.EqualValues(t, 1, answer.Report.Revision)

	s.Judge(longer("a"))
	assert.Equal(t, store.StateJudged, state(t, s, "", "a"))
}

func TestASpanThatOvertakesAVerdictStaysPending(t *testing.T) {
	s := storetest.New(t)
	s.Send(sample.Call("a", 2*time.Minute, 3*time.Minute))
	s.Judge(sample.Clean("a"))
	assert.Equal(t, store.StatePending, state(t, s, "", "a"))
}

func TestASpanWithOnlyTheRunsIDDoesNotHoldItsVerdictBack(t *testing.T) {
	s := storetest.New(t)
	send := func() {
		s.Send(sample.Span(sample.Trace("a"), 0, time.Second, wire.AttrCallKind, "llm"))
		s.Send(sample.Span(sample.Trace("a"), 2*time.Minute, 3*time.Minute, wire.AttrRunID, "a"))
		s.Send(sample.Span(sample.Trace("poll"), 4*time.Minute, 5*time.Minute, wire.AttrRunID, "a"))
	}
	send()
	assert.Equal(t, store.StatePending, state(t, s, "", "a"))
	s.Judge(sample.Clean("a"))
	assert.Equal(t, store.StateJudged, state(t, s, "", "a"))
	send()
	assert.Equal(t, store.StateJudged, state(t, s, "", "a"))
}

func TestAnAgentSpanLendsItsIDToNewerCalls(t *testing.T) {
	s, retry := storetest.New(t), sample.Trace("retry")
	s.Judge(sample.Clean("a"))
	batch := sample.Span(retry, 2*time.Minute, 4*time.Minute, wire.AttrRunID, "a")
	sample.Span(retry, 2*time.Minute, 3*time.Minute, wire.AttrCallKind, "llm").ResourceSpans().MoveAndAppendTo(batch.ResourceSpans())
	s.Send(batch)
	assert.Equal(t, store.StatePending, state(t, s, "", "a"))
}

type awaited struct {
	store.Answer
	err error
}

// await returns once the request's timer is running.
func await(ctx context.Context, t *testing.T, s *storetest.Store, id string) <-chan awaited {
	t.Helper()
	done := make(chan awaited, 1)
	go func() {
		answer, err := s.Await(ctx, "", id, time.Minute)
		done <- awaited{answer, err}
	}()
	require.NoError(t, s.Time.BlockUntilContext(ctx, 1))
	return done
}

func TestAwaitHoldsForAnIDNotSeenYet(t *testing.T) {
	for name, test := range map[string]struct {
		id      string
		verdict report.Report
	}{
		"its own id":      {"a", sample.Clean("a")},
		"its trace id":    {sample.Trace("a").String(), sample.Clean("a")},
		"a superseded id": {"old", longer("a", "old")},
	} {
		t.Run(name, func(t *testing.T) {
			s := storetest.New(t)
			done := await(t.Context(), t, s, test.id)
			s.Judge(sample.Clean("other"))
			s.Judge(test.verdict)
			assert.Equal(t, awaited{Answer: store.Answer{State: store.StateJudged, Report: &test.verdict}}, <-done)
		})
	}
}

func TestAwaitFollowsTheRunThatTookAnIDsPlace(t *testing.T) {
	s, first := storetest.New(t), sample.Clean("a")
	first.Supersedes = []string{"old"}
	s.Judge(first)
	s.Send(sample.Call("a", 2*time.Minute, 3*time.Minute))
	done := await(t.Context(), t, s, "old")
	s.Judge(longer("a"))
	assert.EqualValues(t, 2, (<-done).Report.Revision)
}

func TestAwaitEndsWithWhatIsKnownByThen(t *testing.T) {
	s := storetest.New(t)
	done := await(t.Context(), t, s, "a")
	s.Send(sample.Call("a", 0, time.Second))
	s.Time.Advance(time.Minute)
	assert.Equal(t, awaited{Answer: store.Answer{State: store.StatePending}}, <-done)
}

func TestAwaitEndsWithItsContext(t *testing.T) {
	s := storetest.New(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	done := await(ctx, t, s, "a")
	cancel(errors.New("stopping"))
	assert.Error(t, (<-done).err)
}

func TestSightingsBelongToTheirTenant(t *testing.T) {
	s, acme := storetest.New(t, "X-Tenant"), tenant.ID("x-tenant=acme")
	require.NoError(t, s.Consume(acme.Context(t.Context()), sample.Call("a", 0, time.Second)))
	assert.Equal(t, store.StatePending, state(t, s, acme, "a"))
	assert.Equal(t, store.StateUnseen, state(t, s, "x-tenant=globex", "a"))
}

func TestATenantThatCannotBeNamedIsLoggedOnce(t *testing.T) {
	for _, test := range []struct {
		keys     []string
		tenant   string
		warnings int
	}{
		{nil, "", 0},
		{[]string{"X-Tenant"}, "x-tenant=acme", 0},
		{nil, "x-tenant=acme", 1},
		{[]string{"x-tenant"}, "", 1},
		{[]string{"x-org"}, "x-tenant=acme", 1},
	} {
		s, r := storetest.New(t, test.keys...), sample.Clean("a")
		r.Tenant = test.tenant
		s.Judge(r, r)
		assert.Equal(t, test.warnings, s.Logs.FilterMessageSnippet("metadata_keys").Len(), "%+v", test)
	}
}

func TestAMalformedVerdictCostsNoOther(t *testing.T) {
	s, notANumber := storetest.New(t), sample.Clean("nan")
	notANumber.Cost = new(math.NaN())
	s.Judge(sample.Clean(""), notANumber, sample.Clean("a"))
	assert.Equal(t, store.StateJudged, state(t, s, "", "a"))
	assert.Equal(t, 2, s.Logs.FilterMessageSnippet("cannot be read").Len())
}

func TestABrokenDatabaseRefusesOnlyVerdicts(t *testing.T) {
	s := storetest.New(t)
	require.NoError(t, s.DB.Close())
	s.Send(sample.Call("a", 0, time.Second))
	assert.Error(t, s.Consume(t.Context(), sample.Verdicts(sample.Clean("a"))))
}

func TestRetain(t *testing.T) {
	s := storetest.New(t)
	s.Judge(sample.Clean("old"))
	s.Time.Advance(30 * time.Minute)
	s.Judge(sample.Clean("new"))

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() { s.Retain(ctx, time.Hour); close(done) }()
	require.NoError(t, s.Time.BlockUntilContext(ctx, 1))
	assert.Equal(t, store.StateJudged, state(t, s, "", "old"))
	s.Time.Advance(31 * time.Minute)
	require.NoError(t, s.Time.BlockUntilContext(ctx, 1))
	cancel()
	<-done
	assert.Equal(t, store.StateUnseen, state(t, s, "", "old"))
	assert.Equal(t, store.StateJudged, state(t, s, "", "new"))
}
