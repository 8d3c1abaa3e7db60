package metrics_test

import (
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
)

type prometheus struct{ addr string }

// startPrometheus runs the Compose stack's config and rules, with other targets
// and shorter intervals, and waits for a scrape of each target.
func startPrometheus(t *testing.T, runMetrics, selfMetrics string) prometheus {
	t.Helper()
	binary := harness.Path(t, ".tools/prometheus")
	require.FileExists(t, binary, "run these tests with `make e2e-metrics`")
	config := strings.NewReplacer(
		"collector:8889", runMetrics, "collector:8888", selfMetrics, "10s", "1s", "30s", "1s",
		"alerts.yaml", strconv.Quote(harness.Path(t, "dashboards/alerts.yaml")),
	).Replace(read(t, "deploy/compose/prometheus.yaml"))
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prometheus.yaml"), []byte(config), 0o600))

	p := prometheus{harness.FreeAddr(t)}
	cmd := exec.Command(binary, "--config.file=prometheus.yaml", "--storage.tsdb.path=data",
		"--web.listen-address="+p.addr, "--enable-feature=exemplar-storage")
	cmd.Dir = dir
	harness.StartProcess(t, cmd).AwaitLog("Server is ready", 1)
	harness.Eventually(t, func(c *assert.CollectT) {
		assert.Equal(c, samples{"": 2}, p.query(c, "sum(up)", ""))
	})
	return p
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(harness.Path(t, file))
	require.NoError(t, err)
	return string(data)
}

// samples holds values by their label values, which are in the order of the labels' names.
type samples map[string]float64

func get[T any](t require.TestingT, p prometheus, route string, parameters url.Values) T {
	var answer struct{ Data T }
	require.NoError(t, json.Unmarshal([]byte(harness.Get(t, "http://"+p.addr+"/api/v1/"+route+"?"+parameters.Encode())), &answer))
	return answer.Data
}

// query evaluates expr at a Unix time, or now if that is empty.
func (p prometheus) query(t require.TestingT, expr, at string) samples {
	data := get[struct {
		Result []struct {
			Metric map[string]string
			Value  [2]json.Number
		}
	}](t, p, "query", url.Values{"query": {expr}, "time": {at}})
	result := samples{}
	for _, sample := range data.Result {
		var labels []string
		for _, name := range slices.Sorted(maps.Keys(sample.Metric)) {
			labels = append(labels, sample.Metric[name])
		}
		value, err := sample.Value[1].Float64()
		require.NoError(t, err)
		result[strings.Join(labels, " ")] = value
	}
	return result
}

// lastScrape is the time at which increase() has nothing to extrapolate.
func (p prometheus) lastScrape(t require.TestingT) string {
	return strconv.FormatFloat(p.query(t, `max(timestamp(up{job="runfailure"}))`, "")[""], 'f', 3, 64)
}

func (p prometheus) exemplarTraces(t require.TestingT, selector string) []string {
	var ids []string
	for _, series := range get[[]struct {
		Exemplars []struct{ Labels map[string]string }
	}](t, p, "query_exemplars", url.Values{"query": {selector}}) {
		for _, exemplar := range series.Exemplars {
			ids = append(ids, exemplar.Labels["trace_id"])
		}
	}
	return ids
}
