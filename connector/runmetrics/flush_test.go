package runmetrics

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadatatest"
)

var errDown = errors.New("the backend is down")

func (f *fixture) refuseOneFlush(err error) {
	f.guard = func(context.Context) error { return err }
	require.ErrorIs(f.tb, f.tryFlush(), err)
	f.guard = nil
}

func TestCumulativeSeriesOpensWithZero(t *testing.T) {
	f := newFixture(t)
	f.send(verdict(0, tally(failedRun, 1), tally(duration, 1)))
	first, second := f.nextFlush(), f.nextFlush()
	f.send(verdict(1, tally(failedRun, 1), tally(duration, 1)))
	third := f.nextFlush()

	for _, name := range []string{"runs", "run.duration"} {
		got := append(append(first.with(name), second.with(name)...), third.with(name)...)
		require.Equal(t, []int64{0, 1, 2}, got.values())
		assert.Equal(t, got[0].start, got[2].start)
		assert.Less(t, got[0].start, got[0].end)
		assert.Zero(t, got[0].exemplars.Len())
	}
	histogram := third.with("run.duration")[0].histogram
	assert.Equal(t, 14.0, histogram.Sum())
	assert.Equal(t, 10.0, histogram.ExplicitBounds().At(3))
	assert.Equal(t, []uint64{0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, histogram.BucketCounts().AsRaw())
}

func TestRefusedZeroIsOfferedAgainWithTheValue(t *testing.T) {
	f := newFixture(t)
	f.send(verdict(0, tally(failedRun, 1)))
	f.refuseOneFlush(errDown)
	refusedAt := f.time.Now()
	f.refuseOneFlush(errDown)

	got := f.nextFlush().with("runs")
	require.Equal(t, []int64{0, 1}, got.values())
	assert.WithinDuration(t, refusedAt, got[0].end.AsTime(), time.Millisecond, "a later zero would read as a reset")
	assert.Equal(t, []int64{1}, f.nextFlush().with("runs").values())
	metadatatest.AssertEqualConnectorRunMetricsRefusedFlushes(t, f.self,
		[]metricdata.DataPoint[int64]{{Value: 2}}, metricdatatest.IgnoreTimestamp())
}

func TestZeroThatIsRejectedForGoodIsNotRepeated(t *testing.T) {
	f := newFixture(t)
	f.send(verdict(0, tally(failedRun, 1)))
	f.refuseOneFlush(consumererror.NewPermanent(errDown))
	assert.Equal(t, []int64{1}, f.nextFlush().with("runs").values())
}

func TestDeltaSendsEachCountOnce(t *testing.T) {
	f := newFixture(t, delta)
	f.send(verdict(0, tally(failedRun, 1)), verdict(1, tally(failedRun, 1)))
	first := f.nextFlush()
	assert.Empty(t, f.nextFlush())
	f.send(verdict(2, tally(failedRun, 1)))
	second := f.nextFlush()

	require.Equal(t, []int64{2}, first.values())
	require.Equal(t, []int64{1}, second.values())
	assert.Equal(t, first[0].end, second[0].start)
}

func TestRefusedDeltaLosesNothing(t *testing.T) {
	f := newFixture(t, delta)
	began := f.time.Now()
	f.send(verdict(0, tally(failedRun, 1), tally(duration, 1)))
	f.refuseOneFlush(errDown)
	f.guard = func(context.Context) error {
		f.send(verdict(1, tally(failedRun, 1), tally(duration, 1)))
		return errDown
	}
	require.Error(t, f.tryFlush())
	f.guard = nil

	got := f.nextFlush()
	require.Equal(t, []int64{2, 2}, got.values())
	assert.WithinDuration(t, began, got[0].start.AsTime(), 0)
	histogram := got.with("run.duration")[0].histogram
	assert.Equal(t, 14.0, histogram.Sum())
	assert.EqualValues(t, 2, histogram.BucketCounts().At(3))
	assert.Empty(t, f.nextFlush())
}

func TestTimerFlushes(t *testing.T) {
	f := newFixture(t, delta)
	flushed := make(chan struct{})
	f.guard = func(context.Context) error { close(flushed); return nil }
	require.NoError(t, f.Start(t.Context(), componenttest.NewNopHost()))
	f.send(verdict(0, tally(failedRun, 1)))
	f.time.Advance(defaultFlushInterval)
	<-flushed

	require.NoError(t, f.Shutdown(t.Context()))
	assert.Equal(t, []int64{1}, f.accepted().values())
}

func TestShutdownFlushesTheLastInterval(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.Start(t.Context(), componenttest.NewNopHost()))
	f.send(verdict(0, tally(failedRun, 1)))
	require.NoError(t, f.Shutdown(t.Context()))
	require.NoError(t, f.Shutdown(t.Context()))

	got := f.accepted().with("runs")
	require.Equal(t, []int64{0, 1}, got.values())
	assert.Less(t, got[0].end.AsTime().UnixMilli(), got[1].end.AsTime().UnixMilli())
}

func TestShutdownLogsARefusal(t *testing.T) {
	f := newFixture(t)
	core, logs := observer.New(zap.ErrorLevel)
	f.telemetry.logger = zap.New(core)
	f.guard = func(context.Context) error { return errDown }
	require.NoError(t, f.Start(t.Context(), componenttest.NewNopHost()))
	f.send(verdict(0, tally(failedRun, 1)))
	require.NoError(t, f.Shutdown(t.Context()), "an error would abort a reload")
	assert.Equal(t, 1, logs.FilterMessageSnippet("counts are lost").Len())
}

func TestStalledBackendBlocksNeitherSpansNorShutdown(t *testing.T) {
	f := newFixture(t)
	stalled := make(chan struct{})
	f.guard = func(ctx context.Context) error {
		close(stalled)
		<-ctx.Done()
		return ctx.Err()
	}
	require.NoError(t, f.Start(t.Context(), componenttest.NewNopHost()))
	f.send(verdict(0, tally(failedRun, 1)))
	f.time.Advance(defaultFlushInterval)
	<-stalled
	f.send(verdict(1, tally(failedRun, 1)))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, f.Shutdown(ctx), context.Canceled)
	<-f.stopped
}
