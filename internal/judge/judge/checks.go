package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
)

// redoChecks wants a later pass of every check that may have failed the line.
func (s *successes) redoChecks(checks []record.Check) redo {
	var all redo
	for i := range checks {
		if checks[i].Blameless {
			continue
		}
		one := s.redoCheck(&checks[i])
		if one.proof != proven {
			if parts := s.redoOperands(&checks[i]); parts.proof > one.proof {
				one = parts
			}
		}
		if one.proof == unproven {
			return redo{}
		}
		all = all.and(one)
	}
	return all
}

// redoOperands lets tests that failed together pass one by one.
func (s *successes) redoOperands(failed *record.Check) redo {
	var all redo
	if failed.Goal != record.GoalTest || len(failed.Operands) < 2 {
		return all
	}
	part := *failed
	for i := range failed.Operands {
		part.Operands = failed.Operands[i : i+1]
		one := s.redoCheck(&part)
		if one.proof == unproven {
			return redo{}
		}
		all = all.and(one)
	}
	return all
}

func (s *successes) redoCheck(failed *record.Check) redo {
	var found redo
	for _, pass := range nearest(s.byCheck[failed.Name]) {
		switch shown := weigh(pass.Check, failed); {
		case shown == proven:
			return redo{proven, pass.by}
		case shown > found.proof:
			found = redo{shown, pass.by}
		}
	}
	return found
}

// weigh says how well a pass shows that all of a failure was run again.
func weigh(passed, failed *record.Check) proof {
	narrower := !hasAll(failed.Narrowing, passed.Narrowing)
	// The same check with more left out is only a part of it.
	isPart := narrower && hasAll(passed.Narrowing, failed.Narrowing) && (len(failed.Operands) == 0 || hasAll(passed.Operands, failed.Operands))
	switch {
	case !coversOperands(passed, failed), isPart:
		return unproven
	case narrower:
		// What it left out may or may not be what failed.
		return narrowed
	case passed.Masked:
		return maskedExit
	default:
		return proven
	}
}

// coversOperands takes no operands to mean the whole suite.
func coversOperands(passed, failed *record.Check) bool {
	switch {
	case len(passed.Operands) == 0, passed.DefaultOperands && failed.DefaultOperands && len(failed.Operands) == 0:
		return true
	case len(failed.Operands) == 0:
		return false
	default:
		return hasAll(passed.Operands, failed.Operands) ||
			slices.ContainsFunc(failed.Enclosing, func(outer record.Hash) bool { return slices.Contains(passed.Operands, outer) })
	}
}

func hasAll(set, wanted []record.Hash) bool {
	return !slices.ContainsFunc(wanted, func(hash record.Hash) bool { return !slices.Contains(set, hash) })
}
