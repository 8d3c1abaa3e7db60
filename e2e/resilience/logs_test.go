package resilience

import (
	"bytes"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var withLogs = []string{
	"exporters::nop: {}",
	"service::pipelines::logs: {receivers: [otlp], processors: [run_failure], exporters: [nop]}",
}

// signal is one of a capture's two files, and where it is sent.
type signal struct{ suffix, route string }

func TestAKillBetweenALogRecordAndItsSpanLosesNeither(t *testing.T) {
	logs, spans := signal{".logs.jsonl", "/v1/logs"}, signal{".otlp.jsonl", "/v1/traces"}
	// Only the logs show these failures. They join by call id, by span id and by session.
	for _, capture := range []string{"codex/tests_fail", "gemini-cli/tests_fail.default", "qwen-code/bad_args"} {
		for name, order := range map[string][2]signal{"logs first": {logs, spans}, "spans first": {spans, logs}} {
			t.Run(capture+"/"+name, func(t *testing.T) {
				r := start(t, withStorage, withLogs)
				r.post(t, capture, order[0])
				r.collector.Kill()
				r.collector.Restart()
				r.post(t, capture, order[1])
				harness.Eventually(t, func(t *assert.CollectT) {
					var verdicts []vocab.Verdict
					for _, latest := range r.sink.Latest() {
						verdicts = append(verdicts, latest.Verdict)
					}
					assert.Equal(t, []vocab.Verdict{vocab.VerdictFailed}, verdicts)
				})
			})
		}
	}
}

func (r rig) post(t *testing.T, capture string, s signal) {
	t.Helper()
	text, err := os.ReadFile(harness.Path(t, "testdata/coding/"+capture+s.suffix))
	require.NoError(t, err)
	for line := range bytes.Lines(text) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+r.collector.HTTP+s.route, bytes.NewReader(line))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/json")
		request.Close = true // a kept connection would not outlast the kill
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode)
	}
}
