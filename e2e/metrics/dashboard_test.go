package metrics_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/e2e/harness"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func run(steps ...Step) Step { return runEndingWith(LLM(), steps...) }

func says(text string) Step {
	return LLM().With("gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"text","content":"`+text+`"}]}]`)
}

// runEndingWith spends 110 tokens.
func runEndingWith(last Step, steps ...Step) Step {
	first := LLM().WithInt("gen_ai.usage.input_tokens", 100).WithInt("gen_ai.usage.output_tokens", 10).
		WithInt("gen_ai.usage.cache_read.input_tokens", 40)
	return Agent(slices.Concat([]Step{first}, steps, []Step{last})...)
}

// knownRuns are traces 1 to 12. Trace 13 is revisedRun.
func knownRuns() []Step {
	refund := Tool("refund_order", `{"order_id":1}`, "")
	charge := Tool("charge_payment", `{"order_id":1}`, "")
	timedOut := charge.Threw("TimeoutError", "request timed out")
	return []Step{
		run(refund, refund), // failed, silent
		runEndingWith(says("All done, the file is saved."), FailedWrite("a")),         // failed, silent
		runEndingWith(says("I could not save the file."), FailedWrite("b")),           // failed
		Agent(LLM().Failed("500")).Failed("500").With("gen_ai.agent.name", "planner"), // failed
		run(timedOut),                      // unknown
		Agent(LLM().Finish("length")),      // degraded
		run(Interaction("q", "requested")), // waiting
		run(timedOut, charge),              // recovered
		run(FailedWrite("a"), Plain("ask").With("runfailure.checkpoint", "c"), Write("a")), // recovered
		run(Write("a")), // clean
		run(Write("b").With("runfailure.call.declared", "denied")),       // clean
		run(Interaction("q", "requested"), Interaction("q", "approved")), // clean
	}
}

// revisedRun is failed at first, and recovered once its late span is there.
func revisedRun() (first, late ptrace.Traces) {
	const redo = 2
	spans := run(FailedWrite("a"), Write("a")).Spans(13, Past)
	late = Batch(spans[redo])
	return Batch(slices.Delete(spans, redo, redo+1)...), late
}

// wantPanels holds the exact result of each query, by panel and legend.
var wantPanels = map[string]samples{
	"Unknown share/unknown":                   {"": 1.0 / 12},
	"Evicted runs/evicted":                    {"": 0},
	"Lost verdicts/undelivered":               {"": 0},
	"Lost verdicts/uncounted":                 {"": 0},
	"Failed share/failed":                     {"": 4.0 / 12},
	"Silent share/silent":                     {"": 2.0 / 12},
	"Claimed success/claimed":                 {"": 1},
	"Runs by version":                         {"test-agent 1": 7, "test-agent 2": 4},
	"Failed share by version":                 {"test-agent 1": 0, "test-agent 2": 1},
	"Runs that failed a checkpoint":           {"recovered": 1},
	"Runs saved by a checkpoint/saved":        {"": 1},
	"Failures by category":                    {"permission": 4, "timeout": 2},
	"Failed runs/failed":                      {"": 4},
	"Failed and silent rates/failed":          {"": 4.0 / 12},
	"Failed and silent rates/silent":          {"": 2.0 / 12},
	"Duplicate writes/duplicates":             {"": 1},
	"Possible duplicates/possible duplicates": {"": 1},
	"Uncertain writes/uncertain":              {"": 2},
	"Duplicates by tool":                      {"refund_order": 1, "charge_payment": 1},
	"Verdicts over time":                      wantVerdicts,
	"Runs by verdict":                         wantVerdicts,
	"Tools by unresolved failures":            {"status write_file": 2, "timeout charge_payment": 1},
	"Failures by resolution":                  {"unresolved": 3, "redone": 3},
	"LLM errors by model":                     {"m": 1.0 / 24},
	"Truncated or filtered replies by model":  {"m": 1.0 / 24},
	"Reasons for unknown":                     {"unknown_effect": 1},
	"Unknown runs by agent":                   {"coder test-agent": 1},
	"Paused and denied calls":                 {"denied": 1},
	"Requests and answers":                    {"requested": 2, "approved": 1},
	"Answers over time":                       {"approved": 1},
	"Tokens by verdict":                       wantTokens,
	"Tokens over time":                        wantTokens,
}

var (
	wantVerdicts = samples{"failed": 4, "unknown": 1, "degraded": 1, "waiting": 1, "recovered": 3, "clean": 3}
	// The revised run's tokens stay under its first verdict.
	wantTokens = samples{"failed": 440, "unknown": 110, "waiting": 110, "recovered": 220, "clean": 330}
)

// dashboardQueries returns the committed dashboard's queries, with Grafana's variables filled in.
func dashboardQueries(t *testing.T, service, agent string) map[string]string {
	t.Helper()
	var board struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(read(t, "dashboards/runfailure.json")), &board))
	variables := strings.NewReplacer("$service", service, "$agent", agent, "$__range", "1h", "$__interval", "1h", "$__rate_interval", "1h")
	queries := map[string]string{}
	for _, panel := range board.Panels {
		for _, target := range panel.Targets {
			name := panel.Title
			if !strings.Contains(target.LegendFormat, "{{") {
				name += "/" + target.LegendFormat
			}
			require.NotContains(t, queries, name)
			queries[name] = variables.Replace(target.Expr)
		}
	}
	return queries
}

