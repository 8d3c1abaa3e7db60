package agenttest

import (
	"encoding/binary"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Service is the service name of every batch.
const Service = "test-agent"

// Past is well before any collector under test starts.
var Past = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// TraceID is the id of trace number n.
func TraceID(n uint64) vocab.TraceID {
	var id vocab.TraceID
	binary.BigEndian.PutUint64(id[:8], ^n*0x9e3779b97f4a7c15)
	binary.BigEndian.PutUint64(id[8:], n)
	return id
}

// SpanID is the id of a script's nth step, counted from 1 in the order written.
func SpanID(n uint64) vocab.SpanID {
	var id vocab.SpanID
	binary.BigEndian.PutUint64(id[:], n)
	return id
}

// Spans lays a script out as trace number n, children before parents, as an SDK
// exports them. Each step takes a second, plus the time of its children.
func (s Step) Spans(trace uint64, start time.Time) []ptrace.Span {
	var (
		spans []ptrace.Span
		count uint64
		visit func(Step, vocab.SpanID)
	)
	now := start
	visit = func(step Step, parent vocab.SpanID) {
		count++
		id, began := SpanID(count), now
		for _, child := range step.children {
			visit(child, id)
		}
		now = now.Add(time.Second)
		if step.unsent {
			return
		}
		span := ptrace.NewSpan()
		span.SetTraceID(pcommon.TraceID(TraceID(trace)))
		span.SetSpanID(pcommon.SpanID(id))
		span.SetParentSpanID(pcommon.SpanID(parent))
		span.SetKind(ptrace.SpanKindInternal)
		span.SetStartTimestamp(pcommon.NewTimestampFromTime(began))
		span.SetEndTimestamp(pcommon.NewTimestampFromTime(now))
		for _, edit := range step.edits {
			edit(span)
		}
		spans = append(spans, span)
	}
	visit(s, vocab.SpanID{})
	return spans
}

// Batch copies spans into one request.
func Batch(spans ...ptrace.Span) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", Service)
	into := resource.ScopeSpans().AppendEmpty().Spans()
	into.EnsureCapacity(len(spans))
	for _, span := range spans {
		span.CopyTo(into.AppendEmpty())
	}
	return traces
}
