package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Pause is what a run is waiting for. The zero value is nothing.
type Pause struct {
	ForUser, ForEvent bool
	// Calls are the waiting calls that no later call has settled.
	Calls []*Call
}

// Waiting reports whether the run has a pause open and may still go on.
func (run *Run) Waiting() bool {
	cancelled := run.Top != nil && run.Top.Result.Outcome == vocab.OutcomeCancelled
	return (run.Pause.ForUser || run.Pause.ForEvent) && !cancelled
}

func (p *Pause) add(result *record.Result) {
	p.ForEvent = p.ForEvent || result.ForEvent
	p.ForUser = p.ForUser || !result.ForEvent
}

func findPause(run *Run, nodes []*node, top *node) Pause {
	pause := Pause{ForUser: run.Interactions.Open > 0}
	var lastStart, lastResume record.Time
	var lastWaiting *Call
	for i := range run.Calls {
		call := &run.Calls[i]
		switch {
		case call.Result.Outcome == vocab.OutcomeWaiting && call.Tool != nil:
			pause.Calls, lastWaiting = append(pause.Calls, call), call
			continue
		case call.Tool != nil:
			pause.Calls = settle(pause.Calls, call)
		}
		lastStart = max(lastStart, call.Start)
	}
	// An agent that threw after the last wait began, as when the wait times out, will not take it up again.
	if lastWaiting != nil && top != nil && top.Kind == record.KindAgent && top.Result.Outcome == vocab.OutcomeError && top.End >= lastWaiting.End {
		return Pause{ForUser: pause.ForUser}
	}
	for _, call := range pause.Calls {
		pause.add(&call.Result)
	}

	for _, n := range nodes {
		if n.Resumes {
			lastResume = max(lastResume, n.Start)
		}
	}
	for _, n := range nodes {
		isFrame := n.Kind == record.KindStep || n.Kind == record.KindAgent || n == top && !n.isCall()
		if !isFrame || n.Result.Outcome != vocab.OutcomeWaiting {
			continue
		}
		invocation := n
		if n.lead != nil {
			invocation = n.lead
		}
		resumed := lastResume >= n.End || lastStart >= invocation.End
		// A step around a waiting call only passes that pause upwards.
		echoesCall := n != top && lastWaiting != nil && lastWaiting.End >= n.Start
		if !resumed && !echoesCall {
			pause.add(&n.Result)
		}
	}
	return pause
}

// settle removes the waiting calls that a later call repeats.
func settle(open []*Call, later *Call) []*Call {
	if len(open) == 0 {
		return open
	}
	from := max(0, len(open)-lookBack)
	recent := open[from:]
	left := slices.DeleteFunc(recent, func(waiting *Call) bool { return surelyRepeats(later, waiting) })
	if len(left) == len(recent) {
		if i := slices.IndexFunc(left, func(waiting *Call) bool { return mayRepeat(later, waiting) }); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return open[:from+len(left)]
}

// surelyRepeats goes by the target; when one is hidden, by the call id; and with no ids, by the tool.
func surelyRepeats(later, waiting *Call) bool {
	a, b := &later.Tool.Action, &waiting.Tool.Action
	if bothVisible(a, b) {
		// A span that names no tool may have had its target picked by other rules.
		return sameTool(a, b) && a.Target.Digest == b.Target.Digest || b.Called == "" && a.Identity == b.Identity
	}
	if a.CallID == 0 && b.CallID == 0 {
		return sameTool(a, b)
	}
	return a.CallID == b.CallID && (sameTool(a, b) || a.Called == "" || b.Called == "")
}

// mayRepeat goes by the tool alone, for want of anything better.
func mayRepeat(later, waiting *Call) bool {
	a, b := &later.Tool.Action, &waiting.Tool.Action
	return !bothVisible(a, b) && (sameTool(a, b) || a.Called == "" || b.Called == "")
}
