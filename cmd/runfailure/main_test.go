package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// asCommand makes the test binary behave as runfailure, so that tests see real streams and exit codes.
const asCommand = "RUNFAILURE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	m.Run()
}

type outcome struct {
	stdout, stderr string
	code           int
	process        *os.ProcessState
}

func prepare(tb testing.TB, args ...string) *exec.Cmd {
	tb.Helper()
	self, err := os.Executable()
	require.NoError(tb, err)
	command := exec.CommandContext(tb.Context(), self, args...)
	command.Env = append(os.Environ(), asCommand+"=1")
	return command
}

func invoke(tb testing.TB, stdin string, args ...string) outcome {
	tb.Helper()
	var stdout, stderr strings.Builder
	command := prepare(tb, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := command.Run()
	require.NotNil(tb, command.ProcessState, err)
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode(), command.ProcessState}
}

func asLine(tb testing.TB, traces ptrace.Traces) string {
	tb.Helper()
	text, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
	require.NoError(tb, err)
	return string(text) + "\n"
}

// line is a script as one request, in trace number n.
func line(tb testing.TB, n uint64, script agenttest.Step) string {
	tb.Helper()
	return asLine(tb, agenttest.Batch(script.Spans(n, agenttest.Past)...))
}

func writeFile(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
