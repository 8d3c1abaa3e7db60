package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// results holds, by scenario name, one measurement a round.
type results map[string][]measurement

type figure func(measurement) float64

func cpu(m measurement) float64 { return m.cpuMicros }
func rss(m measurement) float64 { return m.peakMiB }

// comparison is one scenario's figure over another's. A limit of 0 means that it has no target.
type comparison struct {
	title          string
	figure         figure
	scenario, base string
	limit          float64
}

var comparisons = []comparison{
	{"CPU a span, against pass-through", cpu, "runfailure", "pass", 1.7},
	{"CPU a span, against `tail_sampling`", cpu, "runfailure", "tail-sampling", 0.8},
	{"CPU with `annotate: failures`, against pass-through", cpu, "failures", "pass", 1.6},
	{"CPU with `storage`, against pass-through", cpu, "storage", "pass", 2},
	{"CPU with 100 KB prompts, against pass-through", cpu, "prompts", "prompts-pass", 1.2},
	{"CPU with structured 100 KB prompts, against pass-through", cpu, "structured", "structured-pass", 1.2},
	{"CPU with gzip, against pass-through with gzip", cpu, "gzip", "gzip-pass", 1.25},
	{"CPU with no agent spans, against pass-through", cpu, "web", "web-pass", 1.05},
	{"CPU with coding agents' spans and logs, against pass-through", cpu, "coding", "coding-pass", 1.5},
	{"CPU with no agent logs, against pass-through", cpu, "web-logs", "web-logs-pass", 1.05},
	{"Peak RSS, against `tail_sampling`", rss, "runfailure", "tail-sampling", 0.6},
	{"CPU with ten times the open runs, against the usual load", cpu, "many-runs", "runfailure", 1.3},
	{"CPU with ten times the calls in a run, against the usual load", cpu, "long-runs", "runfailure", 1.3},
	{"CPU of `span_metrics`, against pass-through", cpu, "span-metrics", "pass", 0},
	{"CPU of `tail_sampling`, against pass-through", cpu, "tail-sampling", "pass", 0},
}

func (r results) values(scenario string, f figure) []float64 {
	var values []float64
	for _, m := range r[scenario] {
		values = append(values, f(m))
	}
	return values
}

// ratios has one value a round, or none if either scenario was left out.
func (r results) ratios(c comparison) []float64 {
	values, bases := r.values(c.scenario, c.figure), r.values(c.base, c.figure)
	ratios := make([]float64, min(len(values), len(bases)))
	for round := range ratios {
		ratios[round] = values[round] / bases[round]
	}
	return ratios
}

func (r results) markdown(o options) string {
	var out strings.Builder
	fmt.Fprintf(&out, "Median (and range) of %d, on %d cores (%s/%s): %d runs of %d calls, %d open at a time, %d spans a second.\n",
		o.repeats, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, o.runs, o.calls, o.open, o.rate)
	if o.profiles != "" {
		out.WriteString("Profiling was on, and is part of the cost.\n")
	}
	out.WriteString("\n| Scenario | Spans | Runs judged | CPU, µs a span | Peak RSS, MiB |\n|---|--:|--:|--:|--:|\n")
	for _, s := range slices.Concat(waves...) {
		if rounds := r[s.name]; len(rounds) > 0 {
			fmt.Fprintf(&out, "| %s | %d | %d | %s | %s |\n",
				s.title, rounds[0].spans, rounds[0].judged, spread(r.values(s.name, cpu), 1), spread(r.values(s.name, rss), 0))
		}
	}
	header := "\n| Measure | Ratio | Target | Result |\n|---|--:|--:|---|\n"
	for _, c := range comparisons {
		if ratios := r.ratios(c); len(ratios) > 0 {
			fmt.Fprintf(&out, "%s| %s | %s | %s |\n", header, c.title, spread(ratios, 2), c.targetCells(median(ratios)))
			header = ""
		}
	}
	return out.String()
}

func (c comparison) targetCells(ratio float64) string {
	switch {
	case c.limit == 0:
		return "|"
	case ratio <= c.limit:
		return fmt.Sprintf("%.2f | met", c.limit)
	default:
		return fmt.Sprintf("%.2f | **missed**", c.limit)
	}
}

func spread(values []float64, decimals int) string {
	return fmt.Sprintf("%.*f (%.*f–%.*f)", decimals, median(values), decimals, slices.Min(values), decimals, slices.Max(values))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
