package runmetrics

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/testdata"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"

	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadata"
	"github.com/runfailure/runfailure/connector/runmetrics/internal/metadatatest"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestEachMetricHasOnlyItsOwnLabels(t *testing.T) {
	var tallies []report.Tally
	for i, metric := range vocab.Metrics() {
		tallies = append(tallies, tally(report.Series{
			Metric: metric, Name: "n", Verdict: vocab.VerdictFailed, Reason: vocab.ReasonLLMError, Silent: true,
			Outcome: vocab.OutcomeError, Cause: vocab.CauseTimeout, Resolution: vocab.ResolutionRedone,
			TokenType: vocab.TokenTypeCacheRead, State: vocab.InteractionDenied, Category: vocab.CategoryAuth, Reply: vocab.ReplyAdmits,
		}, int64(i+1)))
	}
	f := newFixture(t)
	f.send(verdict(0, tallies...))

	assert.Equal(t, map[string]int64{
		"runs gen_ai.agent.name=refunds reason=llm_error reply=admits service.name=shop silent=true verdict=failed":                       1,
		"runs.retracted gen_ai.agent.name=refunds reason=llm_error reply=admits service.name=shop silent=true verdict=failed":             0,
		"failures category=auth cause=timeout gen_ai.agent.name=refunds gen_ai.tool.name=n resolution=redone service.name=shop":           2,
		"failures.retracted category=auth cause=timeout gen_ai.agent.name=refunds gen_ai.tool.name=n resolution=redone service.name=shop": 0,
		"tool.calls gen_ai.agent.name=refunds gen_ai.tool.name=n outcome=error service.name=shop":                                         3,
		"tool.duplicates certain=false gen_ai.agent.name=refunds gen_ai.tool.name=n service.name=shop":                                    4,
		"llm.calls gen_ai.agent.name=refunds gen_ai.request.model=n outcome=error service.name=shop":                                      5,
		"llm.tokens gen_ai.agent.name=refunds gen_ai.request.model=n service.name=shop type=cache_read verdict=failed":                    6,
		"interactions gen_ai.agent.name=refunds service.name=shop state=denied":                                                           7,
		"run.duration gen_ai.agent.name=refunds service.name=shop verdict=failed":                                                         1,
		"version.runs gen_ai.agent.name=refunds service.name=shop service.version=n verdict=failed":                                       9,
		"version.runs.retracted gen_ai.agent.name=refunds service.name=shop service.version=n verdict=failed":                             0,
		"checkpoint.failed_runs gen_ai.agent.name=refunds service.name=shop verdict=failed":                                               10,
		"checkpoint.failed_runs.retracted gen_ai.agent.name=refunds service.name=shop verdict=failed":                                     0,
	}, f.settled().bySeries())
}

func versionRun(version string) report.Series {
	return report.Series{Metric: vocab.MetricVersionRuns, Name: version, Verdict: vocab.VerdictFailed}
}

func TestManyVersionsLeaveTheRunsAlone(t *testing.T) {
	f := newFixture(t, func(c *Config) { c.MaxSeries = 3 })
	for n := range 50 {
		f.send(verdict(n, tally(failedRun, 1), tally(versionRun(strconv.Itoa(n)), 1)))
	}
	got := f.settled()
	assert.ElementsMatch(t, []int64{1, 1, 1, 47}, got.with("version.runs").values())
	assert.Equal(t, []int64{50}, got.with("runs", "service.name=shop").values())
}

func TestADimensionReplacesALaterLabelOfItsName(t *testing.T) {
	f := newFixture(t, func(c *Config) { c.Dimensions = []Dimension{{Name: "category"}, {Name: "service_version"}} })
	for n, category := range []vocab.Category{vocab.CategoryAuth, vocab.CategoryTimeout} {
		v := verdict(n, tally(report.Series{Metric: vocab.MetricFailures, Category: category}, 1), tally(versionRun(strconv.Itoa(n)), 1))
		v.Parent.Resource = packed(t, map[string]any{"category": "books", "service_version": "7"})
		f.send(v)
	}
	got := f.settled()
	assert.Equal(t, []int64{2}, got.with("failures", "category=books").values())
	assert.Equal(t, map[string]int64{
		"version.runs category=books gen_ai.agent.name=refunds service.name=shop service_version=7 verdict=failed": 2,
	}, got.with("version.runs").bySeries())
}

