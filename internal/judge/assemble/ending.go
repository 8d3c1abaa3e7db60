package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// inferEnding is for a top span that ends OK whatever happened. If the spans below
// it show that the run threw, was cancelled or ran out of steps, Top becomes a copy that says so.
func (run *Run) inferEnding(top *node, nodes []*node) {
	if top != nil && run.wasCancelledAtTools(top, nodes) {
		cancelled := *top.Record
		cancelled.Result = record.Result{Outcome: vocab.OutcomeCancelled, Basis: vocab.BasisStatus, ShowsError: true}
		run.Top = &cancelled
		return
	}
	if top == nil || top.isCall() || top.Result.Outcome != vocab.OutcomeOK || top.Result.Basis == vocab.BasisDeclared {
		return
	}
	result, stepLimit := top.Result, run.ranOutOfSteps(top)
	if frame := decidingFrame(top, nodes); frame.Result.Outcome == vocab.OutcomeError || frame.Result.Outcome == vocab.OutcomeCancelled {
		result = frame.Result
	} else if !run.Waiting() && run.wasCutShort(top) {
		result = record.Result{Outcome: vocab.OutcomeCancelled, Basis: vocab.BasisStatus}
	} else if !stepLimit {
		return
	}
	inferred := *top.Record
	result.ShowsError = top.Result.ShowsError
	inferred.Result, inferred.StepLimit = result, inferred.StepLimit || stepLimit
	run.Top = &inferred
}

// decidingFrame returns the span whose ending is the run's.
func decidingFrame(top *node, nodes []*node) *node {
	frame := top
	switch {
	case top.Role == record.RoleRelay:
		last := map[*node]*node{}
		for _, n := range nodes {
			if n.Role == record.RoleRelay {
				last[n.parent] = n
			}
		}
		for frame.Result.Outcome == vocab.OutcomeOK && last[frame] != nil {
			frame = last[frame]
		}
	case top.Kind == record.KindPlain:
		// No span says that it is the agent, so the framework's outermost stands for it.
		for _, call := range slices.Backward(nodes) {
			if !call.isCall() {
				continue
			}
			for n := call; n != nil && n.runID == call.runID; n = n.parent {
				if n.Kind == record.KindStep {
					frame = n
				}
			}
			break
		}
	}
	return frame
}

// ranOutOfSteps reports whether the last call is the summing up of an agent that works in steps.
func (run *Run) ranOutOfSteps(top *node) bool {
	if top.Role != record.RoleStepped || len(run.Calls) < 2 {
		return false
	}
	last := &run.Calls[len(run.Calls)-1]
	return last.LLM != nil && last.at.frame() == top
}

// frame returns the span around a call, past any other span of the same kind.
func (n *node) frame() *node {
	above := n.parent
	for above != nil && (above.Kind == n.Kind || above.Kind == record.KindPlain) {
		above = above.parent
	}
	return above
}

// wasCutShort reports whether the run stopped in the middle of a call, and never asked the model again.
func (run *Run) wasCutShort(top *node) bool {
	var lastReply *Call
	for i := range run.Calls {
		if call := &run.Calls[i]; call.LLM != nil && call.Result.Outcome != vocab.OutcomeCancelled {
			lastReply = call
		}
	}
	if top.Role == record.RoleUnreturned {
		return lastReply == nil || !lastReply.endsTurn()
	}
	return slices.ContainsFunc(run.Calls, func(c Call) bool {
		switch {
		case c.LLM != nil:
			// Of two requests that race, the slower is cancelled, and a stream may be closed once it has been read.
			return c.Result.Outcome == vocab.OutcomeCancelled && !c.Result.StreamClosed && (lastReply == nil || lastReply.End <= c.Start)
		case c.at == nil || lastReply == nil || lastReply.Start > c.Start || lastReply.Start == c.End:
			return false
		default:
			return c.Result.Outcome == vocab.OutcomeCancelled && c.Result.ShowsError || c.at.neverReturned()
		}
	})
}

// wasCancelledAtTools reports whether a wordless error came from the step that runs tools, and from none of them.
func (run *Run) wasCancelledAtTools(top *node, nodes []*node) bool {
	if top.Role != record.RoleWordless || top.Result.Basis != vocab.BasisStatus {
		return false
	}
	at := slices.IndexFunc(nodes, func(n *node) bool { return n.Kind == record.KindStep && n.Role == record.RoleWordless })
	return at >= 0 && !slices.ContainsFunc(run.Calls, func(c Call) bool { return c.Result.ShowsError && c.End >= nodes[at].Start })
}

// endsTurn reports whether a model call is known to leave the agent nothing more to do.
func (c *Call) endsTurn() bool {
	return c.Result.Outcome == vocab.OutcomeError || c.LLM.Said > record.SaidNothing && len(c.LLM.Requests) == 0
}

// neverReturned also holds for a tool that was still running when the runner above it had gone.
func (n *node) neverReturned() bool {
	outlived := n.parent != nil && n.parent.Role == record.RoleRelay && n.parent.End < n.End
	return n.Role == record.RoleUnreturned || outlived && n.Tool.Sight == record.SightMissing
}
