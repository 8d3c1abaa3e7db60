package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// correction says how well a later call of the same tool, whose target is not the failure's, shows that it put the failure right.
// All that the failure asked for must be asked for again, but for what was wrong with it.
func correction(failure *assemble.Call, later *record.Action) proof {
	failed := &failure.Tool.Action
	if neverHadTarget(failed, later) {
		return proven
	}
	if !mayBeArguments(failure.Result.Category) || !isGuessed(failed) || !isGuessed(later) {
		return unproven
	}
	shown, kept, changed := proven, false, false
	for i := range failed.Arguments {
		argument := &failed.Arguments[i]
		now := findArgument(later, argument.Name)
		switch {
		case !argument.NamesTarget && !argument.Qualifies:
		case now != nil && now.SameValue(argument):
			kept = true
		case now != nil && argument.Gist != 0 && argument.Gist == now.Gist && wasMiswritten(failure.Result.Category):
			kept, changed = true, true
		case now != nil && argument.Handle && failure.Result.Category == vocab.CategoryNotFound:
			// Nothing says whether the fresh handle is that of the same element.
			shown, kept, changed = otherAction, true, true
		case now != nil && argument.Refused:
			changed = true
		case now == nil && argument.Refused && adds(failed, later, argument.SameValue):
			kept, changed = true, true
		case now == nil && argument.Refused && !adds(failed, later, namesTarget):
			changed = true
		default:
			return unproven
		}
	}
	if !kept || !changed && !adds(failed, later, namesTarget) {
		return unproven
	}
	return shown
}

// mayBeArguments reports whether other arguments could cure a failure. If not, a call with others is about something else.
func mayBeArguments(category vocab.Category) bool {
	return category == vocab.CategoryNone || category == vocab.CategoryOther || wasMiswritten(category)
}

func wasMiswritten(category vocab.Category) bool {
	return category == vocab.CategoryInvalid || category == vocab.CategoryNotFound
}

// isGuessed reports whether an action's target is a guess, and all of the arguments in it are known.
func isGuessed(action *record.Action) bool {
	switch action.Target.Source {
	case vocab.TargetSourceIdentifier, vocab.TargetSourceTitle, vocab.TargetSourceArguments:
		return len(action.Arguments) < record.MaxArguments
	default:
		return false
	}
}

func namesTarget(argument *record.Argument) bool { return argument.NamesTarget }

// adds reports whether the later action has such an argument that the failed one lacked.
func adds(failed, later *record.Action, such func(*record.Argument) bool) bool {
	for i := range later.Arguments {
		if argument := &later.Arguments[i]; such(argument) && findArgument(failed, argument.Name) == nil {
			return true
		}
	}
	return false
}

// mayDiffer reports whether two calls on one target may be two actions, as a refund and a note on one order are.
func mayDiffer(failed, later *record.Action) bool {
	return failed.Effect != vocab.EffectRead && slices.ContainsFunc(failed.Arguments, func(argument record.Argument) bool {
		return argument.Qualifies && !keeps(later, argument) && (failed.Tool == later.Tool || findArgument(later, argument.Name) != nil)
	})
}

// neverHadTarget reports whether the failed call lacked some of what names
// the later call's target. Whatever it did name must be unchanged: else it had a target,
// and the later call is about another.
func neverHadTarget(failed, later *record.Action) bool {
	switch {
	case failed.Target.Source == vocab.TargetSourceMissing:
		return true
	case failed.Tool != later.Tool:
		// The failure is a wrapper's that did not say which tool it meant, or meant several.
		return !slices.ContainsFunc(failed.Arguments, func(argument record.Argument) bool { return argument.Batch })
	case failed.Target.Source == vocab.TargetSourceDeclared, later.Target.Source == vocab.TargetSourceArguments:
		return false
	case later.Target.Source == vocab.TargetSourceRule && failed.Target.Source != vocab.TargetSourceRule:
		return true
	}
	leftOut := false
	for _, argument := range later.Arguments {
		had := findArgument(failed, argument.Name)
		if argument.NamesTarget && had != nil && !had.SameValue(&argument) {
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
	return kept != nil && kept.SameValue(&argument)
}

func findArgument(action *record.Action, name string) *record.Argument {
	for i := range action.Arguments {
		if action.Arguments[i].Name == name {
			return &action.Arguments[i]
		}
	}
	return nil
}
