package store_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

// verdictSpan is what another collector would send. The processor passes it through.
func verdictSpan(r report.Report) ptrace.Traces {
	return wire.Encode([]wire.Verdict{{Report: r}})
}

func TestARunIsUnseenThenPendingThenJudged(t *testing.T) {
	s := startStore(t)
	const id = "billing/job 7"
	spans := agenttest.Run(agenttest.FailedWrite("a.txt")).With(wire.AttrRunID, id).Spans(1, agenttest.Past)
	calls, root, trace := spans[:len(spans)-1], spans[len(spans)-1], agenttest.TraceID(1).String()

	status, _ := get(t, s.api(trace))
	assert.Equal(t, http.StatusNotFound, status)
	s.sender.Send(agenttest.Batch(calls...))
	status, _ = get(t, s.api(trace)+"?wait=50ms")
	assert.Equal(t, http.StatusAccepted, status)

	s.sender.Send(agenttest.Batch(root))
	verdict := s.verdict(id)
	assert.Equal(t, "failed", verdict.Get("verdict").Str)
	assert.Equal(t, verdict.Raw, s.verdict(trace).Raw)
	_, failed := get(t, s.api(id)+"/calls?outcome=error")
	assert.Equal(t, `["write_file"]`, failed.Get("calls.#.name").Raw)
}

func TestARetryUnderTheSameIDIsNotGivenTheOldVerdict(t *testing.T) {
	s := startStore(t)
	s.send(1, agenttest.Run(agenttest.Write("a.txt")).With(wire.AttrRunID, "job"))
	require.Equal(t, "clean", s.verdict("job").Get("verdict").Str)

	retry := agenttest.Run(agenttest.FailedWrite("b.txt")).With(wire.AttrRunID, "job")
	s.sender.Send(agenttest.Batch(retry.Spans(2, agenttest.Past.Add(time.Hour))...))
	assert.Equal(t, "failed", s.verdict("job").Get("verdict").Str)
}

func TestAnIgnoredSpanAfterTheRunDoesNotKeepItPending(t *testing.T) {
	s := startStore(t, `processors::run_failure::ignore: ['span.name == "title"']`)
	s.send(1, agenttest.Run(agenttest.Write("a.txt")).With(wire.AttrRunID, "job"))
	s.sender.Send(agenttest.Batch(agenttest.Plain("title").With(wire.AttrRunID, "job").Spans(2, agenttest.Past.Add(time.Hour))...))
	assert.Equal(t, "clean", s.verdict("job").Get("verdict").Str)
}

func TestEveryAcknowledgedVerdictSurvivesKill9(t *testing.T) {
	s := startStore(t)
	sender, acknowledged := harness.NewSender(t, s.GRPC), make(chan string, 1000)
	go func() {
		defer close(acknowledged)
		for i := 0; ; i++ {
			r := report.Report{Verdict: vocab.VerdictFailed, Revision: 1, Run: report.Run{ID: fmt.Sprint("run-", i), Start: agenttest.Past}}
			if sender.Try(verdictSpan(r)) != nil {
				return
			}
			acknowledged <- r.Run.ID
		}
	}()
	var ids []string
	for id := range acknowledged {
		if ids = append(ids, id); len(ids) == 100 {
			s.Kill()
		}
	}
	require.GreaterOrEqual(t, len(ids), 100)

	s.Restart()
	for _, id := range ids {
		status, _ := get(t, s.api(id))
		require.Equal(t, http.StatusOK, status, id)
	}
}

func TestShutdownEndsAWaitAndStoresTheLastVerdicts(t *testing.T) {
	s := startStore(t)
	open := s.send(1, agenttest.Unsent(agenttest.LLM()))
	statuses := make(chan int, 1)
	go func() {
		defer close(statuses)
		if response, err := client.Get(s.api("never") + "?wait=10m"); err == nil {
			response.Body.Close()
			statuses <- response.StatusCode
		}
	}()
	// A shorter wait that was asked for later has run its course, so the long one is being held.
	get(t, s.api("never")+"?wait=2s")

	s.Stop()
	assert.Equal(t, http.StatusServiceUnavailable, <-statuses)
	s.Restart()
	assert.Equal(t, "shutdown", s.verdict(open).Get("closed_by").Str)
}
