package judge

import (
	"cmp"
	"iter"
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// lookAhead bounds the searches that no index serves, so that no run takes quadratic time.
const lookAhead = 256

// proof is how well a later call shows that a failure was redone.
type proof uint8

const (
	unproven proof = iota
	// narrowed is a pass of a check with flags that leave some of it out.
	narrowed
	maskedExit
	// otherAction is a success on the same target that may have done something else to it.
	otherAction
	hiddenTarget
	proven
)

type redo struct {
	proof proof
	by    *assemble.Call
}

// and adds the redo of one more part of a failure. The weakest counts, and of equals the last.
func (r redo) and(part redo) redo {
	if r.by == nil || part.proof < r.proof || part.proof == r.proof && part.by.End > r.by.End {
		return part
	}
	return r
}

type groupTarget struct {
	group  record.Hash
	target record.Digest
}

// successes indexes the calls that succeeded after some point. They are added
// latest first, so the last one added is the nearest.
type successes struct {
	byTarget map[groupTarget][]*assemble.Call
	byTool   map[string][]*assemble.Call
	hidden   map[string]*assemble.Call
	byCheck  map[record.Hash][]passedCheck
}

type passedCheck struct {
	*record.Check
	by *assemble.Call
}

func newSuccesses() *successes {
	return &successes{
		byTarget: map[groupTarget][]*assemble.Call{},
		byTool:   map[string][]*assemble.Call{},
		hidden:   map[string]*assemble.Call{},
		byCheck:  map[record.Hash][]passedCheck{},
	}
}

func (s *successes) add(call *assemble.Call) {
	action := &call.Tool.Action
	s.byTool[action.Tool] = append(s.byTool[action.Tool], call)
	if action.Called != action.Tool {
		// A failure that does not say which tool it wrapped is known by the wrapper's name.
		s.byTool[action.Called] = append(s.byTool[action.Called], call)
	}
	if action.Target.Source.Visible() {
		for _, target := range append([]record.Digest{action.Target.Digest}, action.Files...) {
			key := groupTarget{action.Group, target}
			s.byTarget[key] = append(s.byTarget[key], call)
		}
	} else {
		s.hidden[action.Tool] = call
	}
	for i := range action.Checks {
		check := &action.Checks[i]
		s.byCheck[check.Name] = append(s.byCheck[check.Name], passedCheck{check, call})
	}
}

// redo finds the call that best stands as a redo of the failed action.
func (s *successes) redo(failed *record.Action) redo {
	sameTool := s.byTool[failed.Tool]
	if !failed.Target.Source.Visible() {
		if len(sameTool) == 0 {
			return redo{}
		}
		return redo{hiddenTarget, sameTool[len(sameTool)-1]}
	}
	found := cmp.Or(s.redoChecks(failed.Checks), s.redoFiles(failed))
	// The same line again proves no more than its checks do.
	if failed.Tool != "" && found.proof != maskedExit {
		for _, call := range nearest(s.byTarget[groupTarget{failed.Group, failed.Target.Digest}]) {
			if !mayDiffer(failed, &call.Tool.Action) {
				return redo{proven, call}
			}
			found = cmp.Or(found, redo{otherAction, call})
		}
	}
	if found.proof == proven {
		return found
	}
	for _, call := range nearest(sameTool) {
		// One tool may both read and write, and its reads redo no write.
		alike := call.Tool.Action.Effect != vocab.EffectRead || failed.Effect == vocab.EffectRead
		if failed.Tool != "" && alike && neverHadTarget(failed, &call.Tool.Action) {
			return redo{proven, call}
		}
	}
	if by := s.hidden[failed.Tool]; by != nil {
		return redo{hiddenTarget, by}
	}
	return found
}

// nearest yields the successes that followed soonest, in that order.
func nearest[T any](latestFirst []T) iter.Seq2[int, T] {
	return slices.Backward(latestFirst[max(0, len(latestFirst)-lookAhead):])
}

// mayDiffer reports whether two calls on one target may be two actions, as a refund and a note on one order are.
func mayDiffer(failed, later *record.Action) bool {
	return failed.Tool == later.Tool && failed.Effect != vocab.EffectRead && slices.ContainsFunc(failed.Arguments, func(argument record.Argument) bool {
		return argument.Qualifies && !keeps(later, argument)
	})
}

// neverHadTarget reports whether the failed call lacked some of what names
// the later call's target. Whatever it did name must be unchanged: else it had a target,
// and the later call is about another.
func neverHadTarget(failed, later *record.Action) bool {
	switch {
	case failed.Target.Source == vocab.TargetSourceMissing, failed.Tool != later.Tool:
		return true
	case failed.Target.Source == vocab.TargetSourceDeclared, later.Target.Source == vocab.TargetSourceArguments:
		return false
	case later.Target.Source == vocab.TargetSourceRule && failed.Target.Source != vocab.TargetSourceRule:
		return true
	}
	leftOut := false
	for _, argument := range later.Arguments {
		had := findArgument(failed, argument.Name)
		if argument.NamesTarget && had != nil && had.Value != argument.Value {
			return false
		}
		leftOut = leftOut || argument.NamesTarget && had == nil
	}
	return leftOut && !slices.ContainsFunc(failed.Arguments, func(argument record.Argument) bool {
		return argument.NamesTarget && !keeps(later, argument)
	})
}

// keeps reports whether an action has the argument, with the same value.
func keeps(action *record.Action, argument record.Argument) bool {
	kept := findArgument(action, argument.Name)
	return kept != nil && kept.Value == argument.Value
}

func findArgument(action *record.Action, name string) *record.Argument {
	for i := range action.Arguments {
		if action.Arguments[i].Name == name {
			return &action.Arguments[i]
		}
	}
	return nil
}

// redoFiles wants a later edit of every file in a patch, and gives the one that completes them.
func (s *successes) redoFiles(failed *record.Action) redo {
	var all redo
	for _, file := range failed.Files {
		edits := s.byTarget[groupTarget{failed.Group, file}]
		if len(edits) == 0 {
			return redo{}
		}
		all = all.and(redo{proven, edits[len(edits)-1]})
	}
	return all
}
