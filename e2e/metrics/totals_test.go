package metrics_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func startWithSink(t *testing.T, settings ...string) (*harness.Collector, *harness.Sink) {
	t.Helper()
	sink := harness.StartSink(t)
	return harness.StartCollector(t, harness.Options{
		Config: `
processors: {run_failure: {grace: 100ms, orphan_grace: 100ms}}
connectors: {run_metrics: {flush_interval: 200ms}}
service:
  pipelines:
    traces: {receivers: [otlp], processors: [run_failure], exporters: [otlp_grpc/sink, run_metrics]}
    metrics: {receivers: [run_metrics], exporters: [otlp_grpc/sink]}`,
		Set: append(settings, sink.Exporter()),
	}), sink
}

// assertAgreement compares the net metrics with the latest verdict of each run.
func assertAgreement(t *testing.T, sink *harness.Sink) {
	t.Helper()
	runs, want := harness.Totals{}, map[[2]string]int64{}
	for _, v := range sink.Latest() {
		labels := fmt.Sprintf("service.name=%s,silent=%t,verdict=%s", v.Run.Service, v.Silent, v.Verdict)
		if reply := v.Reply.String(); reply != "" {
			labels = "reply=" + reply + "," + labels
		}
		labels = "reason=" + v.Reason.String() + "," + labels
		if v.Run.Agent != "" {
			labels = "gen_ai.agent.name=" + v.Run.Agent + "," + labels
		}
		runs[harness.Series{Name: "runfailure.runs", Labels: labels}]++
		for series, count := range map[[2]string]int64{
			{"tool.calls", "outcome=ok"}:          v.Tool.OK,
			{"tool.calls", "outcome=error"}:       v.Tool.Error,
			{"tool.calls", "outcome=waiting"}:     v.Tool.Waiting,
			{"tool.calls", "outcome=denied"}:      v.Tool.Denied,
			{"failures", "resolution=redone"}:     v.Failures.Redone,
			{"failures", "resolution=tolerated"}:  v.Failures.Tolerated,
			{"failures", "resolution=unverified"}: v.Failures.Unverified,
			{"failures", "resolution=unresolved"}: v.Failures.Unresolved,
			{"llm.calls", "outcome=ok"}:           v.LLM.OK,
			{"llm.calls", "outcome=warning"}:      v.LLM.Warning,
			{"llm.calls", "outcome=error"}:        v.LLM.Error,
			{"llm.tokens", "type=input"}:          v.Tokens.Input,
			{"llm.tokens", "type=output"}:         v.Tokens.Output,
			{"interactions", "state=requested"}:   v.Interactions.Requested,
		} {
			want[series] += count
		}
	}
	net := sink.Totals().Net()
	gotRuns := harness.Totals{}
	for series, count := range net {
		assert.Positive(t, count, "%s lost more than it was given", series)
		if series.Name == "runfailure.runs" {
			gotRuns[series] = count
		}
	}
	assert.Equal(t, runs, gotRuns)
	for series, count := range want {
		assert.Equal(t, count, net.Sum("runfailure."+series[0], series[1]), series)
	}
}

func TestMetricsAgreeWithTheVerdictsOfRealCaptures(t *testing.T) {
	for _, temporality := range []string{"cumulative", "delta"} {
		t.Run(temporality, func(t *testing.T) {
			t.Parallel()
			collector, sink := startWithSink(t, "connectors::run_metrics::temporality: "+temporality)
			result := harness.CLI(t, nil, "replay", "--endpoint", collector.HTTP, "testdata/frameworks")
			require.Zero(t, result.ExitCode, result.Stderr)
			collector.Stop()

			require.Greater(t, len(sink.Latest()), 100)
			assertAgreement(t, sink)
		})
	}
}

func TestRenamedAndResumedRunsCountOnce(t *testing.T) {
	t.Parallel()
	collector, sink := startWithSink(t, "processors::run_failure::idle_timeout: 300ms")
	sender := harness.NewSender(t, collector.GRPC)

	// The run's id and its agent's name come last, on the top span.
	renamed := run(agenttest.FailedWrite("a")).With("runfailure.run.id", "job-7").Spans(1, agenttest.Past)
	turn := func(trace uint64, call agenttest.Step) {
		script := run(call).With("gen_ai.conversation.id", "chat-1")
		sender.Send(agenttest.Batch(script.Spans(trace, agenttest.Past.AddDate(0, 0, int(trace)))...))
	}
	sender.Send(agenttest.Batch(renamed[:len(renamed)-1]...))
	turn(2, agenttest.PausedWrite("a"))
	sink.AwaitRuns(2)
	sender.Send(agenttest.Batch(renamed...))
	turn(3, agenttest.Write("a"))
	sink.AwaitRevision(harness.RunKey{ID: "job-7"}, 1)
	sink.AwaitRevision(harness.RunKey{ID: agenttest.TraceID(2).String()}, 2)
	collector.Stop()

	assertAgreement(t, sink)
	totals := sink.Totals()
	assert.EqualValues(t, 2, totals.Net().Sum("runfailure.runs"))
	assert.EqualValues(t, 2, totals.Sum("runfailure.runs.retracted"))
	assert.EqualValues(t, 2, totals.Sum("runfailure.run.duration"))
}

func TestInventedToolNames(t *testing.T) {
	t.Parallel()
	// Half of the runs stay under the 64 names that a verdict may list.
	const names, maxSeries = 100_000, 2000
	collector, sink := startWithSink(t, "processors::run_failure::memory_limit_mib: 32", "connectors::run_metrics::flush_interval: 2s")
	sender := harness.NewSender(t, collector.GRPC)
	runs, failures := 0, 0
	for name := 0; name < names; {
		runs++
		calls := make([]agenttest.Step, 50+100*(runs%2))
		for i := range calls {
			name++
			calls[i] = agenttest.Tool("invented_"+strconv.Itoa(name), `{"id":1}`, "")
			if name%10 == 0 {
				calls[i] = calls[i].Failed("no such tool")
				failures++
			}
		}
		sender.Send(agenttest.Batch(run(calls...).Spans(uint64(runs), agenttest.Past)...))
		if runs%100 == 0 {
			sink.AwaitRuns(runs)
		}
	}
	resident := collector.SelfMetric(t, "otelcol_process_memory_rss") / (1 << 20)
	collector.Stop()

	totals := sink.Totals()
	assert.EqualValues(t, names, totals.Sum("runfailure.tool.calls"))
	assert.EqualValues(t, failures, totals.Sum("runfailure.failures"))
	assertAgreement(t, sink)
	perMetric := map[string]int{}
	for series := range totals {
		perMetric[series.Name]++
	}
	assert.Equal(t, maxSeries+2, perMetric["runfailure.tool.calls"], "the cap, and an overflow series for ok and for error")
	assert.Equal(t, maxSeries+1, perMetric["runfailure.failures"])
	assert.InDelta(t, 128, resident, 127, "resident MiB")
	t.Logf("%d names: %d series, %.0f MiB resident", names, len(totals), resident)
}
