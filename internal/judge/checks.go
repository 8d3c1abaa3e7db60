package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/record"
)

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
	for _, pass := range nearest(s.byCheck[failed.Name]) {
		switch {
		case !covers(pass.Check, failed):
		case !pass.Masked:
			return redo{proven, pass.by}
		case found.by == nil:
			found = redo{maskedExit, pass.by}
		}
	}
	return found
}

// covers reports whether a pass ran all that a failure did. No operands mean the whole suite.
func covers(passed, failed *record.Check) bool {
	hasPassed := func(operand record.Hash) bool { return slices.Contains(passed.Operands, operand) }
	switch {
	case passed.Narrowing != 0 && passed.Narrowing != failed.Narrowing:
		return false
	case len(passed.Operands) == 0:
		return true
	case len(failed.Operands) == 0:
		return passed.SpellsDefault
	default:
		return slices.ContainsFunc(failed.Enclosing, hasPassed) ||
			!slices.ContainsFunc(failed.Operands, func(operand record.Hash) bool { return !hasPassed(operand) })
	}
}
