package runmetrics

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadata"
	"github.com/runfailure/runfailure/connector/runmetrics/internal/series"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

var (
	origin    = report.Origin{Service: "shop", Agent: "refunds"}
	failedRun = report.Series{Metric: vocab.MetricRuns, Verdict: vocab.VerdictFailed, Reason: vocab.ReasonUnresolvedAction, Silent: true}
	cleanRun  = report.Series{Metric: vocab.MetricRuns, Verdict: vocab.VerdictClean, Reason: vocab.ReasonClean}
	duration  = report.Series{Metric: vocab.MetricRunDuration, Verdict: vocab.VerdictFailed}
)

func toolCall(name string) report.Series {
	return report.Series{Metric: vocab.MetricToolCalls, Name: name, Outcome: vocab.OutcomeOK}
}

func tally(s report.Series, count int64) report.Tally {
	return report.Tally{Series: s, Origin: origin, Count: count}
}

// verdict is the verdict of the nth run, which took 7 seconds.
func verdict(n int, tallies ...report.Tally) wire.Verdict {
	v := wire.Verdict{ID: verdictSpanID(n), Tallies: tallies}
	v.Report.Verdict = vocab.VerdictFailed
	v.Report.Run.ID = fmt.Sprint("run-", n)
	v.Report.Run.Service, v.Report.Run.Agent, v.Report.Run.Duration = origin.Service, origin.Agent, 7
	binary.BigEndian.PutUint64(v.Report.Run.TraceID[8:], uint64(n)+1)
	return v
}

func verdictSpanID(n int) (id vocab.SpanID) {
	binary.BigEndian.PutUint64(id[:], uint64(n)+1)
	return id
}

func ofTenant(tenant string, v wire.Verdict) wire.Verdict {
	v.Report.Tenant = tenant
	return v
}

func packed(tb testing.TB, raw map[string]any) vocab.Packed {
	tb.Helper()
	attrs := pcommon.NewMap()
	require.NoError(tb, attrs.FromRaw(raw))
	return wire.Pack(attrs)
}

// fixture is a connector whose flushes the test calls.
type fixture struct {
	*metricsConnector
	tb    testing.TB
	time  *clockwork.FakeClock
	self  *componenttest.Telemetry
	sink  consumertest.MetricsSink
	guard func(context.Context) error
}

func newFixture(tb testing.TB, changes ...func(*Config)) *fixture {
	tb.Helper()
	config := createDefaultConfig().(*Config)
	for _, change := range changes {
		change(config)
	}
	require.NoError(tb, config.Validate())
	f := &fixture{tb: tb, time: clockwork.NewFakeClockAt(time.Unix(1_800_000_000, 0)), self: componenttest.NewTelemetry()}
	next, err := consumer.NewMetrics(func(ctx context.Context, metrics pmetric.Metrics) error {
		if f.guard != nil {
			if err := f.guard(ctx); err != nil {
				return err
			}
		}
		return f.sink.ConsumeMetrics(ctx, metrics)
	})
	require.NoError(tb, err)
	set := connectortest.NewNopSettings(metadata.Type)
	set.TelemetrySettings = f.self.NewTelemetrySettings()
	f.metricsConnector, err = newConnector(set, config, next, f.time)
	require.NoError(tb, err)
	return f
}

func delta(c *Config) { c.Temporality = TemporalityDelta }

func (f *fixture) send(verdicts ...wire.Verdict) {
	require.NoError(f.tb, f.ConsumeTraces(f.tb.Context(), wire.Encode(verdicts)))
}

// nextFlush lets an interval pass and returns the points that were accepted.
func (f *fixture) nextFlush() points {
	f.sink.Reset()
	require.NoError(f.tb, f.tryFlush())
	return f.accepted()
}

func (f *fixture) tryFlush() error {
	f.time.Advance(f.config.FlushInterval)
	return f.flush(f.tb.Context(), series.FlushPeriodic)
}

// settled returns the points of a flush that holds no value back.
func (f *fixture) settled() points {
	f.nextFlush()
	return f.nextFlush()
}

func (f *fixture) accepted() points {
	var all points
	for _, metrics := range f.sink.AllMetrics() {
		all = append(all, pointsOf(metrics)...)
	}
	return all
}

type point struct {
	// series is the name and the sorted labels, separated by spaces.
	series     string
	value      int64
	start, end pcommon.Timestamp
	exemplars  pmetric.ExemplarSlice
	histogram  pmetric.HistogramDataPoint
}

type points []point

func pointsOf(metrics pmetric.Metrics) points {
	var all points
	for _, resource := range metrics.ResourceMetrics().All() {
		for _, metric := range resource.ScopeMetrics().At(0).Metrics().All() {
			if metric.Type() == pmetric.MetricTypeSum {
				for _, p := range metric.Sum().DataPoints().All() {
					all = append(all, point{series: spell(metric, p.Attributes()), value: p.IntValue(), start: p.StartTimestamp(), end: p.Timestamp(), exemplars: p.Exemplars()})
				}
				continue
			}
			for _, p := range metric.Histogram().DataPoints().All() {
				all = append(all, point{spell(metric, p.Attributes()), int64(p.Count()), p.StartTimestamp(), p.Timestamp(), p.Exemplars(), p})
			}
		}
	}
	return all
}

func spell(metric pmetric.Metric, attrs pcommon.Map) string {
	var labels []string
	for name, value := range attrs.All() {
		labels = append(labels, name+"="+value.AsString())
	}
	slices.Sort(labels)
	return strings.TrimPrefix(metric.Name(), wire.Prefix) + " " + strings.Join(labels, " ")
}

// with keeps the points that have all the given words: a name, or label=value.
func (ps points) with(words ...string) points {
	return slices.DeleteFunc(slices.Clone(ps), func(p point) bool {
		has := strings.Fields(p.series)
		return slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(has, word) })
	})
}

func (ps points) values() []int64 {
	var values []int64
	for _, p := range ps {
		values = append(values, p.value)
	}
	return values
}

func (ps points) total() (total int64) {
	for _, p := range ps {
		total += p.value
	}
	return total
}

func (ps points) bySeries() map[string]int64 {
	values := map[string]int64{}
	for _, p := range ps {
		values[p.series] += p.value
	}
	return values
}
