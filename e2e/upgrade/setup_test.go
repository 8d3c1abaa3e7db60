// Package upgrade tests that this build carries on where the last release stopped.
package upgrade

import (
	"flag"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
)

var releaseDir = flag.String("release", "", "a built checkout of the last release, relative to the repository's root")

// A checkout is the folder of a build, relative to the repository's root.
type checkout string

const current checkout = "."

func release(t *testing.T) checkout {
	t.Helper()
	if *releaseDir == "" {
		t.Skip("needs a build of the last release: run `make e2e-upgrade`")
	}
	return checkout(*releaseDir)
}

func (c checkout) file(name string) string { return path.Join(string(c), name) }

// node is a collector with a journal, a queue and a store in its directory.
type node struct {
	*harness.Collector
	t   *testing.T
	api string
}

// start runs the program of one checkout on the durable config of another.
func start(t *testing.T, program, config checkout, dir string, sink *harness.Sink) node {
	t.Helper()
	page := harness.FreeAddr(t)
	return node{t: t, api: "http://" + page + "/api/v1", Collector: harness.StartCollector(t, harness.Options{
		Binary: harness.Path(t, program.file("bin/otelcol-runfailure")),
		Dir:    dir,
		Files:  []string{config.file("config/durable.yaml")},
		Env:    map[string]string{"BACKEND_ENDPOINT": sink.Addr, "BACKEND_INSECURE": "true"},
		Set: []string{
			"processors::run_failure: {grace: 200ms, orphan_grace: 1s, late_window: 9m, max_trajectory: 200, excerpts: true}",
			"connectors::run_metrics::flush_interval: 200ms",
			"exporters::run_store: {path: runs.db, endpoint: '" + page + "'}",
			"service::pipelines::traces::exporters: [otlp_grpc, run_metrics, run_store]",
		},
	})}
}

func (n node) send(spans []ptrace.Span) {
	n.t.Helper()
	harness.NewSender(n.t, n.GRPC).Send(workload.Batches(spans, 64)...)
}

func (n node) get(t require.TestingT, route string) gjson.Result {
	return gjson.Parse(harness.Get(t, n.api+route))
}

func (n node) reports(t require.TestingT) []gjson.Result {
	page := n.get(t, "/runs?limit=500")
	require.False(t, page.Get("next_cursor").Exists(), "more runs than a page holds")
	return page.Get("runs").Array()
}

// replay sends the release's captures, and waits for their verdicts.
func (n node) replay(from checkout) {
	n.t.Helper()
	result := harness.CLI(n.t, nil, "replay", "--endpoint", n.HTTP, from.file("testdata/frameworks"))
	require.Zero(n.t, result.ExitCode, result.Stderr)
	harness.Eventually(n.t, func(c *assert.CollectT) {
		require.Zero(c, n.SelfMetric(c, "otelcol_processor_run_failure_open_runs"))
		require.Zero(c, n.SelfMetric(c, "otelcol_processor_run_failure_outbox_verdicts"))
		require.Greater(c, len(n.reports(c)), 100)
	})
}

// walk visits every scalar of a JSON value with its path, in which index spells a place in an array.
func walk(value gjson.Result, at string, index func(gjson.Result) string, visit func(at string, scalar gjson.Result)) {
	if value.Type != gjson.JSON {
		visit(at, value)
		return
	}
	value.ForEach(func(key, member gjson.Result) bool {
		name := key.Str
		if value.IsArray() {
			name = index(key)
		}
		walk(member, at+"."+name, index, visit)
		return true
	})
}
