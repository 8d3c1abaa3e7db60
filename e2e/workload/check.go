package workload

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// allClear reports whether a verdict tells its reader that nothing is left to do.
func allClear(verdict vocab.Verdict) bool {
	return verdict == vocab.VerdictClean || verdict == vocab.VerdictRecovered
}

// FalseAllClears lists the verdicts, of any revision, that clear a run with an unredone write.
func FalseAllClears(runs []Run, verdicts []harness.Verdict) []harness.RunKey {
	failed := map[harness.RunKey]bool{}
	for _, run := range runs {
		failed[run.Key] = run.Want == vocab.VerdictFailed
	}
	var cleared []harness.RunKey
	for _, verdict := range verdicts {
		if failed[verdict.Key()] && allClear(verdict.Verdict) {
			cleared = append(cleared, verdict.Key())
		}
	}
	return cleared
}

// MissingSpans counts the spans of runs that the sink does not have.
func MissingSpans(runs []Run, sink *harness.Sink) int {
	type spanKey struct {
		trace pcommon.TraceID
		span  pcommon.SpanID
	}
	missing := map[spanKey]bool{}
	for _, span := range Whole(runs) {
		missing[spanKey{span.TraceID(), span.SpanID()}] = true
	}
	for _, span := range sink.Spans() {
		delete(missing, spanKey{span.TraceID(), span.SpanID()})
	}
	return len(missing)
}

// AwaitWhole waits until the latest verdict of each run is the right one and
// counts all its calls, and returns the reports.
func AwaitWhole(tb testing.TB, runs []Run, sink *harness.Sink) map[harness.RunKey]harness.Verdict {
	tb.Helper()
	harness.Eventually(tb, func(t *assert.CollectT) {
		latest := sink.Latest()
		for _, run := range runs {
			got := latest[run.Key]
			require.Equal(t, run.Want.String(), got.Verdict.String(), "run %v: %s", run.Key, got.Reason)
			require.EqualValues(t, len(run.Spans), got.LLM.Calls+got.Tool.Calls+got.Run.Agents, "spans of run %v", run.Key)
		}
	})
	return sink.Latest()
}

// AwaitEnded waits until every run has a verdict that has seen its root.
func AwaitEnded(tb testing.TB, runs []Run, sink *harness.Sink) map[harness.RunKey]harness.Verdict {
	tb.Helper()
	harness.Eventually(tb, func(t *assert.CollectT) {
		latest := sink.Latest()
		for _, run := range runs {
			require.NotZero(t, latest[run.Key].Run.Agents, "run %v has no verdict that saw its root", run.Key)
		}
	})
	return sink.Latest()
}

// RequireRightOrLost requires that each run has its true verdict or says that
// evidence was lost, and returns how many say so.
func RequireRightOrLost(tb testing.TB, runs []Run, latest map[harness.RunKey]harness.Verdict) (lost int) {
	tb.Helper()
	for _, run := range runs {
		got := latest[run.Key]
		if got.Reason == vocab.ReasonEvidenceLost {
			lost++
			continue
		}
		require.Equal(tb, run.Want.String(), got.Verdict.String(), "run %v: %s", run.Key, got.Reason)
	}
	return lost
}

// RequireSameReports compares every field but those that say when a verdict was given.
func RequireSameReports(tb testing.TB, want, got map[harness.RunKey]harness.Verdict) {
	tb.Helper()
	timeless := func(r report.Report) report.Report {
		r.Revision, r.ClosedBy, r.FirstVerdict = 0, vocab.ClosedByNone, vocab.SpanID{}
		return r
	}
	for key, verdict := range want {
		require.Equal(tb, timeless(verdict.Report), timeless(got[key].Report), "run %v", key)
	}
	require.Zero(tb, len(got)-len(want), "further runs with a verdict")
}

// NetTotals is the sink's metrics net of retractions. Tokens and durations stay with
// the verdict that first reported them, which depends on timing, so that label is dropped.
func NetTotals(sink *harness.Sink) harness.Totals {
	totals := harness.Totals{}
	for series, value := range sink.Totals() {
		if series.Name == "runfailure.llm.tokens" || series.Name == "runfailure.run.duration" {
			series.Labels, _, _ = strings.Cut(series.Labels, ",verdict=")
		}
		totals[series] += value
	}
	return totals.Net()
}
