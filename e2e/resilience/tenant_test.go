package resilience

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

const tenantHeader = "x-tenant"

var withTenants = []string{
	"receivers::otlp::protocols::grpc::include_metadata: true",
	"processors::run_failure::metadata_keys: [" + tenantHeader + "]",
}

func keyOf(tenant string, trace uint64) harness.RunKey {
	return harness.RunKey{Tenant: tenantHeader + "=" + tenant, ID: workload.Key(trace).ID}
}

func TestTenantsWithEqualTraceIDsShareNothing(t *testing.T) {
	t.Parallel()
	store := harness.FreeAddr(t)
	r := start(t, withTenants, withStorage, withMetrics, []string{
		fmt.Sprintf("exporters::run_store: {endpoint: '%s', path: runs.db, metadata_keys: [%s]}", store, tenantHeader),
		// The OTLP exporter does not pass client metadata on, so a later processor writes it down.
		`processors::transform::trace_statements: ['set(span.attributes["sent_as"], otelcol.client.metadata["x-tenant"][0])']`,
		"service::pipelines::traces::processors: [run_failure, transform]",
		"service::pipelines::traces::exporters: [run_metrics, run_store, otlp_grpc/sink]",
	})
	// In one run, globex's write would redo acme's.
	acme := agenttest.Run(agenttest.FailedWrite("a.txt")).Spans(1, agenttest.Past)
	globex := agenttest.Run(agenttest.LLM(), agenttest.Write("a.txt")).Spans(1, agenttest.Past)
	r.WithHeader(tenantHeader, "acme").Send(agenttest.Batch(acme[:2]...))
	r.WithHeader(tenantHeader, "globex").Send(agenttest.Batch(globex[:3]...))
	r.collector.Restart()
	r.WithHeader(tenantHeader, "acme").Send(agenttest.Batch(acme[2:]...))
	r.WithHeader(tenantHeader, "globex").Send(agenttest.Batch(globex[3:]...))

	latest := r.sink.AwaitRuns(2)
	want := map[string]vocab.Verdict{"acme": vocab.VerdictFailed, "globex": vocab.VerdictClean}
	for tenant, verdict := range want {
		assert.Equal(t, verdict, latest[keyOf(tenant, 1)].Verdict, tenant)
		assert.Equal(t, tenant, latest[keyOf(tenant, 1)].Span.Attributes().AsRaw()["sent_as"])
		status, stored := storedRun(t, store, keyOf(tenant, 1).ID, tenant)
		assert.Equal(t, http.StatusOK, status, tenant)
		assert.Equal(t, verdict, stored.Verdict, tenant)
	}
	assert.NotEqual(t, latest[keyOf("acme", 1)].Span.SpanID(), latest[keyOf("globex", 1)].Span.SpanID())
	status, _ := storedRun(t, store, workload.Key(1).ID, "initech")
	assert.Equal(t, http.StatusNotFound, status)

	r.collector.Stop()
	totals := workload.NetTotals(r.sink)
	assert.EqualValues(t, 2, totals.Sum("runfailure.runs"))
	for tenant, verdict := range want {
		assert.EqualValues(t, 1, totals.Sum("runfailure.runs", "tenant="+keyOf(tenant, 1).Tenant, "verdict="+verdict.String()), tenant)
		assert.EqualValues(t, 1, totals.Sum("runfailure.tool.calls", "tenant="+keyOf(tenant, 1).Tenant), tenant)
	}
}

func TestTenantsPastTheLimitLoseNoSpan(t *testing.T) {
	t.Parallel()
	r := start(t, withTenants, with("metadata_cardinality_limit: 2"))
	runs := workload.Runs(seed, 1, 3)
	for i, run := range runs {
		r.WithHeader(tenantHeader, fmt.Sprint(i)).Send(agenttest.Batch(run.Spans...))
	}
	assert.EqualValues(t, len(runs[2].Spans), r.selfMetric(t, "unjudged_spans"))
	r.collector.Stop()

	assert.Zero(t, workload.MissingSpans(runs, r.sink))
	assert.ElementsMatch(t, []harness.RunKey{keyOf("0", 1), keyOf("1", 2)}, slices.Collect(maps.Keys(r.sink.Latest())))
}

func storedRun(t *testing.T, store, id, tenant string) (status int, stored report.Report) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+store+"/api/v1/runs/"+id, http.NoBody)
	require.NoError(t, err)
	request.Header.Set(tenantHeader, tenant)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		require.NoError(t, json.NewDecoder(response.Body).Decode(&stored))
	}
	return response.StatusCode, stored
}
