//go:build jaeger

package jaeger_test

import (
	"encoding/json"
	"net/url"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// startJaeger returns the addresses of its OTLP receiver and its query API.
func startJaeger(t *testing.T) (otlp, api string) {
	t.Helper()
	binary := harness.Path(t, ".tools/jaeger")
	require.FileExists(t, binary, "run this test with `make e2e-jaeger`")
	otlp, api = harness.FreeAddr(t), harness.FreeAddr(t)
	cmd := exec.Command(binary, "--config", "testdata/jaeger.yaml")
	cmd.Env = []string{"OTLP_ADDR=" + otlp, "QUERY_HTTP_ADDR=" + api, "QUERY_GRPC_ADDR=" + harness.FreeAddr(t)}
	harness.StartProcess(t, cmd).AwaitLog("Everything is ready", 1)
	return otlp, api
}

func get[T any](t require.TestingT, address string) T {
	var answer struct{ Data T }
	require.NoError(t, json.Unmarshal([]byte(harness.Get(t, address)), &answer))
	return answer.Data
}

// search does what the UI's search form does, for every service.
func search(t require.TestingT, api string, tags ...string) []string {
	var ids []string
	for _, service := range get[[]string](t, "http://"+api+"/api/services") {
		query := url.Values{"service": {service}, "tag": tags, "limit": {"1000"}, "start": {"1"}, "end": {"4102444800000000"}}
		for _, trace := range get[[]struct{ TraceID string }](t, "http://"+api+"/api/traces?"+query.Encode()) {
			ids = append(ids, trace.TraceID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func TestSearchesFindExactlyTheirRuns(t *testing.T) {
	otlp, api := startJaeger(t)
	sink := harness.StartSink(t)
	collector := harness.StartCollector(t, harness.Options{
		Files: []string{"config/jaeger-prometheus.yaml"},
		Env:   map[string]string{"JAEGER_ENDPOINT": otlp},
		Set: []string{
			sink.Exporter(),
			"exporters::prometheus::endpoint: " + harness.FreeAddr(t),
			"service::pipelines::traces::exporters: [otlp_grpc/jaeger, otlp_grpc/sink, run_metrics]",
		},
	})
	result := harness.CLI(t, nil, "replay", "--endpoint", collector.HTTP, "testdata/frameworks")
	require.Zero(t, result.ExitCode, result.Stderr)
	collector.Stop()
	runs := sink.Latest()

	type verdict = harness.Verdict
	for _, c := range []struct {
		tags    []string
		matches func(verdict) bool
	}{
		{[]string{"runfailure.verdict:failed"}, func(v verdict) bool { return v.Verdict == vocab.VerdictFailed }},
		{[]string{"runfailure.silent:true"}, func(v verdict) bool { return v.Silent }},
		{[]string{"runfailure.reason:llm_error"}, func(v verdict) bool { return v.Reason == vocab.ReasonLLMError }},
		{[]string{"runfailure.verdict:unknown"}, func(v verdict) bool { return v.Verdict == vocab.VerdictUnknown }},
		{[]string{"runfailure.failure.tool:write_file", "runfailure.failure.resolution:unresolved"}, func(v verdict) bool {
			return slices.Contains(v.Failures.UnresolvedTools, "write_file")
		}},
	} {
		var want []string
		for _, run := range runs {
			if c.matches(run) {
				want = append(want, run.Run.TraceID.String())
			}
		}
		require.NotEmpty(t, want, c.tags)
		harness.Eventually(t, func(collect *assert.CollectT) {
			assert.ElementsMatch(collect, want, search(collect, api, c.tags...), c.tags)
		})
		t.Logf("%v: %d of %d runs", c.tags, len(want), len(runs))
	}

	for _, run := range runs {
		for _, trace := range get[[]struct {
			Spans []struct {
				SpanID   string
				Warnings []string
			}
		}](t, "http://"+api+"/api/traces/"+run.Run.TraceID.String()) {
			for _, span := range trace.Spans {
				if span.SpanID == run.Span.SpanID().String() {
					assert.Empty(t, span.Warnings, "the UI would show these on the verdict of run %s", run.Run.ID)
				}
			}
		}
	}
}
