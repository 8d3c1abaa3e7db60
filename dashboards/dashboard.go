package main

import (
	"fmt"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

const (
	labelTool    = "gen_ai_tool_name"
	labelModel   = "gen_ai_request_model"
	labelVersion = "service_version"
)

type panels = []cog.Builder[dashboard.Panel]

//nolint:staticcheck // the v1 schema is deprecated, but older Grafanas cannot read v2
func build() (dashboard.Dashboard, error) {
	board := dashboard.NewDashboardBuilder("Agent runs")
	board.Uid("runfailure").Tags([]string{"runfailure"}).
		Description("What failed in each agent run, and whether it was redone.").
		Time("now-6h", "now").Refresh("1m").Tooltip(dashboard.DashboardCursorSyncCrosshair).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus")).
		WithVariable(labelFilter("service", "Service", `label_values(runfailure_runs_total, service_name)`)).
		WithVariable(labelFilter("agent", "Agent", `label_values(runfailure_runs_total{service_name=~"$service"}, gen_ai_agent_name)`))

	for _, row := range []struct {
		title  string
		panels panels
	}{
		{"Health of the detector", detectorHealth()},
		{"Failed runs", failureRates()},
		{"Duplicate and uncertain writes", riskyWrites()},
		{"Verdicts", verdicts()},
		{"Versions", versions()},
		{"Tools", tools()},
		{"Checkpoints", checkpoints()},
		{"Models", models()},
		{"Unknown runs", unknowns()},
		{"Approvals", approvals()},
		{"Tokens", tokensSpent()},
	} {
		board.WithRow(dashboard.NewRowBuilder(row.title))
		for _, panel := range row.panels {
			board.WithPanel(panel)
		}
	}
	built, err := board.Build()
	for i, entry := range built.Panels {
		if id := uint32(i + 1); entry.Panel != nil {
			entry.Panel.Id = &id
		} else {
			entry.RowPanel.Id = id
		}
	}
	return built, err
}

func detectorHealth() panels {
	const unfiltered = " Covers all services and agents."
	return panels{
		number("Unknown share", "Finished runs that could not be judged. The higher it is, the less the other panels see.", unitShare, 0.25,
			instant("unknown", unknownRuns.shareOf(finishedRuns, wholeRange))),
		number("Evicted runs", "Unfinished runs that were dropped to stay within memory_limit_mib."+unfiltered, unitCount, 1,
			instant("evicted", selfCount("processor_run_failure_evictions", `state=~"open|waiting"`))),
		number("Lost verdicts", "Verdicts that the processor could not deliver, or the connector could not count."+unfiltered, unitCount, 1,
			instant("undelivered", selfCount("processor_run_failure_dropped_verdicts")),
			instant("uncounted", selfCount("connector_run_metrics_uncounted_verdicts"))),
		lines("Work in hand", "Runs that are open, and verdicts that the next component has yet to accept."+unfiltered, unitCount,
			query("open runs", "sum(otelcol_processor_run_failure_open_runs)"),
			query("verdicts to deliver", "sum(otelcol_processor_run_failure_outbox_verdicts)")),
	}
}

func failureRates() panels {
	return panels{
		number("Failed share", "Finished runs with the verdict failed.", unitShare, 0.2,
			instant("failed", failedRuns.shareOf(finishedRuns, wholeRange))),
		number("Silent share", "Finished runs that failed though their top span shows no error, and no reply admits it.", unitShare, 0.05,
			instant("silent", silentRuns.shareOf(finishedRuns, wholeRange))),
		number("Claimed success", "Failed runs whose final reply says that the work is done.", unitCount, 1,
			instant("claimed", claimedRuns.total())),
		number("Failed runs", "Runs with the verdict failed.", unitCount, 1,
			instant("failed", failedRuns.total())),
		lines("Failed and silent rates", "Shares of the finished runs.", unitShare,
			query("failed", failedRuns.shareOf(finishedRuns, sliding)),
			query("silent", silentRuns.shareOf(finishedRuns, sliding))).Span(8),
	}
}

func riskyWrites() panels {
	return panels{
		number("Duplicate writes", "A tool with once: true succeeded again on the same target.", unitCount, 1,
			instant("duplicates", duplicates.where(`certain="true"`).total())),
		number("Possible duplicates", "A write timed out or lost its reply, and was then repeated.", unitCount, 1,
			instant("possible duplicates", duplicates.where(`certain="false"`).total())),
		number("Uncertain writes", "Writes that may or may not have happened.", unitCount, 1,
			instant("uncertain", toolCalls.where(`outcome="uncertain"`).total())),
		ranking("Duplicates by tool", "Certain and possible ones together.",
			"{{"+labelTool+"}}", top(duplicates.count(wholeRange, labelTool))),
	}
}

func verdicts() panels {
	duration := fmt.Sprintf("histogram_quantile(0.95, sum by (le, verdict) (rate(runfailure_run_duration_seconds_bucket{%s}[%s])))", filters, sliding)
	return panels{
		coloredByVerdict(bars("Verdicts over time", "Runs, at the time they were judged.",
			query("{{verdict}}", runs.count(eachBar, "verdict")))).Span(24),
		ranking("Runs by verdict", "Each run once, under its latest verdict.",
			"{{verdict}}", top(runs.count(wholeRange, "verdict"))),
		coloredByVerdict(lines("Run duration, 95th percentile", "By the first verdict of each run. A dot is an exemplar, and leads to its trace.", unitSeconds,
			query("{{verdict}}", duration).Exemplar(true))),
	}
}

func versions() panels {
	const legend = "{{service_name}} {{" + labelVersion + "}}"
	finished, failed := versionRuns.where(`verdict!="waiting"`), versionRuns.where(`verdict="failed"`)
	return panels{
		bars("Runs by version", "Finished runs of the services that set service.version.",
			query(legend, finished.count(eachBar, "service_name", labelVersion)+" > 0")),
		ranking("Failed share by version", "Finished runs with the verdict failed.",
			legend, "sort_desc(topk(10, "+failed.shareOf(finished, wholeRange, "service_name", labelVersion)+"))").Unit(unitShare),
	}
}

func checkpoints() panels {
	return panels{
		ranking("Runs that failed a checkpoint", "By the verdict that they ended with. Those that ended recovered were put right in time.",
			"{{verdict}}", top(checkpointFailedRuns.count(wholeRange, "verdict"))),
		bars("Runs saved by a checkpoint", "Runs that failed a checkpoint and still ended recovered.",
			query("saved", checkpointFailedRuns.where(`verdict="recovered"`).count(eachBar))),
	}
}

func tools() panels {
	return panels{
		ranking("Tools by unresolved failures", "Failed calls that their run never redid.",
			"{{"+labelTool+"}} ({{cause}})", top(failures.where(`resolution="unresolved"`).count(wholeRange, labelTool, "cause"))).Span(8),
		ranking("Failures by category", "Failed tool calls, redone or not, by what went wrong.",
			"{{category}}", top(failures.count(wholeRange, "category"))).Span(8),
		bars("Failures by resolution", "What became of each failed tool call.",
			query("{{resolution}}", failures.count(eachBar, "resolution"))).Span(8),
	}
}

func models() panels {
	return panels{
		lines("LLM errors by model", "Share of calls that failed, retried ones included.", unitShare,
			query("{{"+labelModel+"}}", llmCalls.where(`outcome="error"`).shareOf(llmCalls, sliding, labelModel))),
		lines("Truncated or filtered replies by model", "Share of calls whose reply was cut off or filtered.", unitShare,
			query("{{"+labelModel+"}}", llmCalls.where(`outcome="warning"`).shareOf(llmCalls, sliding, labelModel))),
	}
}

func unknowns() panels {
	return panels{
		ranking("Reasons for unknown", "The attribute runfailure.hint on such a verdict span says what to change.",
			"{{reason}}", top(unknownRuns.count(wholeRange, "reason"))),
		ranking("Unknown runs by agent", "Where better telemetry would help most.",
			"{{service_name}} {{gen_ai_agent_name}}", top(unknownRuns.count(wholeRange, "service_name", "gen_ai_agent_name"))),
	}
}

func approvals() panels {
	return panels{
		ranking("Paused and denied calls", "Tool calls that a framework held for approval, or that a person refused.",
			"{{outcome}}", top(toolCalls.where(`outcome=~"waiting|denied"`).count(wholeRange, "outcome"))).Span(8),
		ranking("Requests and answers", "Requests that agents report with runfailure.interaction.*, and how they ended.",
			"{{state}}", top(interactions.count(wholeRange, "state"))).Span(8),
		bars("Answers over time", "How requests ended.",
			query("{{state}}", interactions.where(`state!="requested"`).count(eachBar, "state"))).Span(8),
	}
}

func tokensSpent() panels {
	// Input already includes the cache types.
	spent := tokens.where(`type=~"input|output"`)
	return panels{
		ranking("Tokens by verdict", "Input and output tokens, under the verdict that first reported them.",
			"{{verdict}}", top(spent.count(wholeRange, "verdict"))),
		coloredByVerdict(bars("Tokens over time", "Input and output tokens, at the time their run was judged.",
			query("{{verdict}}", spent.count(eachBar, "verdict")))),
	}
}
