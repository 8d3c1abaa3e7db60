package store_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestGateAnswersEachTenantAboutItsOwnRun(t *testing.T) {
	s := startStore(t,
		"receivers::otlp::protocols::grpc::include_metadata: true", "receivers::otlp::protocols::http::include_metadata: true",
		"processors::run_failure::metadata_keys: [x-tenant]", "exporters::run_store::metadata_keys: [x-tenant]")
	// The tenants share every id: of the trace, the conversation and the checkpoint.
	var traceparent string
	for tenant, call := range map[string]agenttest.Step{"acme": agenttest.FailedWrite("a.txt"), "globex": agenttest.Write("a.txt")} {
		spans := agenttest.Run(call.With("gen_ai.conversation.id", "chat")).Spans(1, agenttest.Past)
		s.sender.WithHeader("x-tenant", tenant).Send(agenttest.Batch(spans[:2]...))
		traceparent = fmt.Sprintf("00-%s-%s-01", spans[0].TraceID(), spans[0].ParentSpanID())
	}
	for flag, value := range map[string]string{"--traceparent": traceparent, "--conversation": "chat"} {
		gate := func(tenant string) harness.Result {
			return harness.CLI(t, nil, "gate", "--endpoint", s.HTTP, "--store", s.URL, flag, value, "--id", "ask"+flag,
				"--header", "x-tenant="+tenant, "--store-header", "x-tenant="+tenant, "--wait", "1m")
		}
		failed, clean, stranger := gate("acme"), gate("globex"), gate("initech")
		assert.Equal(t, []int{1, 0, 0}, []int{failed.ExitCode, clean.ExitCode, stranger.ExitCode}, flag)
		assert.Contains(t, failed.Stdout, "write_file", flag)
		assert.Contains(t, clean.Stdout, "clean: ", flag)
		assert.Contains(t, stranger.Stderr, "unknown: ", flag)
	}
}
