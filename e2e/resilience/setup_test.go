// Package resilience tests the built collector through crashes, overload,
// broken storage and a failing downstream.
package resilience

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	seed      = 1
	batchSize = 64
)

const pipeline = `
processors:
  run_failure: {grace: 100ms}
service:
  pipelines:
    traces: {receivers: [otlp], processors: [run_failure], exporters: [otlp_grpc/sink]}
`

var withStorage = []string{
	"extensions::file_storage::directory: .",
	"service::extensions: [file_storage]",
	"processors::run_failure::storage: file_storage",
}

// The connector comes first, so it also gets each batch that the sink then refuses.
var withMetrics = []string{
	"connectors::run_metrics::flush_interval: 200ms",
	"service::pipelines::traces::exporters: [run_metrics, otlp_grpc/sink]",
	"service::pipelines::metrics: {receivers: [run_metrics], exporters: [otlp_grpc/sink]}",
}

// with sets keys of the processor, given as "key: value".
func with(settings ...string) []string {
	for i := range settings {
		settings[i] = "processors::run_failure::" + settings[i]
	}
	return settings
}

// rig is a collector between a retrying sender and a sink.
type rig struct {
	harness.Sender
	collector *harness.Collector
	sink      *harness.Sink
	clock     *workload.Clock
}

func start(t *testing.T, settings ...[]string) rig {
	t.Helper()
	return startWithEnv(t, nil, settings...)
}

func startWithEnv(t *testing.T, env map[string]string, settings ...[]string) rig {
	t.Helper()
	sink := harness.StartSink(t)
	collector := harness.StartCollector(t, harness.Options{
		Config: pipeline,
		Set:    append(slices.Concat(settings...), sink.Exporter()),
		Env:    env,
	})
	return rig{harness.NewSender(t, collector.GRPC).WithRetry(), collector, sink, &workload.Clock{}}
}

func (r rig) sendSpans(spans []ptrace.Span) { r.Send(workload.Batches(spans, batchSize)...) }

// sendLive sends spans as if they had just ended.
func (r rig) sendLive(spans []ptrace.Span) { r.sendSpans(r.clock.Stamp(spans)) }

func (r rig) selfMetric(t require.TestingT, name string) float64 {
	return r.collector.SelfMetric(t, "otelcol_processor_run_failure_"+name)
}

func (r rig) awaitTurnedAway(t *testing.T, count int) {
	t.Helper()
	harness.Eventually(t, func(t *assert.CollectT) { assert.GreaterOrEqual(t, r.sink.TurnedAway(), count) })
}

// undisturbed is the sink of a collector that took the batches with nothing in its way.
func undisturbed(t *testing.T, runs []workload.Run, batches []ptrace.Traces) *harness.Sink {
	t.Helper()
	r := start(t, withMetrics)
	r.Send(batches...)
	workload.AwaitWhole(t, runs, r.sink)
	r.collector.Stop()
	require.EqualValues(t, len(runs), workload.NetTotals(r.sink).Sum("runfailure.runs"))
	return r.sink
}

func requireVerdict(t *testing.T, got harness.Verdict, verdict vocab.Verdict, reason vocab.Reason, closedBy vocab.ClosedBy) {
	t.Helper()
	require.Equal(t,
		[]string{verdict.String(), reason.String(), closedBy.String()},
		[]string{got.Verdict.String(), got.Reason.String(), got.ClosedBy.String()}, "run %s", got.Run.ID)
}
