package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// resolve gives each failure its resolution. It walks backwards, so that each
// is looked up among the successes that came after it. It also
// returns the calls whose outcome cannot be read, and would matter.
func (s *Settings) resolve(calls []assemble.Call) (failures []Failure, unreadable []*assemble.Call) {
	first := slices.IndexFunc(calls, func(c assemble.Call) bool { return c.Failed() || isUnreadable(&c) })
	if first < 0 {
		return nil, nil
	}
	later := newSuccesses()
	tolerating := newTolerations(s.Tolerations)
	for i := len(calls) - 1; i >= first; i-- {
		call := &calls[i]
		if isUnreadable(call) && later.redo(call).proof != proven {
			unreadable = append(unreadable, call)
		}
		switch {
		case call.Failed():
			failures = append(failures, s.resolveOne(call, later, tolerating.excuse(call)))
		case succeeded(call):
			later.add(call)
			tolerating.add(call)
		}
	}
	slices.Reverse(failures)
	slices.Reverse(unreadable)
	return failures, unreadable
}

func (s *Settings) resolveOne(call *assemble.Call, later *successes, toleratedLater bool) Failure {
	action := &call.Tool.Action
	found := later.redo(call)
	replaced := later.replaced(call)
	f := Failure{Call: call, toleratedByRule: call.Tool.Tolerated || toleratedLater}
	ruleDecided := call.Result.Basis == vocab.BasisFailedWhen || action.Target.Source == vocab.TargetSourceRule
	switch {
	case found.proof == proven:
		f.Resolution, f.RedoneBy = vocab.ResolutionRedone, found.by
		ruleDecided = ruleDecided || found.by.Tool.Action.Tool != action.Tool
	case found.proof == hiddenTarget && s.TrustHiddenTargets:
		f.Resolution, f.RedoneBy, f.rule = vocab.ResolutionRedone, found.by, "hidden_targets"
	case f.toleratedByRule || action.Effect == vocab.EffectRead || action.Explores || replaced == proven:
		f.Resolution = vocab.ResolutionTolerated
		ruleDecided = ruleDecided || f.toleratedByRule || action.EffectByRule
	case found.proof != unproven || replaced != unproven:
		f.Resolution, f.doubt = vocab.ResolutionUnverified, max(found.proof, replaced)
	default:
		f.Resolution = vocab.ResolutionUnresolved
		ruleDecided = ruleDecided || action.EffectByRule
	}
	if ruleDecided && f.rule == "" {
		f.rule = action.Rule
	}
	return f
}
