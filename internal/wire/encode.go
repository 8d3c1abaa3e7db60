package wire

import (
	"cmp"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Verdict is everything that goes into a verdict span.
type Verdict struct {
	Report  report.Report
	Tallies []report.Tally
	ID      vocab.SpanID
	Parent  Parent
	// Answer is set for a checkpoint, which has no tallies.
	Answer *report.Answer
}

// Parent is what a verdict span takes from the span that it sits under.
type Parent struct {
	ID         vocab.SpanID
	Start      pcommon.Timestamp
	Flags      uint32
	TraceState string
	Resource   vocab.Packed
	Copied     vocab.Packed
}

// Room for the attributes of a usual span and event, to allocate once.
const (
	spanAttributes  = 60
	eventAttributes = 6
)

// Size is roughly the length of the verdict's span as protobuf.
func (v *Verdict) Size() int {
	const span, event, tally = 2000, 700, 60
	return span + len(v.Parent.Resource) + len(v.Parent.Copied) +
		event*(len(v.Report.Evidence)+len(v.Report.ProblemDetails)+len(v.Report.Trajectory.Calls)) + tally*len(v.Tallies)
}

// Encode writes verdict spans, grouped by resource.
func Encode(verdicts []Verdict) ptrace.Traces {
	traces := ptrace.NewTraces()
	byResource := map[vocab.Packed]ptrace.SpanSlice{}
	for i := range verdicts {
		verdict := &verdicts[i]
		spans, ok := byResource[verdict.Parent.Resource]
		if !ok {
			resource := traces.ResourceSpans().AppendEmpty()
			Unpack(verdict.Parent.Resource).MoveTo(resource.Resource().Attributes())
			scope := resource.ScopeSpans().AppendEmpty()
			scope.Scope().SetName(ScopeName)
			spans = scope.Spans()
			byResource[verdict.Parent.Resource] = spans
		}
		verdict.encode(spans.AppendEmpty())
	}
	return traces
}

// flagIsRemote describes a span's own parent, so a child does not inherit it.
const flagIsRemote = 0x200

func (v *Verdict) encode(span ptrace.Span) {
	r := &v.Report
	span.SetName(spanNamePrefix + r.Verdict.String())
	span.SetKind(ptrace.SpanKindInternal)
	span.SetTraceID(pcommon.TraceID(r.Run.TraceID))
	span.SetSpanID(pcommon.SpanID(v.ID))
	span.SetParentSpanID(pcommon.SpanID(v.Parent.ID))
	span.SetStartTimestamp(v.Parent.Start)
	// One nanosecond: Jaeger puts a "negative duration" warning on a span with none.
	span.SetEndTimestamp(v.Parent.Start + 1)
	span.SetFlags(v.Parent.Flags &^ flagIsRemote)
	span.TraceState().FromRaw(v.Parent.TraceState)
	if r.Verdict == vocab.VerdictFailed {
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage(r.Summary)
	}

	if v.Parent.Copied != "" {
		Unpack(v.Parent.Copied).MoveTo(span.Attributes())
	}
	for key, value := range r.Attributes {
		span.Attributes().PutStr(key, value)
	}
	span.Attributes().EnsureCapacity(span.Attributes().Len() + spanAttributes)
	reportFields(&mapping{attrs: span.Attributes()}, r)

	span.Events().EnsureCapacity(len(r.Evidence) + len(r.Trajectory.Calls) + len(r.ProblemDetails) + 1)
	for i := range r.Evidence {
		failure := &r.Evidence[i]
		failureFields(&mapping{attrs: addEvent(span, eventFailure, eventAttributes)}, failure)
		link := span.Links().AppendEmpty()
		link.SetTraceID(pcommon.TraceID(cmp.Or(failure.TraceID, r.Run.TraceID)))
		link.SetSpanID(pcommon.SpanID(failure.SpanID))
	}
	for i := range r.Trajectory.Calls {
		callFields(&mapping{attrs: addEvent(span, eventCall, eventAttributes)}, &r.Trajectory.Calls[i])
	}
	for i := range r.ProblemDetails {
		problemFields(&mapping{attrs: addEvent(span, eventProblem, eventAttributes)}, &r.ProblemDetails[i])
	}
	encodeTallies(span, v.Tallies, report.Origin{Service: r.Run.Service, Agent: r.Run.Agent, Copied: v.Parent.Copied})
	if v.Answer != nil {
		asAnswer(span, r, v.Answer)
	}
}

func addEvent(span ptrace.Span, name string, attributes int) pcommon.Map {
	event := span.Events().AppendEmpty()
	event.SetName(name)
	event.SetTimestamp(span.StartTimestamp())
	event.Attributes().EnsureCapacity(attributes)
	return event.Attributes()
}
