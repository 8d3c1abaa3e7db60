// Package store_test drives run_store in the built collector, over HTTP and with headless Chromium.
package store_test

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const config = `
processors:
  run_failure: {grace: 200ms, max_trajectory: 200, excerpts: true, copy_attributes: [customer.id]}
exporters:
  run_store: {path: runs.db, trace_url: "http://127.0.0.1:1/trace/{trace_id}?uiFind={span_id}"}
service:
  pipelines:
    traces: {receivers: [otlp], processors: [run_failure], exporters: [run_store]}
`

type store struct {
	*harness.Collector
	t      *testing.T
	sender harness.Sender
	// URL has no trailing slash.
	URL string
}

func startStore(t *testing.T, set ...string) store {
	t.Helper()
	address := harness.FreeAddr(t)
	collector := harness.StartCollector(t, harness.Options{Config: config, Set: append(set, "exporters::run_store::endpoint: "+address)})
	return store{collector, t, harness.NewSender(t, collector.GRPC).WithRetry(), "http://" + address}
}

// send exports a script as trace number n, and returns the trace id.
func (s store) send(n uint64, script agenttest.Step) string {
	s.sender.Send(agenttest.Batch(script.Spans(n, agenttest.Past)...))
	return agenttest.TraceID(n).String()
}

// versioned is a request with one version's runs, numbered from first.
func versioned(version string, first uint64, start time.Time, scripts ...agenttest.Step) ptrace.Traces {
	var spans []ptrace.Span
	for i, script := range scripts {
		spans = append(spans, script.Spans(first+uint64(i), start)...)
	}
	traces := agenttest.Batch(spans...)
	traces.ResourceSpans().At(0).Resource().Attributes().PutStr("service.version", version)
	return traces
}

// judge sends a request, and waits for the verdict on each of its traces.
func (s store) judge(traces ptrace.Traces) {
	s.t.Helper()
	s.sender.Send(traces)
	for _, span := range traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
		if span.ParentSpanID().IsEmpty() {
			s.verdict(span.TraceID().String())
		}
	}
}

// saved is the path of a file that holds the request.
func saved(t *testing.T, traces ptrace.Traces) string {
	t.Helper()
	text, err := new(ptrace.JSONMarshaler).MarshalTraces(traces)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "traces.json")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	return path
}

// verdict waits for a run's report.
func (s store) verdict(id string) gjson.Result {
	s.t.Helper()
	return gjson.Parse(harness.Get(s.t, s.api(id)+"?wait="+harness.Deadline.String()))
}

func (s store) api(id string) string  { return s.URL + "/api/v1/runs/" + url.PathEscape(id) }
func (s store) page(id string) string { return s.URL + "/run?id=" + url.QueryEscape(id) }

var client = http.Client{Timeout: harness.Deadline + time.Minute}

func get(t *testing.T, link string) (status int, body gjson.Result) {
	t.Helper()
	return ask(t, http.MethodGet, link, "")
}

// ask takes headers as pairs of name and value.
func ask(t *testing.T, method, link, content string, headers ...string) (status int, body gjson.Result) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, link, strings.NewReader(content))
	require.NoError(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, gjson.ParseBytes(text)
}
