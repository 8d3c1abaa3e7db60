package tracefile

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	consoleSpan = `{"name":"a","kind":"SpanKind.INTERNAL","context":{"trace_id":"0x01","span_id":"0x02"},"start_time":"2026-01-02T03:04:05Z","attributes":{"x":NaN}}`
	runTree     = `{"id":"a","run_type":"chain","start_time":"2026-01-02 03:04:05","inputs":{},"child_runs":[` +
		`{"id":"b","trace_id":"a","parent_run_id":"a","run_type":"tool","start_time":"2026-01-02T03:04:06","error":"no"}]}`
	langfuseCalls = `{"trace":{"id":"t","name":"job"},"observations":[` +
		`{"id":"a","traceId":"t","type":"GENERATION","startTime":"2026-01-02T03:04:05Z"},` +
		`{"id":"b","traceId":"t","type":"TOOL","startTime":"2026-01-02T03:04:06Z"}]}`
	frameByColumn = `{"context.span_id":{"0":"01","1":"02"},"context.trace_id":{"0":"0a","1":"0a"},"parent_id":{"0":null,"1":"01"},` +
		`"span_kind":{"0":"AGENT","1":"TOOL"},"start_time":{"0":1767323045000,"1":1767323046000}}`
)

var exportLayouts = map[string]int{consoleSpan: 1, "[" + strconv.Quote(consoleSpan) + "]": 1, runTree: 2, langfuseCalls: 3, frameByColumn: 2}

func TestExportLayoutsGiveOneTree(t *testing.T) {
	for input, count := range exportLayouts {
		got, err := readAll(strings.NewReader(input))
		require.NoError(t, err, input)
		assert.Equal(t, count, got.SpanCount(), input)
		traces, roots := map[string]bool{}, 0
		for _, resource := range got.ResourceSpans().All() {
			for _, span := range resource.ScopeSpans().At(0).Spans().All() {
				traces[span.TraceID().String()] = true
				assert.Equal(t, "2026-01-02 03:04", span.StartTimestamp().AsTime().Format("2006-01-02 15:04"), input)
				if span.ParentSpanID().IsEmpty() {
					roots++
				}
			}
		}
		assert.Len(t, traces, 1, input)
		assert.Equal(t, 1, roots, input)
	}
}

func TestBadExportedSpanIsNamedAndLeftOut(t *testing.T) {
	for bad, want := range map[string]string{
		strings.Replace(consoleSpan, "0x02", "0xzz", 1):             "line 2: a span has a missing or malformed",
		strings.Replace(consoleSpan, "2026-01-02", "yesterday", 1):  "line 2: a span's time",
		strings.Replace(consoleSpan, "NaN", "nope", 1):              "line 2: a span is not valid JSON",
		`{"id":"a","run_type":"tool","start_time":1767323045000.5}`: "line 2: a LangSmith run has no inputs",
	} {
		got, err := readAll(strings.NewReader(consoleSpan + "\n" + bad + "\n" + consoleSpan))
		require.ErrorContains(t, err, want)
		assert.Equal(t, 2, got.SpanCount())
	}
}