func TestRevisionTakesBackUnderTheFirstLabels(t *testing.T) {
	f := newFixture(t)
	f.send(verdict(0, tally(failedRun, 1), tally(toolCall("pay"), 2)))
	renamed := report.Origin{Service: "shop", Agent: "supervisor"}
	revision := verdict(1, tally(failedRun, -1), tally(toolCall("pay"), -1), report.Tally{Series: cleanRun, Origin: renamed, Count: 1})
	revision.Report.Run.Agent = renamed.Agent
	f.send(revision)

	got := f.settled()
	assert.Equal(t, []int64{1}, got.with("runs", "verdict=failed", "gen_ai.agent.name=refunds").values())
	assert.Equal(t, []int64{1}, got.with("runs.retracted", "verdict=failed", "gen_ai.agent.name=refunds").values())
	assert.Equal(t, []int64{1}, got.with("runs", "verdict=clean", "gen_ai.agent.name=supervisor").values())
	assert.Equal(t, []int64{2}, got.with("tool.calls").values())
	assert.Equal(t, []int64{1}, got.with("tool.calls.retracted").values())
}

func TestRepeatedVerdictCountsOnce(t *testing.T) {
	f := newFixture(t)
	batch := wire.Encode([]wire.Verdict{verdict(0, tally(failedRun, 1)), verdict(1, tally(failedRun, 1))})
	batch.MarkReadOnly()
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() { assert.NoError(t, f.ConsumeTraces(t.Context(), batch)) })
	}
	f.nextFlush()
	senders.Wait()

	assert.Equal(t, []int64{2}, f.settled().with("runs").values())
	metadatatest.AssertEqualConnectorRunMetricsRepeatedVerdicts(t, f.self,
		[]metricdata.DataPoint[int64]{{Value: 14}}, metricdatatest.IgnoreTimestamp())
}

func TestOtherSpansCostNothing(t *testing.T) {
	f := newFixture(t)
	traces, ctx := testdata.GenerateTraces(100), t.Context()
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = f.ConsumeTraces(ctx, traces) }))
	assert.Empty(t, f.settled())
}

func TestMalformedVerdictIsSkippedWhole(t *testing.T) {
	f := newFixture(t)
	traces := wire.Encode([]wire.Verdict{verdict(0, tally(failedRun, 1), tally(toolCall("pay"), 1)), verdict(1, tally(cleanRun, 1))})
	traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0).Events().At(0).Attributes().PutStr("runfailure.tally.counts", "****")
	require.NoError(t, f.ConsumeTraces(t.Context(), traces))

	got := f.settled()
	assert.Empty(t, got.with("verdict=failed"))
	assert.Equal(t, []int64{1}, got.with("runs").values())
	f.assertUncounted(t, 1, 0)
}

func (f *fixture) assertUncounted(t *testing.T, malformed, maxTenants int64) {
	t.Helper()
	metadatatest.AssertEqualConnectorRunMetricsUncountedVerdicts(t, f.self, []metricdata.DataPoint[int64]{
		{Value: malformed, Attributes: attribute.NewSet(attribute.String("reason", "malformed"))},
		{Value: maxTenants, Attributes: attribute.NewSet(attribute.String("reason", "max_tenants"))},
	}, metricdatatest.IgnoreTimestamp())
}

func TestExtremeValues(t *testing.T) {
	f := newFixture(t)
	v := verdict(0, tally(toolCall("big"), math.MaxInt64), tally(toolCall("big"), 5), tally(toolCall("big"), math.MinInt64),
		tally(toolCall("a\xffb"), 1), tally(toolCall(strings.Repeat("x", 5000)), 1), tally(duration, 1), tally(duration, -1))
	v.Report.Run.Duration = -3
	f.send(v)

	got := f.settled()
	assert.Equal(t, []int64{math.MaxInt64, math.MaxInt64}, got.with("gen_ai.tool.name=big").values())
	assert.Len(t, got.with("gen_ai.tool.name=a\uFFFDb"), 1)
	assert.Len(t, got.with("gen_ai.tool.name="+strings.Repeat("x", 256)), 1)
	assert.Empty(t, got.with("run.duration.retracted"))
	assert.Zero(t, got.with("run.duration")[0].histogram.Sum())
}

