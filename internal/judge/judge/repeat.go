package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const loopLength = 3

// loop returns a call that failed loopLength times with the same arguments and
// never succeeded. A redo with other arguments ends a loop too.
func (d *draft) loop() *assemble.Call {
	if len(d.Failures) < loopLength {
		return nil
	}
	type identity struct {
		tool      string
		arguments record.Hash
	}
	identify := func(c *assemble.Call) identity { return identity{c.Tool.Action.Tool, c.Tool.Action.Identity} }
	failed := map[identity]int{}
	for _, f := range d.Failures {
		if f.Resolution != vocab.ResolutionRedone && f.Call.Tool.Action.Identity != 0 {
			failed[identify(f.Call)]++
		}
	}
	for i := range d.run.Calls {
		if call := &d.run.Calls[i]; succeeded(call) {
			delete(failed, identify(call))
		}
	}
	for _, f := range d.Failures {
		if failed[identify(f.Call)] >= loopLength {
			return f.Call
		}
	}
	return nil
}

// findDuplicates also reports whether a change of rules may hide some.
func findDuplicates(calls []assemble.Call) (duplicates []*assemble.Call, unsure bool) {
	type write struct {
		tool   string
		target record.Digest
	}
	type attempt struct {
		tool      string
		arguments record.Hash
	}
	if !slices.ContainsFunc(calls, func(c assemble.Call) bool { return c.Tool != nil && c.Tool.Action.Once }) {
		return nil, false
	}
	done, made, firstRules := map[write]bool{}, map[attempt]bool{}, map[string]record.Rules{}
	for i := range calls {
		call := &calls[i]
		if !succeeded(call) || !call.Tool.Action.Target.Source.Visible() {
			continue
		}
		action := &call.Tool.Action
		if _, known := firstRules[action.Tool]; !known {
			firstRules[action.Tool] = action.Rules
		}
		target, arguments := write{action.Tool, action.Target.Digest}, attempt{action.Tool, action.Identity}
		switch changed := firstRules[action.Tool] != action.Rules; {
		case !action.Once:
		case done[target], changed && made[arguments]:
			duplicates = append(duplicates, call)
		case changed:
			unsure = true
		}
		done[target], made[arguments] = done[target] || action.Once, action.Identity != 0
	}
	return duplicates, unsure
}

// succeeded reports whether a tool call really did its work.
func succeeded(call *assemble.Call) bool {
	return call.Tool != nil && call.Result.Outcome == vocab.OutcomeOK && !call.Tool.Action.Rehearsal && !call.Tool.Unfinished &&
		call.Result.Output != record.OutputNeverRan
}
