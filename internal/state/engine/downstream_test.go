package engine_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

var errBusy = errors.New("busy")

func refuse(ptrace.Traces) error { return errBusy }

func TestRefusalGoesToTheSenderAndStopsTheTimers(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run(Write("a")))
	r.send(spans[0])
	r.downstream = refuse
	for range 2 * idleTimeout / (30 * time.Second) {
		require.ErrorIs(t, r.ConsumeTraces(t.Context(), Batch(spans[1])), errBusy)
		r.after(30 * time.Second)
	}
	r.downstream = nil
	r.send(spans[1:]...)
	r.expect(grace, "clean/clean root 1")
	assert.Equal(t, int64(1), r.last().Tool.Calls)
}

func TestBlockedPipelineStopsTheTimers(t *testing.T) {
	r := startRig(t)
	spans := spansOf(1, Run())
	r.downstream = func(ptrace.Traces) error {
		r.downstream = nil
		assert.Empty(t, r.after(2*idleTimeout))
		return nil
	}
	r.send(spans[0])
	r.send(spans[1:]...)
	r.expect(grace, "clean/clean root 1")
}

func TestRefusedVerdictsAreRetriedUnchanged(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(1, Run(FailedWrite("a")))...)
	var offered []pcommon.SpanID
	r.downstream = func(traces ptrace.Traces) error {
		for _, span := range wire.VerdictSpans(traces) {
			offered = append(offered, span.SpanID())
			span.Attributes().Clear()
		}
		return errBusy
	}
	r.expect(grace)
	assert.Empty(t, r.after(time.Hour))
	assert.Equal(t, int64(1), r.PendingVerdicts())

	r.downstream = nil
	assert.Equal(t, []string{"failed/unresolved_action root 1"}, r.after(time.Minute))
	assert.Equal(t, []pcommon.SpanID{r.last().span.SpanID(), r.last().span.SpanID()}, offered)
	assert.Zero(t, r.Memory())
}

func TestVerdictsRefusedForGoodAreCounted(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(1, Run())...)
	r.downstream = func(ptrace.Traces) error { return consumererror.NewPermanent(errBusy) }
	r.expect(grace)
	assert.Equal(t, 1, r.dropped)
	assert.Zero(t, r.PendingVerdicts())
}

func TestStopReportsVerdictsThatItCouldNotDeliver(t *testing.T) {
	r := startRig(t)
	r.send(spansOf(1, Run())...)
	r.downstream = refuse
	stopped := make(chan error)
	go func() { stopped <- r.Stop(t.Context()) }()
	for range 5 {
		require.NoError(t, r.clock.BlockUntilContext(t.Context(), 1))
		r.clock.Advance(time.Minute)
	}
	require.NoError(t, <-stopped, "an error would abort a reload")
	assert.Equal(t, 1, r.dropped)
}

func TestStopThatIsOutOfTimeStillCountsItsVerdicts(t *testing.T) {
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	// A select chooses at random between cases that are ready.
	for range 30 {
		r := startRig(t)
		r.send(spansOf(1, Run())...)
		r.downstream = refuse
		require.NoError(t, r.Stop(expired))
		require.Equal(t, 1, r.dropped)
	}
}

func TestVerdictsLeaveInRequestsThatKafkaTakes(t *testing.T) {
	r := startRig(t, func(s *settings) { s.Judge.MaxTrajectory = 100 })
	for trace := range uint64(100) {
		r.send(Run(slices.Repeat([]Step{FailedWrite("a")}, 100)...).Spans(trace, Past)...)
	}
	r.downstream = func(traces ptrace.Traces) error {
		assert.Less(t, (&ptrace.ProtoMarshaler{}).TracesSize(traces), 1_000_000)
		return nil
	}
	assert.Len(t, r.after(grace), 100)
}
