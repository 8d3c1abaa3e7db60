// Package gate asks a collector how a run stands so far, from outside the agent's process.
package gate

import (
	"crypto/rand"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/trace"

	"github.com/runfailure/runfailure/internal/wire"
)

// Question is a checkpoint to be asked. Parent or Conversation names the run.
type Question struct {
	ID           string
	Parent       trace.SpanContext
	Conversation string
	// ToolCalls is how many the answer waits for, counted from Since unless that is zero.
	ToolCalls int64
	Since     time.Time
}

func (q *Question) span(now time.Time) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "runfailure-gate")
	span := resource.ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetName("checkpoint")
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(now))
	span.SetEndTimestamp(span.StartTimestamp())

	traceID, spanID := pcommon.TraceID(q.Parent.TraceID()), pcommon.SpanID{}
	if !q.Parent.IsValid() {
		_, _ = rand.Read(traceID[:]) // It never fails.
	}
	_, _ = rand.Read(spanID[:])
	span.SetTraceID(traceID)
	span.SetSpanID(spanID)
	span.SetParentSpanID(pcommon.SpanID(q.Parent.SpanID()))

	attrs := span.Attributes()
	attrs.PutStr(wire.AttrCheckpoint, q.ID)
	if q.Conversation != "" {
		attrs.PutStr("gen_ai.conversation.id", q.Conversation)
	}
	if q.ToolCalls > 0 {
		attrs.PutInt(wire.AttrCheckpointToolCalls, q.ToolCalls)
	}
	if !q.Since.IsZero() {
		attrs.PutInt(wire.AttrCheckpointSince, q.Since.UnixNano())
	}
	return traces
}