func TestExemplarLeadsToTheLatestVerdict(t *testing.T) {
	f := newFixture(t)
	last := verdict(1, tally(failedRun, 1), tally(duration, 1))
	f.send(verdict(0, tally(failedRun, 1), tally(duration, 1)), last)

	got := f.settled()
	for name, value := range map[string]float64{"runs": 1, "run.duration": 7} {
		exemplars := got.with(name)[0].exemplars
		require.Equal(t, 1, exemplars.Len())
		assert.Equal(t, pcommon.TraceID(last.Report.Run.TraceID), exemplars.At(0).TraceID())
		assert.Equal(t, pcommon.SpanID(last.ID), exemplars.At(0).SpanID())
		assert.Equal(t, value, exemplars.At(0).DoubleValue())
	}
}

func TestDimensions(t *testing.T) {
	f := newFixture(t, func(c *Config) {
		c.Dimensions = []Dimension{{Name: "entry", Values: []string{"web", "api"}}, {Name: "version"}}
	})
	for n, copied := range []map[string]any{{"entry": "web"}, {"entry": "fax", "version": 3}, {"entry": "post", "version": 3}, nil} {
		v := verdict(n, tally(toolCall("pay"), 1))
		v.Parent.Resource = packed(t, map[string]any{"version": "1.2"})
		v.Parent.Copied = packed(t, copied)
		v.Tallies[0].Origin.Copied = v.Parent.Copied
		f.send(v)
	}
	takenBack := tally(toolCall("pay"), -1)
	takenBack.Origin.Copied = packed(t, map[string]any{"entry": "web", "version": "1.2"})
	f.send(verdict(9, takenBack))

	const rest = "gen_ai.agent.name=refunds gen_ai.tool.name=pay outcome=ok service.name=shop"
	assert.Equal(t, map[string]int64{
		"tool.calls entry=web " + rest + " version=1.2":           1,
		"tool.calls.retracted entry=web " + rest + " version=1.2": 1,
		"tool.calls entry=other " + rest + " version=3":           2,
		"tool.calls " + rest + " version=1.2":                     1,
	}, f.settled().bySeries())
}

func TestEachServiceHasAResourceThatNamesTheWriter(t *testing.T) {
	f := newFixture(t, delta)
	f.send(verdict(0, tally(failedRun, 1), report.Tally{Series: failedRun, Count: 1}))
	f.nextFlush()

	var resources []map[string]any
	for _, resource := range f.sink.AllMetrics()[0].ResourceMetrics().All() {
		resources = append(resources, resource.Resource().Attributes().AsRaw())
	}
	assert.ElementsMatch(t, []map[string]any{
		{"service.name": "shop", "service.instance.id": f.settings.Instance},
		{"service.name": "unknown_service", "service.instance.id": f.settings.Instance},
	}, resources)
}

func TestInstanceID(t *testing.T) {
	set := connectortest.NewNopSettings(metadata.Type)
	set.ID = component.NewID(metadata.Type)
	first := instanceID(set)
	assert.NotEqual(t, first, instanceID(set), "a collector without an id gets a random one")

	set.Resource.Attributes().PutStr("service.instance.id", "judge-0")
	assert.Equal(t, "judge-0", instanceID(set))
	set.ID = component.NewIDWithName(metadata.Type, "eu")
	assert.Equal(t, "judge-0/eu", instanceID(set))
}

func BenchmarkCountVerdict(b *testing.B) {
	tallies := []report.Tally{tally(failedRun, 1), tally(duration, 1)}
	for _, name := range strings.Fields("a b c d e f g h") {
		tallies = append(tallies, tally(toolCall(name), 1))
	}
	f := newFixture(b)
	traces, ctx := wire.Encode([]wire.Verdict{verdict(0, tallies...)}), b.Context()
	span := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
	b.ReportAllocs()
	for n := 0; b.Loop(); n++ {
		span.SetSpanID(pcommon.SpanID(verdictSpanID(n)))
		_ = f.ConsumeTraces(ctx, traces)
	}
}
