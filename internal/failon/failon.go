// Package failon says which runs count as failures to a CI job.
package failon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/report"
	"github.com/runfailure/runfailure/internal/vocab"
)

// Set holds verdicts and reasons. The zero value matches no run.
type Set struct {
	verdicts []vocab.Verdict
	reasons  []vocab.Reason
}

// Default includes unknown, because missing evidence is not an all-clear.
func Default() []string {
	return []string{vocab.VerdictFailed.String(), vocab.VerdictUnknown.String()}
}

// Parse reads names of verdicts and reasons, and skips blank ones.
func Parse(names []string) (Set, error) {
	var set Set
	for _, name := range names {
		text := []byte(strings.ToLower(strings.TrimSpace(name)))
		var verdict vocab.Verdict
		var reason vocab.Reason
		switch {
		case len(text) == 0:
		case verdict.UnmarshalText(text) == nil:
			set.verdicts = append(set.verdicts, verdict)
		case reason.UnmarshalText(text) == nil:
			set.reasons = append(set.reasons, reason)
		default:
			return Set{}, fmt.Errorf("%q is neither a verdict %v nor a reason %v", name, vocab.Verdicts(), vocab.Reasons())
		}
	}
	return set, nil
}

// Empty reports whether the set matches no run.
func (s Set) Empty() bool { return len(s.verdicts)+len(s.reasons) == 0 }

// Matches reports whether the run's verdict or reason is in the set.
func (s Set) Matches(r *report.Report) bool {
	return slices.Contains(s.verdicts, r.Verdict) || slices.Contains(s.reasons, r.Reason)
}
