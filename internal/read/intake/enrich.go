package intake

import (
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

// enrich writes on a call span how it ended. It is the only place where a producer's span changes.
func enrich(span ptrace.Span, rec *record.Record, markErrors bool) {
	kind := vocab.CallKindTool
	switch rec.Kind {
	case record.KindTool, record.KindToolPart:
	case record.KindLLM:
		kind = vocab.CallKindLLM
	default:
		return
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
	if markErrors && rec.Result.Outcome.Failed() {
		span.Status().SetCode(ptrace.StatusCodeError)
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
