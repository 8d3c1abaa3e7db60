package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestServeShowsRunsAsTheyWereAndLeavesNothing(t *testing.T) {
	traces := writeFile(t, line(t, 1, agenttest.Run(agenttest.FailedWrite("a.md")))+line(t, 2, agenttest.Run(agenttest.Write("a.md"))))
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	server := prepare(t, "serve", "--endpoint", "127.0.0.1:0", traces)
	server.Stderr = os.Stderr
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	address := regexp.MustCompile(`^Serving 2 runs at (\S+)`).FindStringSubmatch(greeting)
	require.NotNil(t, address, greeting)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address[1]+"api/v1/runs/"+agenttest.TraceID(1).String(), http.NoBody)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	var got report.Report
	require.NoError(t, json.NewDecoder(response.Body).Decode(&got))
	require.NoError(t, response.Body.Close())
	assert.Equal(t, vocab.VerdictFailed, got.Verdict)
	assert.Equal(t, agenttest.Past.UnixNano(), got.Run.Start.UnixNano())
	assert.NotEmpty(t, got.Trajectory.Calls)

	require.NoError(t, server.Process.Signal(os.Interrupt))
	require.NoError(t, server.Wait())
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestServeRefusesBeforeItServes(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	for endpoint, want := range map[string]string{
		other.Listener.Addr().String(): "--endpoint: .*in use",
		"localhost":                    "--endpoint: .*missing port",
		"127.0.0.1:0":                  "no agent run",
	} {
		got := invoke(t, "", "serve", "--endpoint", endpoint, "-")
		assert.Equal(t, exitBadInput, got.code)
		assert.Regexp(t, want, got.stderr)
	}
}
