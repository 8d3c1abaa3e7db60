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
	// otherRules is a success of the same tool after the rules changed, whose target cannot be compared.
	otherRules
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
	// byGoal is the best that a pass of any check with a goal has shown.
	byGoal map[record.Goal]proof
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
		byGoal:   map[record.Goal]proof{},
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
		s.addTarget(groupTarget{action.Group, action.Target.Digest}, call)
		group := action.Group
		if action.Effect == vocab.EffectShell {
			group = record.FileGroup
		}
		for _, file := range action.Files {
			s.addTarget(groupTarget{group, file}, call)
		}
	} else {
		s.hidden[action.Tool] = call
	}
	for i := range action.Checks {
		check := &action.Checks[i]
		if output := call.Result.Output; check.Masked && output.Passed() && (len(action.Checks) == 1 || output.SpeaksOf(check.Goal)) {
			// The runner's own summary stands in for the exit code.
			shown := *check
			shown.Masked, check = false, &shown
		}
		s.byCheck[check.Name] = append(s.byCheck[check.Name], passedCheck{check, call})
		s.byGoal[check.Goal] = max(s.byGoal[check.Goal], weigh(check, check))
	}
}

func (s *successes) addTarget(key groupTarget, call *assemble.Call) {
	s.byTarget[key] = append(s.byTarget[key], call)
}

// redo finds the call that best stands as a redo of a failure.
func (s *successes) redo(failure *assemble.Call) redo {
	failed := &failure.Tool.Action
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
		if failed.Tool == "" || call.Tool.Action.Effect == vocab.EffectRead && failed.Effect != vocab.EffectRead {
			continue
		}
		switch shown := correction(failure, &call.Tool.Action); {
		case shown == proven:
			return redo{proven, call}
		case shown > found.proof:
			found = redo{shown, call}
		}
	}
	if found.proof == unproven && len(sameTool) > 0 && sameTool[0].Tool.Action.Rules != failed.Rules {
		found = redo{otherRules, sameTool[0]}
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

// redoFiles wants a later edit of every file in an edit, and gives the one that completes them.
func (s *successes) redoFiles(failed *record.Action) redo {
	var all redo
	if failed.Effect == vocab.EffectShell {
		// The line may have failed for something else that it did.
		return all
	}
	for _, file := range failed.Files {
		edits := s.byTarget[groupTarget{failed.Group, file}]
		if len(edits) == 0 {
			return redo{}
		}
		all = all.and(redo{proven, edits[len(edits)-1]})
	}
	return all
}
