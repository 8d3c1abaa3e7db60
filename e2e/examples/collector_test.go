// Package examples_test runs each example as its README does, against the built collector.
package examples_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// backend is a collector with the examples' config, and a sink that sees its verdicts.
type backend struct {
	otlpURL, storeURL string
	sink              *harness.Sink
	collector         *harness.Collector
}

func startBackend(t *testing.T, settings ...string) backend {
	t.Helper()
	sink, store := harness.StartSink(t), harness.FreeAddr(t)
	collector := harness.StartCollector(t, harness.Options{
		Files: []string{"examples/collector.yaml"},
		Set: append([]string{
			sink.Exporter(),
			"exporters::run_store::endpoint: " + store,
			"exporters::run_store::path: " + filepath.Join(t.TempDir(), "runs.db"),
			"service::pipelines::traces::exporters: [run_report, run_store, otlp_grpc/sink]",
		}, settings...),
	})
	return backend{otlpURL: "http://" + collector.HTTP, storeURL: "http://" + store, sink: sink, collector: collector}
}

// onlyVerdict waits for the one run that the test has made.
func (b backend) onlyVerdict() (verdict harness.Verdict) {
	for _, v := range b.sink.AwaitRuns(1) {
		verdict = v
	}
	return verdict
}

// execute runs a program to its end, and returns its output and exit code.
func execute(t *testing.T, env []string, program string, args ...string) (output string, exitCode int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), harness.Deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	require.True(t, cmd.ProcessState != nil && cmd.ProcessState.Exited(), "%s: %v\n%s", program, err, out)
	return string(out), cmd.ProcessState.ExitCode()
}

// requireCheckedOnce holds a run that failed the first of its two checkpoints to one verdict, counted once.
func (b backend) requireCheckedOnce(t *testing.T, verdict vocab.Verdict) {
	t.Helper()
	want := report.Checkpoints{Total: 2, Failed: 1}
	if verdict == vocab.VerdictFailed {
		want.Failed = 2
	}
	got := b.onlyVerdict()
	require.Equal(t, verdict, got.Verdict, got.Summary)
	require.EqualValues(t, 1, got.Revision)
	require.Equal(t, want, got.Checkpoints)
	b.collector.Stop()
	require.Contains(t, b.collector.Log(), "1 run: 1 "+verdict.String())
}
