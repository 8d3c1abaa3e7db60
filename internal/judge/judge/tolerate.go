package judge

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
)

// Toleration is a user's rule, as far as its tolerate_after goes.
type Toleration struct {
	// Rule is its name, which rules for different services may share.
	Rule      string
	InService func(service string) bool
	After     func(tool string) bool
}

// tolerations tracks which rules' failures a later success has excused.
type tolerations struct {
	rules   []Toleration
	excused []bool
}

func newTolerations(rules []Toleration) tolerations {
	return tolerations{rules, make([]bool, len(rules))}
}

func (t tolerations) add(success *assemble.Call) {
	for i, rule := range t.rules {
		t.excused[i] = t.excused[i] || rule.After(success.Tool.Action.Tool)
	}
}

func (t tolerations) excuse(failure *assemble.Call) bool {
	i := slices.IndexFunc(t.rules, func(rule Toleration) bool {
		return rule.Rule == failure.Tool.Action.Rule && rule.InService(failure.Span.Service)
	})
	return i >= 0 && t.excused[i]
}
