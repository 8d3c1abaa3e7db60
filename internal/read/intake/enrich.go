package intake

import (
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// Annotate says which call spans are given attributes.
type Annotate uint8

// The values of Annotate.
const (
	AnnotateAll Annotate = iota
	// AnnotateFailures is those whose outcome is not ok.
	AnnotateFailures
	AnnotateNone
)

// enrich writes on a call span how it ended. It is the only place where a producer's span changes.
func (w *worker) enrich(span ptrace.Span) {
	rec := &w.record
	if !rec.Kind.IsCall() {
		return
	}
	if w.settings.MarkErrors && rec.Result.Outcome.Failed() {
		span.Status().SetCode(ptrace.StatusCodeError)
	}
	switch w.settings.Annotate {
	case AnnotateAll:
		annotate(span, rec)
	case AnnotateFailures:
		if rec.Result.Outcome != vocab.OutcomeOK || w.dialects.HasInputs() && isAnnotated(span) {
			annotate(span, rec)
		}
	case AnnotateNone:
	}
}

// isAnnotated reports whether a collector upstream has stated an outcome, which this one's rules may overrule.
func isAnnotated(span ptrace.Span) bool {
	_, found := span.Attributes().Get(wire.AttrCallOutcome)
	return found
}

func annotate(span ptrace.Span, rec *record.Record) {
	kind := vocab.CallKindTool
	if rec.Kind == record.KindLLM {
		kind = vocab.CallKindLLM
	}
	attrs := span.Attributes()
	// Left to itself, the list would double.
	attrs.EnsureCapacity(attrs.Len() + addedAttributes(rec))
	attrs.PutStr(wire.AttrCallKind, kind.String())
	attrs.PutStr(wire.AttrCallOutcome, rec.Result.Outcome.String())
	if rec.Result.Cause != vocab.CauseNone {
		attrs.PutStr(wire.AttrCallCause, rec.Result.Cause.String())
	} else {
		// A collector upstream, with other rules, may have set one.
		attrs.Remove(wire.AttrCallCause)
	}
	if rec.Tool.Action.Effect != vocab.EffectNone {
		attrs.PutStr(wire.AttrCallEffect, rec.Tool.Action.Effect.String())
	}
}

func addedAttributes(rec *record.Record) int {
	n := 2
	if rec.Result.Cause != vocab.CauseNone {
		n++
	}
	if rec.Tool.Action.Effect != vocab.EffectNone {
		n++
	}
	return n
}
