package harness

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// PostTraces sends spans to the collector over OTLP HTTP, and requires status 200.
func (c *Collector) PostTraces(traces ptrace.Traces) {
	c.tb.Helper()
	require.NoError(c.tb, post(c.HTTP+"/v1/traces", traces, new(ptrace.ProtoMarshaler).MarshalTraces))
}

// PostLogs does the same with logs.
func (c *Collector) PostLogs(logs plog.Logs) {
	c.tb.Helper()
	require.NoError(c.tb, c.TryLogs(logs))
}

// TryLogs is PostLogs for a request that may be refused.
func (c *Collector) TryLogs(logs plog.Logs) error {
	return post(c.HTTP+"/v1/logs", logs, new(plog.ProtoMarshaler).MarshalLogs)
}

// PostMetrics is PostTraces for metrics.
func (c *Collector) PostMetrics(metrics pmetric.Metrics) {
	c.tb.Helper()
	require.NoError(c.tb, post(c.HTTP+"/v1/metrics", metrics, new(pmetric.ProtoMarshaler).MarshalMetrics))
}

func post[T any](address string, data T, marshal func(T) ([]byte, error)) error {
	body, err := marshal(data)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: Deadline}).Post("http://"+address, "application/x-protobuf", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("POST %s: %s: %q", address, response.Status, answer)
	}
	return err
}
