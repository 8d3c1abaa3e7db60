// Package store_test drives run_store in the built collector, over HTTP and with headless Chromium.
package store_test

import (
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const config = `
processors:
  run_failure: {grace: 200ms, max_trajectory: 200, excerpts: true}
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
	response, err := client.Get(link)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, gjson.ParseBytes(text)
}
