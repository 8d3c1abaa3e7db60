package assemble

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// A tool call that no model call follows may be held for approval, or be the run's answer.

// findHeld makes a pause of each call that may be one, if its agent stopped there or ran it again unasked.
func findHeld(calls []Call) {
	if !slices.ContainsFunc(calls, func(c Call) bool { return c.mayBeHeld() }) {
		return
	}
	wentOn, runAgain := map[vocab.TraceID]bool{}, map[record.Hash]record.Time{}
	for i := len(calls) - 1; i >= 0; i-- {
		call := &calls[i]
		if call.LLM != nil {
			wentOn[call.Span.Trace] = true
			clear(runAgain)
			continue
		}
		again, isRepeated := runAgain[call.Tool.Action.Group^call.Tool.Action.Identity]
		switch {
		case !call.mayBeHeld():
			runAgain[call.Tool.Action.Group^call.Tool.Action.Identity] = call.Start
		case !wentOn[call.Span.Trace] || isRepeated && again >= call.End:
			call.Result = record.Result{Outcome: vocab.OutcomeWaiting, Basis: vocab.BasisStatus}
		}
	}
}

func (c *Call) mayBeHeld() bool {
	if c.at == nil || c.at.Role != record.RoleResultless || c.Result != (record.Result{Outcome: vocab.OutcomeOK}) ||
		c.Tool.Sight != record.SightMissing || c.at.neverReturned() {
		return false
	}
	// A call is also dropped when its runner throws.
	for n := c.at.parent; n != nil && n.Role == record.RoleRelay; n = n.parent {
		if n.Result.Outcome != vocab.OutcomeOK {
			return false
		}
	}
	return true
}

// findDirectAnswer marks the last call as final, under an agent that stops after a tool only when it is told to.
func (run *Run) findDirectAnswer() {
	if len(run.Calls) == 0 || run.Unrecorded > 0 {
		return
	}
	last := &run.Calls[len(run.Calls)-1]
	if last.Tool == nil || last.Tool.Sight == record.SightMissing || last.agent == nil ||
		last.agent.Role != record.RoleRelay && last.agent.Role != record.RoleDirect {
		return
	}
	tool := *last.Tool
	tool.Action.Final, last.Tool = true, &tool
}