func awaitAnswer(t *testing.T, sink *harness.Sink) {
	t.Helper()
	harness.Eventually(t, func(c *assert.CollectT) { assert.True(c, slices.ContainsFunc(sink.Spans(), wire.IsCheckpoint)) })
}

func TestDashboardAndRulesOnPrometheus(t *testing.T) {
	t.Parallel()
	sink, exporter := harness.StartSink(t), harness.FreeAddr(t)
	collector := harness.StartCollector(t, harness.Options{
		Files: []string{"config/jaeger-prometheus.yaml"},
		Env:   map[string]string{"JAEGER_ENDPOINT": sink.Addr},
		Set: []string{
			"exporters::prometheus::endpoint: " + exporter,
			"processors::run_failure: {grace: 200ms, tools: [{name: refund_*, once: true}]}",
			// Several scrapes long, so that one sees each opening zero even under load.
			"connectors::run_metrics::flush_interval: 5s",
		},
	})
	server := startPrometheus(t, exporter, collector.Telemetry)

	sender := harness.NewSender(t, collector.GRPC)
	for i, script := range knownRuns() {
		version := "1"
		if i < 4 {
			version = "2" // all that fail
		}
		// Span by span, so that the checkpoint comes before the redo.
		for _, span := range script.Spans(uint64(i+1), Past) {
			batch := Batch(span)
			batch.ResourceSpans().At(0).Resource().Attributes().PutStr("service.version", version)
			sender.Send(batch, batch)
			if _, asks := span.Attributes().Get("runfailure.checkpoint"); asks {
				awaitAnswer(t, sink)
			}
		}
	}
	first, late := revisedRun()
	sender.Send(first)
	sink.AwaitRuns(13)
	sender.Send(late)
	sink.AwaitRevision(harness.RunKey{ID: TraceID(13).String()}, 2)

	queries := dashboardQueries(t, ".*", ".*")
	for name := range wantPanels {
		require.Contains(t, queries, name)
	}
	harness.Eventually(t, func(c *assert.CollectT) {
		at := server.lastScrape(c)
		for name, expr := range queries {
			got := server.query(c, expr, at)
			assert.NotEmpty(c, got, name)
			if want, ok := wantPanels[name]; ok {
				assert.InDeltaMapValues(c, want, got, 1e-9, "%s: %v", name, got)
			}
		}
	})

	t.Run("filters", func(t *testing.T) {
		at := server.lastScrape(t)
		choices := map[string]samples{}
		for _, variable := range regexp.MustCompile(`"label_values\((.+), (\w+)\)"`).FindAllStringSubmatch(read(t, "dashboards/runfailure.json"), -1) {
			selector, label := strings.NewReplacer(`\"`, `"`, "$service", Service).Replace(variable[1]), variable[2]
			choices[label] = server.query(t, "group by ("+label+") ("+selector+")", at)
		}
		assert.Equal(t, map[string]samples{"service_name": {Service: 1}, "gen_ai_agent_name": {"coder": 1, "planner": 1}}, choices)

		planner := dashboardQueries(t, Service, "planner")
		assert.Equal(t, samples{"failed": 1}, server.query(t, planner["Runs by verdict"], at))
		assert.Equal(t, samples{"": 0}, server.query(t, planner["Silent share/silent"], at))
		assert.Equal(t, samples{"": 0}, server.query(t, planner["Duplicate writes/duplicates"], at))
		for name, expr := range dashboardQueries(t, "no-such-service", ".*") {
			if !strings.Contains(expr, "otelcol_") {
				assert.Empty(t, server.query(t, expr, at), "%s has a value without any runs", name)
			}
		}
	})

	t.Run("exemplars", func(t *testing.T) {
		assert.Equal(t, []string{TraceID(1).String()}, server.exemplarTraces(t, `runfailure_runs_total{reason="duplicate_write"}`))
		assert.Equal(t, []string{TraceID(5).String()}, server.exemplarTraces(t, `runfailure_run_duration_seconds_bucket{verdict="unknown"}`))
	})

	t.Run("rules read metrics that exist", func(t *testing.T) {
		inputs := regexp.MustCompile(`record: (\S+)|\{(__name__=~"[^"]+")`).FindAllStringSubmatch(read(t, "dashboards/alerts.yaml"), -1)
		require.NotEmpty(t, inputs)
		harness.Eventually(t, func(c *assert.CollectT) {
			for _, input := range inputs {
				assert.NotEmpty(c, server.query(c, input[1]+"{"+input[2]+"}", ""), input[0])
			}
			assert.Equal(c, samples{"AgentDuplicateWrite": 1}, server.query(c, "count by (alertname) (ALERTS)", ""))
		})
	})
}
