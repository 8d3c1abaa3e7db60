package tally

import (
	"slices"
	"sync"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// counts is a run's totals by series, in order of first appearance. The bound on
// names keeps it short enough to search.
type counts struct{ tallies []report.Tally }

func (c *counts) find(series report.Series) *report.Tally {
	for i := range c.tallies {
		if t := &c.tallies[i]; t.Series.Metric == series.Metric && t.Series.Name == series.Name && t.Series == series {
			return t
		}
	}
	return nil
}

func (c *counts) add(series report.Series, n int64) {
	if n <= 0 {
		return
	}
	if t := c.find(series); t != nil {
		t.Count += n
	} else {
		c.tallies = append(c.tallies, report.Tally{Series: series, Count: n})
	}
}

// A tally is large, so a run is counted in memory that is reused, and only what it has is copied out.
var scratchCounts = sync.Pool{New: func() any { return &counts{} }}

func count(run *assemble.Run, verdict *judge.Judgement, names *names) counts {
	c := scratchCounts.Get().(*counts)
	defer scratchCounts.Put(c)
	c.tallies = c.tallies[:0]
	r := &verdict.Report
	c.add(report.Series{Metric: vocab.MetricRuns, Verdict: r.Verdict, Reason: r.Reason, Silent: r.Silent, Reply: r.Reply}, 1)
	c.add(report.Series{Metric: vocab.MetricRunDuration}, 1)
	if r.Run.Version != "" {
		c.add(report.Series{Metric: vocab.MetricVersionRuns, Name: r.Run.Version, Verdict: r.Verdict}, 1)
	}
	if r.Checkpoints.Failed > 0 {
		c.add(report.Series{Metric: vocab.MetricCheckpointFailedRuns, Verdict: r.Verdict}, 1)
	}

	// Failures go first, so that theirs are the names that are kept.
	for i := range verdict.Failures {
		f := &verdict.Failures[i]
		tool := names.tools.admit(f.Call.Name())
		c.add(report.Series{Metric: vocab.MetricFailures, Name: tool, Cause: f.Call.Result.Cause, Category: f.Call.Result.Category, Resolution: f.Resolution}, 1)
		if f.PossibleDuplicate() {
			c.add(report.Series{Metric: vocab.MetricToolDuplicates, Name: tool}, 1)
		}
	}
	for _, call := range verdict.Duplicates {
		c.add(report.Series{Metric: vocab.MetricToolDuplicates, Name: names.tools.admit(call.Name()), Certain: true}, 1)
	}
	for i := range run.Calls {
		call := &run.Calls[i]
		if call.Tool != nil {
			c.add(report.Series{Metric: vocab.MetricToolCalls, Name: names.tools.admit(call.Name()), Outcome: call.Result.Outcome}, 1)
			continue
		}
		model, usage := names.models.admit(call.Name()), &call.LLM.Usage
		c.add(report.Series{Metric: vocab.MetricLLMCalls, Name: model, Outcome: call.Result.Outcome}, 1)
		tokens := func(class vocab.TokenType, n int64) {
			c.add(report.Series{Metric: vocab.MetricLLMTokens, Name: model, TokenType: class}, n)
		}
		tokens(vocab.TokenTypeInput, usage.Input)
		tokens(vocab.TokenTypeOutput, usage.Output)
		tokens(vocab.TokenTypeCacheRead, usage.CacheRead)
		tokens(vocab.TokenTypeCacheWrite, usage.CacheWrite)
	}
	for _, state := range vocab.InteractionNone.Values() {
		c.add(report.Series{Metric: vocab.MetricInteractions, State: state}, run.Interactions.ByState[state])
	}
	return counts{slices.Clone(c.tallies)}
}
