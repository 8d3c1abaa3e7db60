package runmetrics

import (
	"context"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestInventedToolNamesStayBounded(t *testing.T) {
	const runs, toolsPerRun = 2000, 50
	f := newFixture(t)
	before := liveHeap()
	for n := range runs {
		v := verdict(n)
		for i := range toolsPerRun {
			v.Tallies = append(v.Tallies, tally(toolCall(fmt.Sprint("tool_", n, "_", i)), 1))
		}
		f.send(v)
	}
	// A series for each name would take over 20 MiB.
	assert.Less(t, liveHeap()-before, int64(2<<20))
	f.send(verdict(runs, tally(failedRun, 1)))

	got := f.settled()
	assert.Len(t, got.with("tool.calls"), defaultMaxSeries+1)
	assert.EqualValues(t, runs*toolsPerRun, got.with("tool.calls").total())
	assert.Equal(t, []int64{1}, got.with("runs", "service.name=shop").values(), "other metrics keep their room")
}

func TestOverflowKeepsTheVerdictAndItsRetractions(t *testing.T) {
	f := newFixture(t, delta, func(c *Config) { c.MaxSeries = 1 })
	f.send(verdict(0, tally(cleanRun, 1)), verdict(1, tally(failedRun, 1)), verdict(2, tally(failedRun, -1), tally(cleanRun, 1)))

	const overflow = " gen_ai.agent.name=_OTHER otel.metric.overflow=true reason=unresolved_action service.name=_OTHER silent=true verdict=failed"
	assert.Equal(t, map[string]int64{
		"runs gen_ai.agent.name=refunds reason=clean service.name=shop silent=false verdict=clean": 2,
		"runs" + overflow:           1,
		"runs.retracted" + overflow: 1,
	}, f.nextFlush().bySeries())
}

func TestExpiryMakesRoomAndRestartsAtZero(t *testing.T) {
	f := newFixture(t, func(c *Config) { c.MaxSeries = 2 })
	f.send(verdict(0, tally(toolCall("idle"), 5), tally(toolCall("busy"), 1)))
	before := f.settled()
	f.time.Advance(defaultSeriesExpiry)
	f.send(verdict(1, tally(toolCall("busy"), 1)))
	assert.Equal(t, []int64{2}, f.nextFlush().values())

	f.send(verdict(2, tally(toolCall("idle"), 1)))
	got := append(f.nextFlush(), f.nextFlush()...).with("gen_ai.tool.name=idle")
	require.Equal(t, []int64{0, 1}, got.values())
	assert.Greater(t, got[0].start, before[0].end)
}

func TestUnsentCountsDoNotExpire(t *testing.T) {
	for _, temporality := range []Temporality{TemporalityCumulative, TemporalityDelta} {
		f := newFixture(t, func(c *Config) { c.Temporality = temporality })
		f.send(verdict(0, tally(failedRun, 1)))
		f.refuseOneFlush(errDown)
		f.refuseOneFlush(errDown)
		f.time.Advance(2 * defaultSeriesExpiry)
		assert.EqualValues(t, 1, f.nextFlush().total(), temporality)
		assert.Empty(t, f.nextFlush(), temporality)
	}
}

func TestTenantsShareNothing(t *testing.T) {
	f := newFixture(t, delta, func(c *Config) { c.MaxSeries = 1 })
	// The ids are the same for all three.
	for i, tenant := range []string{"x-tenant=a", "x-tenant=b", ""} {
		f.send(ofTenant(tenant, verdict(0, tally(toolCall("first"), 1), tally(toolCall("second"), int64(10+i)))))
	}
	f.nextFlush()

	overflows := map[string]int64{}
	for i, metrics := range f.sink.AllMetrics() {
		header := client.FromContext(f.sink.Contexts()[i]).Metadata.Get("X-Tenant")
		got := pointsOf(metrics)
		require.Len(t, got, 2)
		if len(header) == 1 {
			assert.Len(t, got.with("tenant=x-tenant="+header[0]), 2)
		} else {
			assert.NotContains(t, got[0].series, "tenant")
		}
		overflows[fmt.Sprint(header)] = got.with("otel.metric.overflow=true").total()
	}
	assert.Equal(t, map[string]int64{"[a]": 10, "[b]": 11, "[]": 12}, overflows)
}

func TestOneTenantsRefusalDoesNotRepeatAnothers(t *testing.T) {
	f := newFixture(t, delta)
	f.send(ofTenant("t=a", verdict(0, tally(failedRun, 1))), ofTenant("t=b", verdict(1, tally(failedRun, 1))))
	f.guard = func(ctx context.Context) error {
		if client.FromContext(ctx).Metadata.Get("t")[0] == "a" {
			return errDown
		}
		return nil
	}
	require.Error(t, f.tryFlush())
	f.guard = nil
	require.NoError(t, f.tryFlush())

	assert.Equal(t, []int64{1}, f.accepted().with("tenant=t=a").values())
	assert.Equal(t, []int64{1}, f.accepted().with("tenant=t=b").values())
}

func TestTenantsAreBounded(t *testing.T) {
	f := newFixture(t, delta, func(c *Config) { c.MaxTenants = 1 })
	second := ofTenant("t=b", verdict(1, tally(failedRun, 1)))
	f.send(ofTenant("t=a", verdict(0, tally(failedRun, 1))), second)
	assert.Equal(t, []int64{1}, f.nextFlush().values())
	f.assertUncounted(t, 0, 1)

	f.time.Advance(defaultSeriesExpiry)
	f.nextFlush()
	f.send(second)
	assert.Equal(t, []int64{1}, f.nextFlush().with("tenant=t=b").values())
}
