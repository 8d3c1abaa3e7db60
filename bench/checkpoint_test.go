package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

const (
	defaultGrace = 5 * time.Second
	askEvery     = 50 * time.Millisecond
)

// BenchmarkCheckpoint times agents from their flush to the store's answer, for as long as the agent load lasts.
func BenchmarkCheckpoint(b *testing.B) {
	binary, err := filepath.Abs("../bin/otelcol-runfailure")
	require.NoError(b, err)
	store, err := freeAddr()
	require.NoError(b, err)
	b.Setenv("BENCH_STORE", store)
	o := usual
	o.collector = binary
	t, err := startTrial(b.Context(), o, scenario{configs: []string{"runfailure", "store"}, load: agentLoad}, 1)
	require.NoError(b, err)
	defer t.sink.close()
	defer t.collector.close()
	conn, err := grpc.NewClient(t.collector.addr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	require.NoError(b, err)
	defer conn.Close()

	sent := make(chan error, 1)
	go func() {
		_, err := send(b.Context(), t.collector.addr, t.traffic, time.Now())
		sent <- err
	}()
	var took []time.Duration
	for n := uint64(1); len(sent) == 0; n++ {
		took = append(took, ask(b, ptraceotlp.NewGRPCClient(conn), store, n, o.calls))
		time.Sleep(askEvery)
	}
	require.NoError(b, <-sent)

	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(took)), "checkpoints")
	for _, percentile := range []int{50, 95, 99} {
		b.ReportMetric(float64(took[len(took)*percentile/100])/float64(defaultGrace), fmt.Sprintf("p%d/grace", percentile))
	}
}

// ask flushes a run of so many calls, which has not ended and whose first write failed.
func ask(b *testing.B, collector ptraceotlp.GRPCClient, store string, n uint64, calls int) time.Duration {
	b.Helper()
	steps := []agenttest.Step{agenttest.LLM(), agenttest.FailedWrite("first.md")}
	for len(steps) < calls {
		steps = append(steps, agenttest.LLM(), agenttest.Write(fmt.Sprint(len(steps), ".md")))
	}
	id := fmt.Sprint("ask-", n)
	question := agenttest.Plain("checkpoint").With(wire.AttrCheckpoint, id).WithInt(wire.AttrCheckpointToolCalls, int64(len(steps)/2))
	spans := agenttest.Batch(agenttest.Unsent(append(steps, question)...).Spans(n, time.Now())...)
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, "http://"+store+"/api/v1/checkpoints/"+id+"?wait=30s", http.NoBody)
	require.NoError(b, err)

	start := time.Now()
	_, err = collector.Export(b.Context(), ptraceotlp.NewExportRequestFromTraces(spans))
	require.NoError(b, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(b, err)
	defer response.Body.Close()
	var answer report.Checkpoint
	require.NoError(b, json.NewDecoder(response.Body).Decode(&answer))
	took := time.Since(start)
	require.Equal(b, vocab.VerdictFailed, answer.Verdict, response.Status)
	return took
}
