package configs_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// start runs a config with a sink as its backend.
func start(t *testing.T, file string, settings ...string) (*harness.Collector, *harness.Sink) {
	t.Helper()
	sink := harness.StartSink(t)
	return harness.StartCollector(t, harness.Options{
		Files: []string{file},
		Env: map[string]string{
			"LISTEN_HOST": "127.0.0.1", "BACKEND_ENDPOINT": sink.Addr, "BACKEND_INSECURE": "true", "JAEGER_ENDPOINT": sink.Addr,
			"STATE_DIR": t.TempDir(), "POD_NAME": "runfailure-0",
		},
		Set: append([]string{"processors::run_failure::grace: 100ms", "connectors::run_metrics::flush_interval: 200ms"}, settings...),
	}), sink
}

func send(t *testing.T, collector *harness.Collector, scripts ...agenttest.Step) {
	t.Helper()
	var spans []ptrace.Span
	for i, script := range scripts {
		spans = append(spans, script.Spans(uint64(i+1), agenttest.Past)...)
	}
	harness.NewSender(t, collector.GRPC).Send(agenttest.Batch(spans...))
}

// Each has four spans. The failure is in the result, under status OK.
var (
	failedRun = agenttest.Run(agenttest.Tool("send_mail", `{"to":"a"}`, `{"error":"mailbox is full"}`))
	cleanRun  = agenttest.Run(agenttest.Write("a"))
)

func TestOTLP(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/otlp.yaml")
	send(t, collector, failedRun, cleanRun)
	sink.AwaitRuns(2)
	collector.Stop()

	assert.Len(t, sink.Spans(), 8)
	assert.EqualValues(t, 1, sink.Totals().Sum("runfailure.runs", "verdict=failed", "silent=true"))
	assert.EqualValues(t, 1, sink.Totals().Sum("runfailure.runs", "verdict=clean"))
}

func TestStore(t *testing.T) {
	t.Parallel()
	page := harness.FreeAddr(t)
	collector := harness.StartCollector(t, harness.Options{Files: []string{"config/store.yaml"}, Set: []string{
		"processors::run_failure::grace: 100ms",
		"exporters::run_store: {endpoint: '" + page + "', path: '" + filepath.Join(t.TempDir(), "runs.db") + "'}",
	}})
	collector.PostLogs(workload.Logs(1, "text"))
	collector.PostMetrics(workload.Metrics())
	send(t, collector, failedRun)
	assert.Contains(t, harness.Get(t, "http://"+page+"/api/v1/runs/"+agenttest.TraceID(1).String()+"?wait=20s"), `"verdict":"failed"`)
}

func awaitFailedRun(t *testing.T, exporter, instance string) {
	t.Helper()
	harness.Eventually(t, func(c *assert.CollectT) {
		assert.Regexp(c, `(?m)^runfailure_runs_total\{gen_ai_agent_name="coder",instance="`+instance+`",job="test-agent",`+
			`reason="unresolved_action",service_name="test-agent",silent="true",verdict="failed"\} 1$`, harness.Get(c, "http://"+exporter+"/metrics"))
	})
}

func TestJaegerAndPrometheus(t *testing.T) {
	t.Parallel()
	exporter := harness.FreeAddr(t)
	collector, sink := start(t, "config/jaeger-prometheus.yaml", "exporters::prometheus::endpoint: "+exporter)
	send(t, collector, failedRun)
	sink.AwaitRuns(1)
	awaitFailedRun(t, exporter, "[0-9a-f-]{36}")
}

func TestKubernetes(t *testing.T) {
	t.Parallel()
	exporter, health := harness.FreeAddr(t), harness.FreeAddr(t)
	collector, sink := start(t, "deploy/kubernetes/collector.yaml",
		"exporters::prometheus::endpoint: "+exporter, "extensions::health_check::endpoint: "+health)
	harness.Eventually(t, func(c *assert.CollectT) { harness.Get(c, "http://"+health+"/") })

	// The run outlasts its pod.
	spans := failedRun.Spans(1, agenttest.Past)
	sender := harness.NewSender(t, collector.GRPC).WithRetry()
	sender.Send(agenttest.Batch(spans[:2]...))
	collector.Restart()
	sender.Send(agenttest.Batch(spans[2:]...))
	sink.AwaitRuns(1)
	awaitFailedRun(t, exporter, "runfailure-0")
}

func TestSpanMetricsDoNotCountVerdicts(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/span-metrics.yaml", "connectors::span_metrics::metrics_flush_interval: 200ms")
	send(t, collector, failedRun, cleanRun)
	sink.AwaitRuns(2)
	// Once this later span is counted, the verdict spans would be too.
	harness.NewSender(t, collector.GRPC).Send(agenttest.Batch(agenttest.Plain("last").Spans(3, agenttest.Past)...))
	const calls = "traces.span.metrics.calls"
	harness.Eventually(t, func(c *assert.CollectT) { assert.EqualValues(c, 1, sink.Totals().Sum(calls, "span.name=last")) })
	collector.Stop()

	totals := sink.Totals()
	assert.EqualValues(t, 9, totals.Sum(calls))
	assert.Zero(t, totals.Sum(calls, "status.code=STATUS_CODE_ERROR"))
	assert.EqualValues(t, 1, totals.Sum(calls, "runfailure.call.outcome=error"))
	assert.EqualValues(t, 2, totals.Sum("runfailure.runs"))
}

func TestRedactionRemovesContentAfterItWasJudged(t *testing.T) {
	t.Parallel()
	const secret = "4111-1111"
	pay := func(card int, result string) agenttest.Step {
		return agenttest.Tool("pay", fmt.Sprintf(`{"card_id":"%s-%d"}`, secret, card), result)
	}
	leaky := agenttest.LLM().With("gen_ai.input.messages", secret).With("app.note", secret).Edit(func(span ptrace.Span) {
		span.Events().AppendEmpty().Attributes().PutStr("content", secret)
	})
	collector, sink := start(t, "config/redaction.yaml")
	send(t, collector,
		agenttest.Run(leaky, pay(1, `{"error":"`+secret+` declined"}`), pay(2, "")),
		agenttest.Run(pay(1, "").Threw("Declined", secret), pay(1, "")),
		agenttest.Run(pay(1, "").With("runfailure.call.target", secret)))
	collector.PostLogs(workload.Logs(1, secret))
	verdicts := sink.AwaitRuns(3)
	collector.Stop()

	for n, want := range []vocab.Verdict{vocab.VerdictFailed, vocab.VerdictRecovered, vocab.VerdictClean} {
		assert.Equal(t, want, verdicts[harness.RunKey{ID: agenttest.TraceID(uint64(n + 1)).String()}].Verdict)
	}
	failed := verdicts[harness.RunKey{ID: agenttest.TraceID(1).String()}]
	assert.Equal(t, "pay", failed.Evidence[0].Tool)
	assert.Equal(t, failed.Summary, failed.Span.Status().Message())
	assert.EqualValues(t, 2, sink.Totals().Sum("runfailure.failures", "gen_ai.tool.name=pay"))
	require.Len(t, sink.Logs(), 1)
	assert.Empty(t, sink.Logs()[0].Body().AsString())
	assert.Empty(t, sink.Logs()[0].Attributes().AsRaw())
	require.Len(t, sink.Spans(), 15)
	for _, traces := range sink.Traces() {
		text, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
		require.NoError(t, err)
		assert.NotContains(t, string(text), secret)
	}
}
