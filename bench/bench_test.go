package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/runfailure/runfailure/bench/load"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestMarkdownMarksMissesAndLeavesOutWhatDidNotRun(t *testing.T) {
	table := results{
		"pass":          {{cpuMicros: 10}, {cpuMicros: 20}, {cpuMicros: 10}},
		"tail-sampling": {{cpuMicros: 15, peakMiB: 200}, {cpuMicros: 30, peakMiB: 200}, {cpuMicros: 15, peakMiB: 200}},
		"runfailure":    {{cpuMicros: 15, peakMiB: 80}, {cpuMicros: 24, peakMiB: 90}, {cpuMicros: 30, peakMiB: 100}},
	}.markdown(options{})

	assert.Contains(t, table, "| CPU a span, against pass-through | 1.50 (1.20–3.00) | 1.70 | met |\n")
	assert.Contains(t, table, "| CPU a span, against `tail_sampling` | 1.00 (0.80–2.00) | 0.80 | **missed** |\n")
	assert.Contains(t, table, "| Peak RSS, against `tail_sampling` | 0.45 (0.40–0.50) | 0.60 | met |\n")
	assert.NotContains(t, table, "storage")
}

func TestEveryComparisonIsWithinOneWave(t *testing.T) {
	for _, c := range comparisons {
		planned, err := plan([]string{c.scenario, c.base}, false)
		require.NoError(t, err)
		assert.Len(t, planned, 1, c.title)
	}
}

func TestPlan(t *testing.T) {
	serial, err := plan([]string{"pass", "storage", "web"}, true)
	require.NoError(t, err)
	assert.Len(t, serial, 3)
	_, err = plan([]string{"tail"}, false)
	assert.ErrorContains(t, err, `"tail" is not one of pass, `)
}

func TestARequestOfTheLargestPromptSpansFitsTheReceiver(t *testing.T) {
	traffic, err := promptLoad(options{runs: 400, open: 10, captures: "../testdata/frameworks"}, 1)
	require.NoError(t, err)
	traffic.Batch = 1
	largest := 0
	for span := traffic.Next(); span.SpanCount() > 0; span = traffic.Next() {
		largest = max(largest, new(ptrace.ProtoMarshaler).TracesSize(span.Traces))
	}
	assert.Less(t, largest*promptBatchSpans, 4<<20)
}

func TestSinkNoticesWhatIsWrong(t *testing.T) {
	const spans = 21
	oneRun := func() *load.Load {
		return load.Agents(1, load.Shape{Traces: 1, Open: 1, Batch: 10, Rate: 1e6}, spans-1)
	}
	verdict := func(closedBy vocab.ClosedBy) ptrace.Traces {
		judged := report.Report{Verdict: vocab.VerdictClean, ClosedBy: closedBy, Coverage: vocab.CoverageBoth, Run: report.Run{ID: "run"}}
		return wire.Encode([]wire.Verdict{{Report: judged}})
	}
	for name, test := range map[string]struct {
		extra       ptrace.Traces
		spans, runs int
		want        string
	}{
		"a lost span":         {ptrace.NewTraces(), spans + 1, 0, "1 of 22 spans were lost"},
		"a span never sent":   {ptrace.NewTraces(), spans - 1, 0, "only 20 were sent"},
		"a repeated span":     {oneRun().Next().Traces, spans, 0, "arrived twice"},
		"a missing verdict":   {ptrace.NewTraces(), spans, 1, "0 runs have a verdict, and 1 should"},
		"an unwanted verdict": {verdict(vocab.ClosedByRoot), spans, 0, "1 runs have a verdict, and 0 should"},
		"a run given up":      {verdict(vocab.ClosedByLimit), spans, 1, "not judged whole"},
		"nothing":             {verdict(vocab.ClosedByRoot), spans, 1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := startSink()
			require.NoError(t, err)
			defer s.close()
			_, err = send(t.Context(), s.addr, oneRun(), time.Now())
			require.NoError(t, err)
			_, err = s.Export(t.Context(), ptraceotlp.NewExportRequestFromTraces(test.extra))
			require.NoError(t, err)

			if err := s.check(test.spans, test.runs); test.want == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, test.want)
			}
		})
	}
}
