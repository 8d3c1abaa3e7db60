package main

import (
	"fmt"
	"slices"
	"strings"
)

// window is a Grafana variable that stands for a range of time.
type window string

const (
	wholeRange window = "$__range"
	// eachBar keeps the bars of a chart from overlapping, so that they add up.
	eachBar window = "$__interval"
	sliding window = "$__rate_interval"
)

// counter selects series of a run_metrics counter, within the dashboard's filters.
type counter struct {
	name     string
	matchers []string
}

var (
	runs                 = newCounter("runs")
	versionRuns          = newCounter("version_runs")
	checkpointFailedRuns = newCounter("checkpoint_failed_runs")
	failures             = newCounter("failures")
	toolCalls            = newCounter("tool_calls")
	duplicates           = newCounter("tool_duplicates")
	llmCalls             = newCounter("llm_calls")
	tokens               = newCounter("llm_tokens")
	interactions         = newCounter("interactions")

	// finishedRuns leaves out the runs whose verdict is still to come.
	finishedRuns = runs.where(`verdict!="waiting"`)
	failedRuns   = runs.where(`verdict="failed"`)
	silentRuns   = failedRuns.where(`silent="true", reply!="admits"`)
	claimedRuns  = failedRuns.where(`reply="claims_success"`)
	unknownRuns  = runs.where(`verdict="unknown"`)
)

const filters = `service_name=~"$service", gen_ai_agent_name=~"$agent"`

func newCounter(name string) counter {
	return counter{name: "runfailure_" + name, matchers: []string{filters}}
}

func (c counter) where(matcher string) counter {
	c.matchers = append(slices.Clip(c.matchers), matcher)
	return c
}

func (c counter) selector(suffix string) string {
	return fmt.Sprintf("%s%s_total{%s}", c.name, suffix, strings.Join(c.matchers, ", "))
}

// net is what the counter gained less what revisions took back, which may be no
// series at all. It can be negative when the window holds only the taking back.
func (c counter) net(w window, by ...string) string {
	sum := "sum"
	if len(by) > 0 {
		sum = "sum by (" + strings.Join(by, ", ") + ") "
	}
	added := fmt.Sprintf("%s(increase(%s[%s]))", sum, c.selector(""), w)
	retracted := fmt.Sprintf("%s(increase(%s[%s]))", sum, c.selector("_retracted"), w)
	return fmt.Sprintf("clamp_min(%s - (%s or 0 * %s), 0)", added, retracted, added)
}

// count is net in whole numbers, since increase() extrapolates.
func (c counter) count(w window, by ...string) string {
	return "round(" + c.net(w, by...) + ")"
}

// total is the count for the whole range. It shows 0 only if there are verdicts:
// a dead pipeline must not look healthy.
func (c counter) total() string {
	return fmt.Sprintf("%s or 0 * sum(increase(%s[%s]))", c.count(wholeRange), runs.selector(""), wholeRange)
}

// shareOf is 0 when only whole has counts, and absent when it has none.
func (c counter) shareOf(whole counter, w window, by ...string) string {
	total := whole.net(w, by...)
	return fmt.Sprintf("(%s or 0 * %s) / (%s > 0)", c.net(w, by...), total, total)
}

func top(query string) string {
	return fmt.Sprintf("sort_desc(topk(10, %s > 0))", query)
}

// selfMetric selects one of the collector's own metrics. Whether its name has a
// suffix depends on how the collector's telemetry is set up.
func selfMetric(name, suffix string, matchers ...string) string {
	nameMatcher := fmt.Sprintf(`__name__=~"otelcol_%s(%s)?"`, name, suffix)
	return "{" + strings.Join(append([]string{nameMatcher}, matchers...), ", ") + "}"
}

func selfCount(name string, matchers ...string) string {
	return fmt.Sprintf("round(sum(increase(%s[%s])))", selfMetric(name, "_total", matchers...), wholeRange)
}
