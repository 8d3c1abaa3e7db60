package judge

import (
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

func findDuplicates(calls []assemble.Call) []*assemble.Call {
	type write struct {
		tool   string
		target record.Digest
	}
	var duplicates []*assemble.Call
	done := map[write]bool{}
	for i := range calls {
		call := &calls[i]
		if !succeeded(call) || !call.Tool.Action.Once || !call.Tool.Action.Target.Source.Visible() {
			continue
		}
		key := write{call.Tool.Action.Tool, call.Tool.Action.Target.Digest}
		if done[key] {
			duplicates = append(duplicates, call)
		}
		done[key] = true
	}
	return duplicates
}

// succeeded reports whether a tool call really did its work.
func succeeded(call *assemble.Call) bool {
	return call.Tool != nil && call.Result.Outcome == vocab.OutcomeOK && !call.Tool.Action.Rehearsal && !call.Tool.Unfinished &&
		call.Result.Output != record.OutputNeverRan
}
