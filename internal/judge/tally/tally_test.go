package tally

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func revise(reported []report.Tally, records ...record.Record) (delta, total []report.Tally) {
	run := assemble.Runs(records)[0]
	return Revise(reported, run, new(judge.Settings).Judge(run, vocab.LossNone))
}

func call(n int, kind record.Kind, name string) record.Record {
	r := record.Record{ID: vocab.SpanID{byte(n)}, Parent: vocab.SpanID{0, 1}, End: record.Time(n), Kind: kind}
	r.Result.Outcome, r.Tool.Action.Tool, r.LLM.Model, r.LLM.Usage.Input = vocab.OutcomeOK, name, name, 10
	return r
}

func only(metric vocab.Metric, tallies []report.Tally) map[string]int64 {
	counts := map[string]int64{}
	for _, t := range tallies {
		if t.Series.Metric == metric {
			counts[t.Series.Name+t.Series.Verdict.String()] += t.Count
		}
	}
	return counts
}

func TestTokensAndDurationKeepTheVerdictThatFirstReportedThem(t *testing.T) {
	first := call(1, record.KindLLM, "")
	_, reported := revise(nil, first)
	delta, total := revise(reported, first, call(2, record.KindLLM, ""), record.Record{ID: first.Parent, End: 9, Kind: record.KindAgent})

	assert.Equal(t, map[string]int64{"unknown": -1, "clean": 1}, only(vocab.MetricRuns, delta))
	assert.Equal(t, map[string]int64{"unknown": 10, "clean": 10}, only(vocab.MetricLLMTokens, total))
	assert.Empty(t, only(vocab.MetricRunDuration, delta))
}

func TestNamesAreBoundedAndStayPut(t *testing.T) {
	var calls []record.Record
	for n := 1; n <= 100; n++ {
		calls = append(calls, call(n, record.KindTool, fmt.Sprint("tool_", n)))
	}
	delta, reported := revise(nil, calls[10:]...)
	assert.Len(t, only(vocab.MetricToolCalls, delta), report.MaxNames+1)

	delta, _ = revise(reported, calls...)
	assert.Equal(t, map[string]int64{report.OtherName: 10}, only(vocab.MetricToolCalls, delta))
}

func TestARunCountsUnderOneVersion(t *testing.T) {
	run := assemble.Runs([]record.Record{call(1, record.KindLLM, "")})[0]
	judged := func(version string, verdict vocab.Verdict) *judge.Judgement {
		return &judge.Judgement{Report: report.Report{Verdict: verdict, Run: report.Run{Version: version}}}
	}
	delta, _ := Revise(nil, run, judged("", vocab.VerdictWaiting))
	assert.Empty(t, only(vocab.MetricVersionRuns, delta))

	// A run is paused, and resumed after a deploy.
	_, reported := Revise(nil, run, judged("v1 ", vocab.VerdictWaiting))
	delta, _ = Revise(WithoutCalls(reported), run, judged("v2 ", vocab.VerdictFailed))
	assert.Equal(t, map[string]int64{"v1 waiting": -1, "v2 failed": 1}, only(vocab.MetricVersionRuns, delta))
}

func TestARunThatFailedCheckpointsCountsOnceUnderItsLastVerdict(t *testing.T) {
	run := assemble.Runs([]record.Record{call(1, record.KindLLM, "")})[0]
	judged := func(failed int64, verdict vocab.Verdict) *judge.Judgement {
		return &judge.Judgement{Report: report.Report{Verdict: verdict, Checkpoints: report.Checkpoints{Total: 3, Failed: failed}}}
	}
	_, total := Revise(nil, run, judged(0, vocab.VerdictRecovered))
	assert.Empty(t, only(vocab.MetricCheckpointFailedRuns, total))

	_, total = Revise(nil, run, judged(2, vocab.VerdictFailed))
	_, total = Revise(total, run, judged(2, vocab.VerdictRecovered))
	assert.Equal(t, map[string]int64{"recovered": 1}, only(vocab.MetricCheckpointFailedRuns, total))
}
