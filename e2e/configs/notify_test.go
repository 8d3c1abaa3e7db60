package configs_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
)

// inbox is an HTTP server that keeps the bodies that it is sent, by path.
type inbox struct {
	mu     sync.Mutex
	bodies map[string][]string
}

func (in *inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.bodies[r.URL.Path] = append(in.bodies[r.URL.Path], string(body))
}

func (in *inbox) sentTo(path string) []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.bodies[path]
}

func TestFailuresGoToSlackAndToALogBackend(t *testing.T) {
	t.Parallel()
	received := &inbox{bodies: map[string][]string{}}
	server := httptest.NewServer(received)
	t.Cleanup(server.Close)
	collector := harness.StartCollector(t, harness.Options{
		Files: []string{"config/notify.yaml"},
		Env:   map[string]string{"SLACK_WEBHOOK_URL": server.URL + "/slack", "LOGS_ENDPOINT": server.URL, "PAGE_URL": "https://runs.example.com"},
		Set: []string{
			"processors::run_failure::grace: 100ms", "exporters::run_store::endpoint: " + harness.FreeAddr(t),
			"exporters: {otlp_http/logs: {compression: none}, otlp_http/verdicts: {compression: none}}",
		},
	})
	collector.PostLogs(workload.Logs(1, "text"))
	collector.PostMetrics(workload.Metrics())
	send(t, collector, failedRun, cleanRun, failedRun, failedRun)

	harness.Eventually(t, func(c *assert.CollectT) {
		var events []string
		for _, body := range received.sentTo("/v1/logs") {
			logs, err := new(plog.ProtoUnmarshaler).UnmarshalLogs([]byte(body))
			require.NoError(c, err)
			for _, record := range harness.RecordsOf(logs) {
				events = append(events, strings.TrimSpace(record.SeverityText()+" "+record.EventName()))
			}
		}
		const failed, agents = "ERROR runfailure.verdict", ""
		assert.ElementsMatch(c, []string{failed, failed, failed, agents}, events)
		assert.NotEmpty(c, received.sentTo("/slack"))
	})
	collector.Stop()

	notices := received.sentTo("/slack")
	require.Len(t, notices, 1, "three runs are one problem")
	assert.Contains(t, notices[0], "send_mail")
	assert.Contains(t, notices[0], "https://runs.example.com/problem?id=")
}
