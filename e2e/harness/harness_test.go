package harness_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestCollectorSenderAndSinkWorkTogether(t *testing.T) {
	sink := harness.StartSink(t)
	collector := harness.StartCollector(t, harness.Options{
		Config: "service: {pipelines: {traces: {receivers: [otlp], exporters: [otlp_grpc/sink]}}}",
		Set:    []string{sink.Exporter()},
	})
	sender := harness.NewSender(t, collector.GRPC)
	batch := agenttest.Batch(agenttest.Run().Spans(1, agenttest.Past)...)

	sink.SetMode(harness.Refuse)
	require.ErrorContains(t, sender.Try(batch), "refuses")
	sink.SetMode(harness.Accept)
	sender.Send(batch)
	assert.Equal(t, 3.0, collector.SelfMetric(t, "otelcol_receiver_accepted_spans"))

	collector.Reload()
	sender.WithRetry().Send(batch)
	collector.Kill()
	collector.Restart()
	sender.WithRetry().Send(batch)
	collector.Stop()
	assert.Len(t, sink.Spans(), 9)
}
