package upgrade

import (
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/e2e/harness"
)

func TestTheReleasesConfigsValidate(t *testing.T) {
	old := release(t)
	files, err := filepath.Glob(harness.Path(t, old.file("config/*.yaml")))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range append(files, harness.Path(t, old.file("deploy/kubernetes/collector.yaml")), harness.Path(t, old.file("examples/collector.yaml"))) {
		cmd := exec.Command(harness.Binary(t, "otelcol-runfailure"), "validate", "--config", file)
		cmd.Dir = t.TempDir()
		cmd.Env = append(os.Environ(), "BACKEND_ENDPOINT=127.0.0.1:1", "JAEGER_ENDPOINT=127.0.0.1:1", "LISTEN_HOST=127.0.0.1",
			"JUDGE_NAME=judge-0", "POD_NAME=runfailure-0", "STATE_DIR="+cmd.Dir)
		output, err := cmd.CombinedOutput()
		assert.NoError(t, err, "%s: %s", file, output)
	}
}

// names lists the report fields, span attributes and metric labels, with their types, that a build gives on the captures.
func names(t *testing.T, build, captures checkout) []string {
	t.Helper()
	sink, found := harness.StartSink(t), map[string]bool{}
	n := start(t, build, captures, "", sink)
	n.replay(captures)
	reports := n.reports(t)
	for _, report := range reports {
		walk(n.get(t, "/runs/"+url.PathEscape(report.Get("run.id").Str)), "report", func(gjson.Result) string { return "#" },
			func(at string, scalar gjson.Result) {
				if scalar.IsBool() {
					scalar.Type = gjson.True
				}
				found[at+" "+scalar.Type.String()] = true
			})
	}
	sink.AwaitRuns(len(reports))
	harness.Eventually(t, func(c *assert.CollectT) {
		assert.EqualValues(c, len(reports), sink.Totals().Net().Sum("runfailure.runs"))
	})

	add := func(place string, attributes pcommon.Map) {
		for key, value := range attributes.All() {
			found[place+" "+key+" "+value.Type().String()] = true
		}
	}
	for _, span := range sink.Spans() {
		add("span", span.Attributes())
	}
	for _, verdict := range sink.Verdicts() {
		add("verdict", verdict.Span.Attributes())
		for _, event := range verdict.Span.Events().All() {
			add(event.Name(), event.Attributes())
		}
	}
	for series := range sink.Totals() {
		for label := range strings.SplitSeq(series.Labels, ",") {
			key, _, _ := strings.Cut(label, "=")
			found["metric "+series.Name+" "+key] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func TestEveryNameOfTheReleaseIsStillGiven(t *testing.T) {
	old := release(t)
	want, got := names(t, old, old), names(t, current, old)
	require.Contains(t, want, "report.evidence.#.tool String")
	assert.Empty(t, slices.DeleteFunc(slices.Clone(want), func(name string) bool { return slices.Contains(got, name) }), "names that are gone")
	t.Logf("the release gives %d names, and this build %d", len(want), len(got))
}
