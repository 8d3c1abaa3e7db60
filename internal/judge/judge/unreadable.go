package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// isUnreadable reports whether a call counts as a success only because what would show its failure is known to be missing.
func isUnreadable(call *assemble.Call) bool {
	if !isUnread(call) {
		return false
	}
	if call.Tool.Sight == record.SightMissing {
		return call.Tool.ResultSwitch != ""
	}
	action := &call.Tool.Action
	mustWork := action.Effect == vocab.EffectWrite || action.Effect == vocab.EffectShell && (!action.Explores || len(action.Checks) > 0)
	return mustWork && !action.Rehearsal
}

// isUnread reports whether a tool call is OK for want of a whole result, and not by a rule or its producer's word.
func isUnread(call *assemble.Call) bool {
	result := &call.Result
	return call.Tool != nil && call.Tool.Sight != record.SightRead && result.Outcome == vocab.OutcomeOK &&
		result.Basis != vocab.BasisDeclared && result.Basis != vocab.BasisOKWhen
}

func (d *draft) hasStrippedSpan() bool {
	return slices.ContainsFunc(d.run.Records, func(r *record.Record) bool { return r.Stripped })
}

func (d *draft) unreadableSummary() string {
	if len(d.unreadable) == 0 {
		return "A span failed, and has lost the attributes that say what it was"
	}
	return "The results that would show a failure are missing or cut for " + vocab.Count(len(d.unreadable), "tool call") + listed(d.unreadable)
}

func (d *draft) unreadableHint() string {
	if len(d.unreadable) == 0 {
		return "Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT in the agent, so that its spans keep their attributes"
	}
	switch tool := d.unreadable[len(d.unreadable)-1].Tool; tool.Sight {
	case record.SightMissing:
		return "This agent does not mark failed calls, so its results must be recorded: set " + tool.ResultSwitch
	case record.SightUnserialised:
		return "Have the tool return a value that can be encoded as JSON, or set runfailure.call.declared"
	default:
		return "Raise the limit that cut the result, such as OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT, or set runfailure.call.declared"
	}
}
