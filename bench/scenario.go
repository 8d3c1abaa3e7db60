package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/bench/load"
)

// scenario is a pipeline under a load.
type scenario struct {
	name, title string
	// configs names files in config/, which are merged over base.yaml.
	configs []string
	load    func(o options, seed uint64) (*load.Load, error)
}

func (s scenario) judges() bool { return slices.Contains(s.configs, "runfailure") }

// wave is scenarios that run side by side, so that those compared with each
// other share whatever else the machine is doing.
type wave []scenario

var waves = []wave{{
	{"pass", "Pass-through", nil, agentLoad},
	{"span-metrics", "`span_metrics`", []string{"span_metrics"}, agentLoad},
	{"tail-sampling", "`tail_sampling`", []string{"tail_sampling"}, agentLoad},
	{"runfailure", "runfailure", []string{"runfailure"}, agentLoad},
	{"failures", "runfailure with `annotate: failures`", []string{"runfailure", "annotate_failures"}, agentLoad},
	{"storage", "runfailure with `storage`", []string{"runfailure", "storage"}, agentLoad},
	{"many-runs", "runfailure, ten times the open runs", []string{"runfailure"}, manyRunsLoad},
	{"long-runs", "runfailure, ten times the calls in a run", []string{"runfailure"}, longRunsLoad},
}, {
	{"prompts-pass", "100 KB prompts: pass-through", nil, promptLoad},
	{"prompts", "100 KB prompts: runfailure", []string{"runfailure"}, promptLoad},
	{"web-pass", "No agent spans: pass-through", nil, webLoad},
	{"web", "No agent spans: runfailure", []string{"runfailure"}, webLoad},
}, {
	{"coding-pass", "Coding agents: pass-through", []string{"logs"}, codingLoad},
	{"coding", "Coding agents: runfailure", []string{"logs", "runfailure", "runfailure_logs"}, codingLoad},
	{"web-logs-pass", "No agent logs: pass-through", []string{"logs"}, webLogsLoad},
	{"web-logs", "No agent logs: runfailure", []string{"logs", "runfailure", "runfailure_logs"}, webLogsLoad},
}, {
	{"structured-pass", "Structured 100 KB prompts: pass-through", nil, structuredLoad},
	{"structured", "Structured 100 KB prompts: runfailure", []string{"runfailure"}, structuredLoad},
	{"gzip-pass", "Exporting with gzip: pass-through", []string{"gzip"}, agentLoad},
	{"gzip", "Exporting with gzip: runfailure", []string{"gzip", "runfailure"}, agentLoad},
}}

const (
	batchSpans = 512
	// A request of 16 spans with long prompts stays under the receiver's default limit of 4 MiB.
	promptBatchSpans = 16
)

func (o options) shape() load.Shape {
	return load.Shape{Traces: o.runs, Open: o.open, Batch: batchSpans, Rate: o.rate}
}

// shapeFor has about as many spans as the agent load, in traces of another size.
func (o options) shapeFor(spansInTrace int) load.Shape {
	shape := o.shape()
	shape.Traces = max(1, o.runs*(o.calls+1)/spansInTrace)
	return shape
}

func agentLoad(o options, seed uint64) (*load.Load, error) {
	return load.Agents(seed, o.shape(), o.calls), nil
}

func manyRunsLoad(o options, seed uint64) (*load.Load, error) {
	o.open *= 10
	return agentLoad(o, seed)
}

func longRunsLoad(o options, seed uint64) (*load.Load, error) {
	return load.Agents(seed, o.shapeFor(10*o.calls+1), 10*o.calls), nil
}

func webLoad(o options, seed uint64) (*load.Load, error) {
	return load.Web(seed, o.shapeFor(load.WebSpans)), nil
}

func webLogsLoad(o options, seed uint64) (*load.Load, error) {
	return load.WebLogs(seed, o.shapeFor(load.WebSpans)), nil
}

// codingLoad has a fifth of the runs, and a rate at which it lasts about as long as the others.
func codingLoad(o options, seed uint64) (*load.Load, error) {
	shape := load.Shape{Traces: max(1, o.runs/5), Open: max(1, o.open/10), Batch: batchSpans, Rate: max(1, o.rate/2)}
	return load.Coding(seed, shape, o.coding)
}

// promptShape has a tenth of the runs, and a rate at which it lasts about as long as the others.
func (o options) promptShape() load.Shape {
	return load.Shape{Traces: max(1, o.runs/10), Open: max(1, o.open/10), Batch: promptBatchSpans, Rate: max(1, o.rate/16)}
}

func promptLoad(o options, seed uint64) (*load.Load, error) {
	return load.Captures(seed, o.promptShape(), os.DirFS(o.captures))
}

func structuredLoad(o options, seed uint64) (*load.Load, error) {
	return load.Structured(seed, o.promptShape(), os.DirFS(o.captures))
}

func scenarioNames() []string {
	var names []string
	for _, s := range slices.Concat(waves...) {
		names = append(names, s.name)
	}
	return names
}

// plan picks the named scenarios. With serial, each is a wave of its own.
func plan(names []string, serial bool) ([]wave, error) {
	for _, name := range names {
		if !slices.Contains(scenarioNames(), name) {
			return nil, fmt.Errorf("-scenarios: %q is not one of %s", name, strings.Join(scenarioNames(), ", "))
		}
	}
	var picked []wave
	for _, w := range waves {
		w = slices.DeleteFunc(slices.Clone(w), func(s scenario) bool { return !slices.Contains(names, s.name) })
		switch {
		case serial:
			picked = slices.AppendSeq(picked, slices.Chunk(w, 1))
		case len(w) > 0:
			picked = append(picked, w)
		}
	}
	return picked, nil
}
