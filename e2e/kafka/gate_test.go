package kafka

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const storeConfig = `
exporters:
  run_store: {path: runs.db}
service:
  pipelines:
    traces: {receivers: [otlp], exporters: [run_store]}
`

func TestGateNeverClearsAFailingRunThatAnotherJudgeHas(t *testing.T) {
	address := harness.FreeAddr(t)
	store := harness.StartCollector(t, harness.Options{Config: storeConfig, Set: []string{"exporters::run_store::endpoint: " + address}})
	c := startCluster(t, 3, overrides{judge: []string{"exporters::otlp_grpc::endpoint: " + store.GRPC}})
	gate := func(args ...string) harness.Result {
		return harness.CLI(t, nil, append([]string{"gate", "--endpoint", c.front.HTTP, "--store", address, "--wait", "1m"}, args...)...)
	}

	// Enough clean turns that every judge has one.
	const earlier = 20
	for trace := uint64(1); trace <= earlier; trace++ {
		turn := agenttest.Run(agenttest.Write("a.txt")).With("gen_ai.conversation.id", "chat")
		c.Send(agenttest.Batch(turn.Spans(trace, agenttest.Past)...))
	}
	open := agenttest.Run(agenttest.FailedWrite("b.txt").With("gen_ai.conversation.id", "chat")).Spans(earlier+1, agenttest.Past.Add(time.Minute))
	c.Send(agenttest.Batch(open[:2]...))
	c.awaitConsumed()

	byTrace := gate("--traceparent", fmt.Sprintf("00-%s-%s-01", open[0].TraceID(), open[0].ParentSpanID()))
	assert.Equal(t, 1, byTrace.ExitCode, byTrace.Stderr)
	assert.Contains(t, byTrace.Stdout, "write_file")

	// Each of these goes to a judge at random.
	for range 20 {
		answer := gate("--conversation", "chat", "--fail-on", "failed,unknown")
		assert.Equal(t, 1, answer.ExitCode, answer.Stdout+answer.Stderr)
	}
}
