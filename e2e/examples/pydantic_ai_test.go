//go:build integration

package examples_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func TestPydanticAIAgent(t *testing.T) {
	python := harness.Path(t, "_build/pydantic-ai/bin/python")
	require.FileExists(t, python, "run this test with `make examples-python`")
	run := func(t *testing.T, b backend, advice int, flags ...string) string {
		t.Helper()
		env := []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + b.otlpURL, "RUNFAILURE_STORE=" + b.storeURL}
		output, exitCode := execute(t, env, python, append([]string{"-B", harness.Path(t, "examples/pydantic-ai/agent.py")}, flags...)...)
		require.Zero(t, exitCode, output)
		assert.Contains(t, output, "The agent says: All done.")
		assert.Equal(t, advice, strings.Count(output, "The model is told: "), output)
		return output
	}

	t.Run("saved by its checkpoint", func(t *testing.T) {
		b := startBackend(t)
		assert.Regexp(t, "(?s)is told: .*write_file", run(t, b, 1))
		b.requireCheckedOnce(t, vocab.VerdictRecovered)
	})
	t.Run("cannot be saved", func(t *testing.T) {
		b := startBackend(t)
		run(t, b, 1, "--failures", "9")
		b.requireCheckedOnce(t, vocab.VerdictFailed)
	})
	t.Run("without a checkpoint", func(t *testing.T) {
		b := startBackend(t)
		run(t, b, 0, "--no-checkpoint")
		assert.Equal(t, vocab.VerdictFailed, b.onlyVerdict().Verdict)
	})
	t.Run("collector is away", func(t *testing.T) {
		away := "http://" + harness.FreeAddr(t)
		assert.Contains(t, run(t, backend{otlpURL: away, storeURL: away}, 0), "unchecked")
	})
}
