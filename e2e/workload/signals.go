package workload

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// Logs has a record for each of the first traces, with text as its body and as an attribute.
func Logs(traces uint64, text string) plog.Logs {
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for n := range traces {
		record := records.AppendEmpty()
		record.SetTraceID(pcommon.TraceID(agenttest.TraceID(n + 1)))
		record.Body().SetStr(text)
		record.Attributes().PutStr("prompt", text)
	}
	return logs
}

// AgentMetric names the counter in Metrics.
const AgentMetric = "agent.sessions"

// Metrics is an agent's own counter, at 1.
func Metrics() pmetric.Metrics {
	metrics := pmetric.NewMetrics()
	metric := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics().AppendEmpty()
	metric.SetName(AgentMetric)
	sum := metric.SetEmptySum()
	sum.SetAggregationTemporality(pmetric.AggregationTemporalityCumulative)
	sum.DataPoints().AppendEmpty().SetIntValue(1)
	return metrics
}
