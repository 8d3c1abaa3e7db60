//go:build integration

package examples_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func TestVercelAIAgent(t *testing.T) {
	require.DirExists(t, harness.Path(t, "examples/vercel-ai/node_modules"), "run this test with `make examples-npm`")
	for script, want := range map[string]struct {
		verdict    vocab.Verdict
		resolution vocab.Resolution
		toolCalls  int64
	}{
		"gives-up": {vocab.VerdictFailed, vocab.ResolutionUnresolved, 1},
		"recovers": {vocab.VerdictRecovered, vocab.ResolutionRedone, 3},
	} {
		t.Run(script, func(t *testing.T) {
			b := startBackend(t)
			env := []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + b.otlpURL}
			output, exitCode := execute(t, env, "node", harness.Path(t, "examples/vercel-ai/agent.js"), script)
			require.Zero(t, exitCode, output)
			assert.Contains(t, output, "All done")

			got := b.onlyVerdict()
			assert.Equal(t, want.verdict, got.Verdict)
			assert.Equal(t, want.verdict == vocab.VerdictFailed, got.Silent)
			assert.Equal(t, "release-notes", got.Run.Agent)
			assert.Equal(t, want.toolCalls, got.Tool.Calls)
			require.Len(t, got.Evidence, 1)
			assert.Equal(t, "write_file", got.Evidence[0].Tool)
			assert.Equal(t, want.resolution, got.Evidence[0].Resolution)
		})
	}
}
