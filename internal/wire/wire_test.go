package wire

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/filltest"
)

func encodeOne(verdict Verdict) ptrace.Span {
	return Encode([]Verdict{verdict}).ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
}

func TestReportSurvivesTheSpan(t *testing.T) {
	want := filltest.Filled[report.Report]()
	span := encodeOne(Verdict{Report: want})
	require.True(t, IsVerdict(span))
	got, err := DecodeReport(span)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAttributesAndJSONHaveTheSameNames(t *testing.T) {
	verdict := filltest.Filled[report.Report]()
	text, err := json.Marshal(verdict)
	require.NoError(t, err)
	span := encodeOne(Verdict{Report: verdict})

	agree := func(attrs pcommon.Map, prefix, path string) {
		for key, value := range attrs.All() {
			if !strings.HasPrefix(key, prefix) {
				key = "attributes." + key
			}
			assert.Equal(t, value.AsString(), gjson.GetBytes(text, path+strings.TrimPrefix(key, prefix)).String(), key)
		}
	}
	agree(span.Attributes(), Prefix, "")
	agree(span.Events().At(0).Attributes(), eventFailure+".", "evidence.0.")
	agree(span.Events().At(2).Attributes(), eventCall+".", "trajectory.calls.0.")
}

func TestTalliesKeepTheirOrigin(t *testing.T) {
	copied := pcommon.NewMap()
	copied.PutStr("app.source", "old")
	own, earlier := filltest.Filled[report.Tally](), filltest.Filled[report.Tally]()
	own.Origin, earlier.Origin = report.Origin{Service: "s", Agent: "a"}, report.Origin{Service: "s", Copied: Pack(copied)}
	span := encodeOne(Verdict{
		Report:  report.Report{Tenant: "t", Run: report.Run{Service: "s", Agent: "a", Duration: 2}},
		Tallies: []report.Tally{own, earlier},
	})

	var got Tallies
	require.NoError(t, got.Decode(span))
	assert.Equal(t, "t", got.Tenant)
	assert.Equal(t, 2.0, got.Duration)
	require.Len(t, got.Entries, 2)
	assert.Equal(t, TallyEntry{own.Series, own.Count, "s", "a", span.Attributes()}, got.Entries[0])
	assert.Empty(t, got.Entries[1].Agent)
	assert.Equal(t, copied.AsRaw(), got.Entries[1].Copied.AsRaw())
}

func TestDecodeNamesTheBadAttribute(t *testing.T) {
	for key, value := range map[string]string{"runfailure.verdict": "<b>", "runfailure.tool.calls": "3", "runfailure.run.trace_id": "abc"} {
		span := encodeOne(Verdict{Report: filltest.Filled[report.Report]()})
		span.Attributes().PutStr(key, value)
		_, err := DecodeReport(span)
		assert.ErrorContains(t, err, key)
	}
}

func TestWordsOfANewerReleaseKeepTheVerdict(t *testing.T) {
	sent := filltest.Filled[report.Report]()
	sent.Verdict, sent.Reason, sent.Evidence[0].Cause = vocab.VerdictFailed, "new_reason", "new_cause"
	got, err := DecodeReport(encodeOne(Verdict{Report: sent}))
	require.NoError(t, err)
	assert.Equal(t, sent, got)

	sent.Verdict = "splendid"
	span := encodeOne(Verdict{Report: sent, Tallies: []report.Tally{
		{Count: 1, Series: report.Series{Metric: "new.metric"}},
		{Count: 1, Series: report.Series{Metric: vocab.MetricRuns, Verdict: "splendid", Reason: "new_reason"}},
	}})
	got, err = DecodeReport(span)
	require.NoError(t, err)
	assert.Equal(t, vocab.VerdictUnknown, got.Verdict)

	var tallies Tallies
	require.NoError(t, tallies.Decode(span))
	require.Len(t, tallies.Entries, 1)
	assert.Equal(t, report.Series{Metric: vocab.MetricRuns, Verdict: vocab.VerdictUnknown, Reason: "new_reason"}, tallies.Entries[0].Series)
}

// A report that decodes must be fit to be stored as JSON.
func FuzzDecode(f *testing.F) {
	seed, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(Encode([]Verdict{
		{Report: filltest.Filled[report.Report](), Tallies: []report.Tally{filltest.Filled[report.Tally]()}},
	}))
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(data)
		if err != nil {
			return
		}
		for _, span := range VerdictSpans(traces) {
			_ = new(Tallies).Decode(span) // only must not panic
			if decoded, err := DecodeReport(span); err == nil {
				_, err = json.Marshal(decoded)
				require.NoError(t, err)
			}
		}
	})
}

func FuzzTallyLine(f *testing.F) {
	f.Add("+3 tool.calls outcome=ok name=write file=x")
	f.Add("-1 runs verdict=failed later=label silent=true")
	f.Fuzz(func(t *testing.T, line string) {
		var first, second TallyEntry
		if first.parse(line) != nil {
			return
		}
		var text strings.Builder
		writeTallyLine(&text, &report.Tally{Series: first.Series, Count: first.Count})
		require.NoError(t, second.parse(text.String()))
		require.Equal(t, first, second)
	})
}
