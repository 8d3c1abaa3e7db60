package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// noAnswer says how a run ended without a final reply, as its summary does. It is empty if the run has one, or needs none.
func (d *draft) noAnswer() string {
	last := d.lastLLM
	switch {
	case d.hitStepLimit():
		return "The run reached its step limit before it had an answer"
	case last == nil || last.Result.Outcome != vocab.OutcomeOK || d.endsByDesign():
		return ""
	case asksForTools(last) || d.toolsFollowReply():
		// One model call that picks one tool is a router, not a loop that was cut off.
		if d.Report.LLM.OK+d.Report.LLM.Warning < 2 {
			return ""
		}
		return "The run ended on a tool call, with no reply after it"
	case last.LLM.Said == record.SaidNothing:
		return "The run ended on an empty reply"
	default:
		return ""
	}
}

// hasAnswered reports whether the last call is a reply that asks for nothing more.
func (d *draft) hasAnswered() bool {
	last := d.lastLLM
	return last != nil && last.Result.Outcome == vocab.OutcomeOK && !asksForTools(last) && !d.toolsFollowReply()
}

// hitStepLimit leaves out the limit of a subagent whose caller went on.
func (d *draft) hitStepLimit() bool {
	return d.run.Top != nil && d.run.Top.StepLimit || slices.ContainsFunc(d.run.Records, func(r *record.Record) bool {
		return r.StepLimit && (d.lastLLM == nil || d.lastLLM.Span == r || d.lastLLM.Start < r.End)
	})
}

func asksForTools(reply *assemble.Call) bool {
	return reply.LLM != nil && (reply.LLM.WantsTools || len(reply.LLM.Requests) > 0)
}

// toolsFollowReply reports whether the last reply led to a tool call without listing one.
func (d *draft) toolsFollowReply() bool {
	if d.lastTool == nil || d.lastTool.Start < d.lastLLM.End {
		return false
	}
	// Where replies do list their requests, one with only text is the answer, and a call after it is the program's own.
	return d.lastLLM.LLM.Said <= record.SaidNothing || !slices.ContainsFunc(d.run.Calls, func(c assemble.Call) bool { return asksForTools(&c) })
}

// endsByDesign reports whether the last step had a call that hands in the work, or one that was refused.
func (d *draft) endsByDesign() bool {
	if slices.ContainsFunc(d.lastLLM.LLM.Requests, func(r record.Request) bool { return r.Action.Final }) {
		return true
	}
	for _, call := range slices.Backward(d.run.Calls) {
		switch {
		case call.Tool == nil:
		case call.Start < d.lastLLM.Start:
			// A model may have nothing to add once it has handed in its work.
			return call.Tool.Action.Final && !asksForTools(d.lastLLM) && !d.toolsFollowReply()
		case call.Tool.Action.Final, call.Result.Outcome == vocab.OutcomeDenied:
			return true
		}
	}
	return false
}

// cutOffRequests counts the requests of the last reply that a step limit kept from being carried out,
// or that are under way at a checkpoint.
func (d *draft) cutOffRequests() int {
	if d.run.Unrecorded == 0 || d.lastLLM == nil || !asksForTools(d.lastLLM) || !d.provisional && !d.hitStepLimit() {
		return 0
	}
	left := max(1, len(d.lastLLM.LLM.Requests))
	for i := range d.run.Calls {
		if call := &d.run.Calls[i]; call.Tool != nil && call.Start >= d.lastLLM.Start {
			left--
		}
	}
	return min(max(left, 0), d.run.Unrecorded)
}
