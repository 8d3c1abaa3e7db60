package load

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func drain(l *Load) (spans []ptrace.Span) {
	for batch := l.Next(); batch.SpanCount() > 0; batch = l.Next() {
		for _, resource := range batch.ResourceSpans().All() {
			for _, span := range resource.ScopeSpans().At(0).Spans().All() {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func captured(t *testing.T) *Load {
	t.Helper()
	l, err := Captures(1, Shape{Traces: 40, Open: 5, Batch: 16}, os.DirFS("../../testdata/frameworks"))
	require.NoError(t, err)
	return l
}

// Published figures can be compared only while the load stays the same.
func TestAgentLoadDoesNotChange(t *testing.T) {
	l := Agents(1, Shape{Traces: 700, Open: 500, Batch: 512}, 20)
	digest := sha256.New()
	for batch := l.Next(); batch.SpanCount() > 0; batch = l.Next() {
		for _, span := range batch.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
			span.SetStartTimestamp(0)
			span.SetEndTimestamp(0)
		}
		data, err := new(ptrace.ProtoMarshaler).MarshalTraces(batch.Traces)
		require.NoError(t, err)
		digest.Write(data)
	}
	assert.Equal(t, "cccdc4494d5d2252b7a891a4b4f796e67b724dbbc5cce1cf0133a8a72a6568ff", hex.EncodeToString(digest.Sum(nil)))
}

func TestSpansAreNumberedWithoutGapsAndFormWholeTraces(t *testing.T) {
	shape := Shape{Traces: 40, Open: 5, Batch: 16}
	for name, l := range map[string]*Load{"agents": Agents(1, shape, 200), "web": Web(1, shape), "captures": captured(t)} {
		t.Run(name, func(t *testing.T) {
			spans := drain(l)
			traceOf := map[uint64]pcommon.TraceID{}
			for _, span := range spans {
				traceOf[Number(span.SpanID())] = span.TraceID()
			}
			roots := 0
			for i, span := range spans {
				require.Contains(t, traceOf, uint64(i+1))
				if span.ParentSpanID().IsEmpty() {
					roots++
				} else {
					require.Equal(t, span.TraceID(), traceOf[Number(span.ParentSpanID())], "parent of %s", span.Name())
				}
			}
			assert.Equal(t, l.Traces, roots)
		})
	}
}

func TestEveryCapturedRunHasLongValidPrompts(t *testing.T) {
	l := captured(t)
	withHistory := map[pcommon.TraceID]bool{}
	for _, span := range drain(l) {
		maps := []pcommon.Map{span.Attributes()}
		for _, event := range span.Events().All() {
			maps = append(maps, event.Attributes())
		}
		for _, attrs := range maps {
			for key, value := range attrs.All() {
				if text := value.Str(); strings.Contains(text, capturedPrompt) {
					require.InDelta(t, 1.05*promptBytes, len(text), 0.05*promptBytes, "%s of %s", key, span.Name())
					if !strings.HasSuffix(text, capturedPrompt) {
						require.True(t, json.Valid([]byte(text)), "%s of %s", key, span.Name())
						withHistory[span.TraceID()] = true
					}
				}
			}
		}
	}
	assert.Len(t, withHistory, l.Traces)
}

func TestLogRecordsAreNumberedWithTheSpans(t *testing.T) {
	shape := Shape{Traces: 40, Open: 5, Batch: 16}
	coding, err := Coding(1, shape, "../../testdata/coding")
	require.NoError(t, err)
	for name, l := range map[string]*Load{"coding": coding, "web": WebLogs(1, shape)} {
		var numbers []uint64
		for batch := l.Next(); batch.Len() > 0; batch = l.Next() {
			for _, item := range (agenttest.Capture{Traces: []ptrace.Traces{batch.Traces}, Logs: []plog.Logs{batch.Logs}}).Items() {
				if len(item.Logs) > 0 {
					numbers = append(numbers, LogNumber(item.Log()))
				} else {
					numbers = append(numbers, Number(item.Span().SpanID()))
				}
			}
		}
		slices.Sort(numbers)
		require.Greater(t, len(numbers), shape.Traces, name)
		for i, number := range numbers {
			require.EqualValues(t, i+1, number, name)
		}
	}
}

func TestEveryStructuredRunHasALongListOfMessages(t *testing.T) {
	l, err := Structured(1, Shape{Traces: 24, Open: 5, Batch: 16}, os.DirFS("../../testdata/frameworks"))
	require.NoError(t, err)
	withHistory := map[pcommon.TraceID]bool{}
	for _, span := range drain(l) {
		maps := []pcommon.Map{span.Attributes()}
		for _, event := range span.Events().All() {
			maps = append(maps, event.Attributes())
		}
		for _, attrs := range maps {
			if messages, ok := attrs.Get(inputMessages); ok && len(messages.AsString()) > promptBytes {
				require.Equal(t, pcommon.ValueTypeSlice, messages.Type(), span.Name())
				withHistory[span.TraceID()] = true
			}
		}
	}
	assert.Len(t, withHistory, l.Traces)
}

func TestCapturesNameWhatIsWrong(t *testing.T) {
	_, err := Captures(1, Shape{}, fstest.MapFS{})
	assert.ErrorContains(t, err, "found no captures")
	_, err = Coding(1, Shape{}, t.TempDir())
	assert.ErrorContains(t, err, "found no captures")
	_, err = Captures(1, Shape{}, fstest.MapFS{"some/clean.otlp.jsonl": {Data: []byte("{")}})
	assert.ErrorContains(t, err, "some/clean.otlp.jsonl")
}
