package configs_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// heavyRuns are failed runs from trace number first on, each with a prompt of 250 KB.
// The sink takes requests of up to 4 MiB, as any gRPC server does by default.
func heavyRuns(first uint64, count int) []workload.Run {
	script := agenttest.Run(agenttest.FailedWrite("a"), agenttest.LLM().With("app.prompt", strings.Repeat("word ", 50_000)))
	runs := make([]workload.Run, count)
	for i := range runs {
		trace := first + uint64(i)
		runs[i] = workload.Run{Key: workload.Key(trace), Spans: script.Spans(trace, agenttest.Past), Want: vocab.VerdictFailed}
	}
	return runs
}

func awaitAll(t *testing.T, runs []workload.Run, sink *harness.Sink) {
	t.Helper()
	workload.AwaitWhole(t, runs, sink)
	harness.Eventually(t, func(c *assert.CollectT) { assert.Zero(c, workload.MissingSpans(runs, sink), "missing spans") })
	assert.Empty(t, workload.FalseAllClears(runs, sink.Verdicts()))
}

const retrySoon = "exporters::otlp_grpc::retry_on_failure: {initial_interval: 200ms, max_interval: 200ms}"

func TestManySendersOfLargeRequestsLoseNothing(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/otlp.yaml")
	runs := heavyRuns(1, 96)
	var senders sync.WaitGroup
	for n := range 8 {
		sender, batches := harness.NewSender(t, collector.GRPC), workload.Batches(workload.Whole(runs[12*n:12*n+12]), 20)
		senders.Go(func() { assert.NoError(t, sender.Try(batches...)) })
	}
	senders.Wait()
	awaitAll(t, runs, sink)
}

func TestARequestPastTheDefaultLimitsIsJudged(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/otlp.yaml")
	// 5 MB and 22 MB. The failures are in those requests, and the top spans are not.
	overGRPC, overHTTP := heavyRuns(1, 20), heavyRuns(21, 88)
	sender := harness.NewSender(t, collector.GRPC)
	sender.Send(agenttest.Batch(workload.Heads(overGRPC)...))
	collector.PostTraces(agenttest.Batch(workload.Heads(overHTTP)...))
	runs := slices.Concat(overGRPC, overHTTP)
	sender.Send(agenttest.Batch(workload.Tails(runs)...))
	awaitAll(t, runs, sink)
}

func TestABacklogOnDiskOutlastsAnOutageAndACrash(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/durable.yaml", retrySoon)
	sink.SetMode(harness.Refuse)
	runs := heavyRuns(1, 60)
	harness.NewSender(t, collector.GRPC).Send(workload.Batches(workload.Whole(runs), 5)...)
	harness.Eventually(t, func(c *assert.CollectT) { assert.Positive(c, sink.TurnedAway()) })
	collector.Restart()
	sink.SetMode(harness.Accept)
	awaitAll(t, runs, sink)
}

func TestWithTheBackendDownSendersAreRefusedAndNothingAcceptedIsLost(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/otlp.yaml", retrySoon)
	sink.SetMode(harness.Refuse)
	sender := harness.NewSender(t, collector.GRPC)
	var accepted []workload.Run
	for {
		runs := heavyRuns(uint64(len(accepted)+1), 4)
		if err := sender.Try(agenttest.Batch(workload.Whole(runs)...)); err != nil {
			require.ErrorContains(t, err, "code = Unavailable desc = sending queue is full")
			break
		}
		accepted = append(accepted, runs...)
		require.Less(t, len(accepted), 600, "150 MB were accepted with the backend down")
	}
	sink.SetMode(harness.Accept)
	awaitAll(t, accepted, sink)
}

func TestABatchHoldsOneTenant(t *testing.T) {
	t.Parallel()
	collector, sink := start(t, "config/otlp.yaml",
		"receivers::otlp::protocols::grpc::include_metadata: true", "processors::run_failure::metadata_keys: [x-tenant]",
		"exporters::otlp_grpc::sending_queue::batch::flush_timeout: 2s")
	sender := harness.NewSender(t, collector.GRPC)
	for n, tenant := range []string{"acme", "globex", "acme", "globex"} {
		sender.WithHeader("x-tenant", tenant).Send(agenttest.Batch(cleanRun.With("owner", tenant).Spans(uint64(n+1), agenttest.Past)...))
	}
	sink.AwaitRuns(4)
	collector.Stop()

	require.Len(t, sink.Spans(), 16)
	for _, request := range sink.Traces() {
		assert.LessOrEqual(t, len(owners(request)), 1)
	}
}

func owners(request ptrace.Traces) map[string]bool {
	names := map[string]bool{}
	for _, span := range harness.SpansOf(request) {
		if owner, ok := span.Attributes().Get("owner"); ok {
			names[owner.Str()] = true
		}
	}
	return names
}

func TestAnAgentsLogsAndMetricsArePassedOn(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"otlp", "durable", "span-metrics", "tail-sampling", "failed-runs"} {
		t.Run(name, func(t *testing.T) {
			collector, sink := start(t, "config/"+name+".yaml")
			logs := workload.Logs(20, strings.Repeat("word ", 25_000)) // 5 MB
			collector.PostLogs(logs)
			collector.PostMetrics(workload.Metrics())
			harness.Eventually(t, func(c *assert.CollectT) {
				received := len(sink.Logs()) // Len would print all 5 MB
				assert.Equal(c, 20, received)
				assert.EqualValues(c, 1, sink.Totals().Sum(workload.AgentMetric))
			})
			assert.Equal(t, logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0).Body().Str(), sink.Logs()[0].Body().Str())
		})
	}
}
