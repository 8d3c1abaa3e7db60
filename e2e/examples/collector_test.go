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
