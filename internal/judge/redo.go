package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/assemble"
	"github.com/runfailure/runfailure/internal/record"
	"github.com/runfailure/runfailure/internal/vocab"
)

// lookAhead bounds the searches that no index serves, so that no run takes quadratic time.
const lookAhead = 256

// proof is how well a later call shows that a failure was redone.
type proof uint8

const (
	unproven proof = iota
	maskedExit
	hiddenTarget
	proven
)

type redo struct {
	proof proof
	by    *assemble.Call
}

type groupTarget struct {
	group  record.Hash
	target record.Digest
}

// successes indexes the calls that succeeded after some point. They are added
// latest first, so the last one added is the nearest.
type successes struct {
	byTarget map[groupTarget]*assemble.Call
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
		byTarget: map[groupTarget]*assemble.Call{},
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
		s.byTarget[groupTarget{action.Group, action.Target.Digest}] = call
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
	found := s.redoChecks(failed.Checks)
	// The same line again proves no more than its checks do.
	if by := s.byTarget[groupTarget{failed.Group, failed.Target.Digest}]; by != nil && failed.Tool != "" && found.proof != maskedExit {
		return redo{proven, by}
	}
	if found.proof == proven {
		return found
	}
	for _, call := range slices.Backward(sameTool[max(0, len(sameTool)-lookAhead):]) {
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

// neverHadTarget reports whether the failed call lacked some of what names
// the later call's target. Whatever it did name must be unchanged: else it had a target,
// and the later call is about another.
func neverHadTarget(failed, later *record.Action) bool {
	switch {
	case failed.Target.Source == vocab.TargetSourceMissing, failed.Tool != later.Tool:
		return true
	case failed.Target.Source == vocab.TargetSourceDeclared, later.Target.Source == vocab.TargetSourceArguments:
		return false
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
		kept := findArgument(later, argument.Name)
		return argument.NamesTarget && (kept == nil || kept.Value != argument.Value)
	})
}

func findArgument(action *record.Action, name string) *record.Argument {
	for i := range action.Arguments {
		if action.Arguments[i].Name == name {
			return &action.Arguments[i]
		}
	}
	return nil
}

// redoChecks wants a later pass of every check that may have failed the line.
func (s *successes) redoChecks(checks []record.Check) redo {
	var all redo
	for i := range checks {
		if checks[i].Blameless {
			continue
		}
		one := s.redoCheck(&checks[i])
		if one.proof == unproven {
			return redo{}
		}
		if all.by == nil || one.proof < all.proof || one.proof == all.proof && one.by.End > all.by.End {
			all = one
		}
	}
	return all
}

func (s *successes) redoCheck(failed *record.Check) redo {
	var found redo
	passes := s.byCheck[failed.Name]
	for _, pass := range slices.Backward(passes[max(0, len(passes)-lookAhead):]) {
		switch {
		case !coversOperands(pass.Operands, failed.Operands):
		case !pass.Masked:
			return redo{proven, pass.by}
		case found.by == nil:
			found = redo{maskedExit, pass.by}
		}
	}
	return found
}

// coversOperands takes no operands to mean the whole suite.
func coversOperands(passed, failed []record.Hash) bool {
	if len(passed) == 0 || len(failed) == 0 {
		return len(passed) == 0
	}
	return !slices.ContainsFunc(failed, func(operand record.Hash) bool { return !slices.Contains(passed, operand) })
}
