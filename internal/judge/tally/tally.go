// Package tally works out what a verdict adds to the metrics, and what it takes
// back from earlier revisions.
package tally

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Revise compares a verdict with all that its run has reported. It returns the
// difference, and all that the run will then have reported. Neither may be changed.
func Revise(reported []report.Tally, run *assemble.Run, verdict *judge.Judgement) (delta, total []report.Tally) {
	origin := report.Origin{Service: run.Service, Agent: run.Agent, Copied: run.Anchor().Copied}
	wanted := count(run, verdict, newNames(reported))

	for _, earlier := range reported {
		kept := int64(0)
		if want := wanted.find(withoutFirstVerdict(earlier.Series)); want != nil && (earlier.Origin == origin || !followsOrigin(earlier.Series.Metric)) {
			kept = min(earlier.Count, want.Count)
			want.Count -= kept
		}
		if earlier.Series.Metric == vocab.MetricRunDuration {
			// A histogram can take nothing back.
			kept = earlier.Count
		}
		if kept < earlier.Count {
			delta = append(delta, report.Tally{Series: earlier.Series, Origin: earlier.Origin, Count: kept - earlier.Count})
		}
		if earlier.Count = kept; kept > 0 {
			total = append(total, earlier)
		}
	}

	added := slices.DeleteFunc(wanted.tallies, func(t report.Tally) bool { return t.Count == 0 })
	for i := range added {
		if added[i].Origin = origin; keepsFirstVerdict(added[i].Series.Metric) {
			added[i].Series.Verdict = verdict.Report.Verdict
		}
	}
	if len(reported) == 0 {
		return added, added
	}
	return append(delta, added...), append(total, added...)
}

// WithoutCalls is what to remember of a run whose records are gone. Its calls
// stay counted, as no later revision can know better.
func WithoutCalls(reported []report.Tally) []report.Tally {
	var kept []report.Tally
	for _, t := range reported {
		if isOfWholeRun(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

func isOfWholeRun(t report.Tally) bool {
	return countsRuns(t.Series.Metric) || t.Series.Metric == vocab.MetricRunDuration
}

// countsRuns reports whether a metric counts a run at most once, under its latest verdict.
func countsRuns(metric vocab.Metric) bool {
	return metric == vocab.MetricRuns || metric == vocab.MetricVersionRuns || metric == vocab.MetricCheckpointFailedRuns
}

// followsOrigin reports whether a metric's counts move when a later revision
// names another agent. Calls stay where they were first counted.
func followsOrigin(metric vocab.Metric) bool {
	return countsRuns(metric) || metric == vocab.MetricFailures
}

// keepsFirstVerdict reports whether a metric is labelled with the verdict that first reported it.
func keepsFirstVerdict(metric vocab.Metric) bool {
	return metric == vocab.MetricLLMTokens || metric == vocab.MetricRunDuration
}

func withoutFirstVerdict(series report.Series) report.Series {
	if keepsFirstVerdict(series.Metric) {
		series.Verdict = vocab.VerdictNone
	}
	return series
}

// OnlyCalls is all that a first verdict on a run would report but what WithoutCalls keeps.
func OnlyCalls(run *assemble.Run, verdict *judge.Judgement) []report.Tally {
	_, total := Revise(nil, run, verdict)
	return slices.DeleteFunc(total, isOfWholeRun)
}
