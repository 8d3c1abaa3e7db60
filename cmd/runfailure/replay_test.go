package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/testdata"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestReplayedRunsGetTheSameVerdicts(t *testing.T) {
	var received bytes.Buffer
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer a=b", r.Header.Get("Authorization"))
		_, _ = io.Copy(&received, r.Body)
	}))
	const captures = "../../testdata/frameworks/google-adk"
	for range 2 {
		got := invoke(t, "", "replay", "--endpoint", server.URL, "--header", "authorization=Bearer a=b", captures)
		require.Zero(t, got.code, got.stderr)
	}
	server.Close()

	verdicts := func(got outcome) (headings []string) {
		for paragraph := range strings.SplitSeq(got.stdout, "\n\n") {
			headings = append(headings, strings.Fields(paragraph)[0])
		}
		return headings[:len(headings)-1]
	}
	recorded := verdicts(invoke(t, "", "check", captures))
	require.Contains(t, recorded, "WAITING")
	assert.Equal(t, append(recorded, recorded...), verdicts(invoke(t, received.String(), "check", "-")))
}

func TestReplayKeep(t *testing.T) {
	var received bytes.Buffer
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(&received, r.Body)
	}))
	run := line(t, 1, agenttest.Run().With("session.id", "one"))
	got := invoke(t, run, "replay", "--keep", "--endpoint", server.URL, "-")
	server.Close()
	require.Zero(t, got.code, got.stderr)
	sent, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(received.Bytes())
	require.NoError(t, err)
	assert.Equal(t, run, asLine(t, sent))
}

func TestReplayLogs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/spans-only/v1/logs" {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	logs, err := (&plog.JSONMarshaler{}).MarshalLogs(testdata.GenerateLogs(2))
	require.NoError(t, err)
	input := string(logs) + line(t, 1, agenttest.Run())

	both := invoke(t, input, "replay", "--endpoint", server.URL, "-")
	assert.Equal(t, "Sent 3 spans in 1 trace, and 2 log records\n", both.stdout)

	spansOnly := invoke(t, input, "replay", "--endpoint", server.URL+"/spans-only/v1/traces", "-")
	assert.Zero(t, spansOnly.code)
	assert.Equal(t, "Sent 3 spans in 1 trace\n", spansOnly.stdout)
	assert.Contains(t, spansOnly.stderr, "left out 2 log records")

	logsOnly := invoke(t, string(logs), "replay", "--endpoint", server.URL+"/spans-only/v1/traces", "-")
	assert.Equal(t, exitFailed, logsOnly.code)
}

func TestReplayFailures(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/locked" {
			http.Error(w, "no\x1b[2J", http.StatusForbidden)
		}
	}))
	defer server.Close()
	run := line(t, 1, agenttest.Run())

	refused := invoke(t, run, "replay", "--endpoint", server.URL+"/locked", "-")
	assert.Equal(t, exitFailed, refused.code)
	assert.Equal(t, `runfailure: stopped after 0 of 3 spans: the endpoint answered 403 Forbidden: "no\x1b[2J"`+"\n", refused.stderr)

	cut := invoke(t, run+run[:50], "replay", "--endpoint", server.URL, "-")
	assert.Equal(t, exitBadInput, cut.code)
	assert.Equal(t, "Sent 3 spans in 1 trace\n", cut.stdout)
	assert.Contains(t, cut.stderr, "line 2: cut off")

	badHeader := invoke(t, run, "replay", "--endpoint", server.URL, "--header", "hunter2", "-")
	assert.Equal(t, exitBadInput, badHeader.code)
	assert.NotContains(t, badHeader.stderr, "hunter2")
}
