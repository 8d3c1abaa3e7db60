package runfailure

import (
	"context"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componentstatus"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
	"github.com/runfailure/runfailure/processor/runfailure/internal/metadata"
	"github.com/runfailure/runfailure/processor/runfailure/internal/metadatatest"
)

func batchOf(step agenttest.Step) ptrace.Traces {
	return agenttest.Batch(step.Spans(1, agenttest.Past)...)
}

func TestTimersRunAndSelfMetricsFollow(t *testing.T) {
	telemetry := componenttest.NewTelemetry()
	t.Cleanup(func() { require.NoError(t, telemetry.Shutdown(context.WithoutCancel(t.Context()))) })
	settings, clock := metadatatest.NewSettings(telemetry), clockwork.NewFakeClock()
	verdicts := make(chan ptrace.Span, 2)
	next, err := consumer.NewTraces(func(_ context.Context, traces ptrace.Traces) error {
		for _, span := range wire.VerdictSpans(traces) {
			verdicts <- span
		}
		return nil
	})
	require.NoError(t, err)
	p, err := newProcessor(settings, createDefaultConfig().(*Config), next, clock)
	require.NoError(t, err)
	require.NoError(t, p.Start(t.Context(), componenttest.NewNopHost()))
	value := func(n int64) []metricdata.DataPoint[int64] {
		return []metricdata.DataPoint[int64]{{Value: n, Attributes: attribute.NewSet(p.monitor.processor)}}
	}

	spans := agenttest.Run(agenttest.FailedWrite("a")).Spans(1, agenttest.Past)
	require.NoError(t, p.ConsumeTraces(t.Context(), agenttest.Batch(spans[1:]...)))
	metadatatest.AssertEqualProcessorRunFailureOpenRuns(t, telemetry, value(1), metricdatatest.IgnoreTimestamp())
	clock.Advance(defaultGrace)
	assert.Equal(t, "verdict failed", (<-verdicts).Name())
	metadatatest.AssertEqualProcessorRunFailureOpenRuns(t, telemetry, value(0), metricdatatest.IgnoreTimestamp())

	require.NoError(t, p.ConsumeTraces(t.Context(), agenttest.Batch(spans[0])))
	metadatatest.AssertEqualProcessorRunFailureLateSpans(t, telemetry, value(1), metricdatatest.IgnoreTimestamp())
	require.NoError(t, p.Shutdown(t.Context()))
	require.NoError(t, p.Shutdown(t.Context()))
	assert.Len(t, verdicts, 1)

	closures, err := telemetry.GetMetric("otelcol_processor_run_failure_closures")
	require.NoError(t, err)
	counts := map[string]int64{}
	for _, point := range closures.Data.(metricdata.Sum[int64]).DataPoints {
		by, _ := point.Attributes.Value("closed_by")
		counts[by.AsString()] = point.Value
	}
	assert.Equal(t, map[string]int64{"root": 1, "top": 0, "idle": 0, "limit": 0, "shutdown": 1}, counts)
}

// judgeOffline returns the one verdict that a config gives a run.
func judgeOffline(t *testing.T, yaml string, run agenttest.Step) (report.Report, ptrace.Span) {
	t.Helper()
	var sink consumertest.TracesSink
	p, err := NewFactory().CreateTraces(t.Context(), processortest.NewNopSettings(metadata.Type), parseConfig(t, yaml), &sink)
	require.NoError(t, err)
	require.NoError(t, p.Start(t.Context(), engine.OfflineHost{}))
	require.NoError(t, p.ConsumeTraces(t.Context(), batchOf(run)))
	require.NoError(t, p.Shutdown(t.Context()))

	require.Len(t, sink.AllTraces(), 2)
	resource := sink.AllTraces()[1].ResourceSpans().At(0)
	assert.Equal(t, map[string]any{"service.name": agenttest.Service}, resource.Resource().Attributes().AsRaw())
	span := resource.ScopeSpans().At(0).Spans().At(0)
	verdict, err := wire.DecodeReport(span)
	require.NoError(t, err)
	return verdict, span
}

func TestConfigReachesTheVerdict(t *testing.T) {
	run := agenttest.Run(agenttest.FailedWrite("a"), agenttest.Tool("call_operator", "{}", "")).WithInt("app.build", 7)
	verdict, span := judgeOffline(t, `
copy_attributes: [app.build]
excerpts: true
omit_agent_names: true
max_trajectory: 1
tools: [{name: "write_*", tolerate_after: ["call_*"]}]`, run)

	assert.Equal(t, vocab.ReasonMovedOn, verdict.Reason)
	assert.Equal(t, vocab.ClosedByRoot, verdict.ClosedBy)
	assert.Empty(t, verdict.Run.Agent)
	assert.Equal(t, "a", verdict.Evidence[0].Target)
	assert.Len(t, verdict.Trajectory.Calls, 1)
	assert.Equal(t, int64(7), span.Attributes().AsRaw()["app.build"])
}

// statusHost keeps the last status that a component reported.
type statusHost struct {
	extensions map[component.ID]component.Component
	status     *componentstatus.Event
}

func (h *statusHost) GetExtensions() map[component.ID]component.Component { return h.extensions }
func (h *statusHost) Report(event *componentstatus.Event)                 { h.status = event }

func TestStartNamesAStorageThatIsNone(t *testing.T) {
	notStorage := struct {
		component.StartFunc
		component.ShutdownFunc
	}{}
	for want, extensions := range map[string]map[component.ID]component.Component{
		`storage "disk": no such extension`:              nil,
		`storage "disk": the extension is not a storage`: {component.MustNewID("disk"): notStorage},
	} {
		p, err := newProcessor(processortest.NewNopSettings(metadata.Type), parseConfig(t, "storage: disk"), consumertest.NewNop(), clockwork.NewFakeClock())
		require.NoError(t, err)
		assert.ErrorContains(t, p.Start(t.Context(), &statusHost{extensions: extensions}), want)
		assert.NoError(t, p.Shutdown(t.Context()))
	}
}

func TestJournalTroubleShowsInTheStatus(t *testing.T) {
	host := &statusHost{}
	p, err := newProcessor(processortest.NewNopSettings(metadata.Type), parseConfig(t, "{}"), consumertest.NewNop(), clockwork.NewFakeClockAt(time.Time{}))
	require.NoError(t, err)
	require.NoError(t, p.Start(t.Context(), host))

	p.monitor.JournalFailed(t.Context(), assert.AnError)
	assert.Equal(t, componentstatus.StatusRecoverableError, host.status.Status())
	p.monitor.JournalRecovered()
	assert.Equal(t, componentstatus.StatusOK, host.status.Status())
	require.NoError(t, p.Shutdown(t.Context()))
}
