package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestAVerdictThatPassesThroughBelongsToItsSender(t *testing.T) {
	upstream := startRig(t)
	var results []ptrace.Span
	upstream.downstream = func(traces ptrace.Traces) error {
		for _, span := range wire.VerdictSpans(traces) {
			results = append(results, span)
		}
		for _, span := range wire.CheckpointSpans(traces) {
			results = append(results, span)
		}
		return nil
	}
	upstream.sendAs("globex", spansOf(1, Run(Write("a"), checkpoint("a")))...)
	upstream.after(0)
	upstream.after(grace)
	require.Len(t, results, 2)

	r := startRig(t)
	r.sendAs("acme", results...)
	assert.Equal(t, []string{"x-tenant=acme", "x-tenant=acme"}, []string{r.last().Tenant, r.answers[0].Tenant})

	r.send(results...)
	assert.Equal(t, "x-tenant=globex", r.last().Tenant, "a collector need not forward the header")
}
