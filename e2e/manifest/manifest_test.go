package manifest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// documented returns the YAML block of docs/install.md that starts with a comment naming file.
func documented(t *testing.T, file string) string {
	t.Helper()
	page, err := os.ReadFile(harness.Path(t, "docs/install.md"))
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```yaml\n# " + regexp.QuoteMeta(file) + "\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, block, "docs/install.md has no %s", file)
	return string(block[1])
}

func TestCollectorFromTheDocumentedManifest(t *testing.T) {
	builder, dir := harness.Path(t, ".tools/builder"), t.TempDir()
	require.FileExists(t, builder, "run this test with `make e2e-manifest`")
	manifest := strings.ReplaceAll(documented(t, "manifest.yaml"), "/path/to/runfailure", harness.Path(t, "."))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "manifest.yaml"), []byte(manifest), 0o600))
	build := exec.CommandContext(t.Context(), builder, "--config", "manifest.yaml")
	build.Dir = dir
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)

	sink, receiver := harness.StartSink(t), harness.FreeAddr(t)
	run := exec.Command(filepath.Join(dir, "build", "my-collector"), "--config", harness.Path(t, "config/otlp.yaml"),
		"--set", "receivers::otlp::protocols::grpc::endpoint="+receiver, "--set", "receivers::otlp::protocols::http::endpoint="+harness.FreeAddr(t),
		"--set", "service::telemetry::metrics::level=none")
	run.Env = append(os.Environ(), "BACKEND_ENDPOINT="+sink.Addr, "BACKEND_INSECURE=true")
	run.Dir = dir
	collector := harness.StartProcess(t, run)
	collector.AwaitLog("Everything is ready", 1)

	harness.NewSender(t, receiver).Send(agenttest.Batch(agenttest.Run(agenttest.FailedWrite("a")).Spans(1, agenttest.Past)...))
	sink.AwaitRuns(1)
	collector.Stop()
	assert.Equal(t, vocab.VerdictFailed, sink.Verdicts()[0].Verdict)
	assert.EqualValues(t, 1, sink.Totals().Sum("runfailure.runs", "verdict=failed"))
}
