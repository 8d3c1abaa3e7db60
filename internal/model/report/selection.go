package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Selection picks runs by verdict or reason. The zero value matches no run.
type Selection struct {
	verdicts []vocab.Verdict
	reasons  []vocab.Reason
}

// DefaultFailOn is what fails a CI job. It includes unknown, because missing evidence is not an all-clear.
func DefaultFailOn() []string {
	return []string{vocab.VerdictFailed.String(), vocab.VerdictUnknown.String()}
}

// ParseSelection reads names of verdicts and reasons, and skips blank ones.
func ParseSelection(names []string) (Selection, error) {
	var set Selection
	for _, name := range names {
		text := strings.ToLower(strings.TrimSpace(name))
		verdict, notVerdict := vocab.Parse[vocab.Verdict](text)
		reason, notReason := vocab.Parse[vocab.Reason](text)
		switch {
		case text == "":
		case notVerdict == nil:
			set.verdicts = append(set.verdicts, verdict)
		case notReason == nil:
			set.reasons = append(set.reasons, reason)
		default:
			return Selection{}, fmt.Errorf("%q is neither a verdict %v nor a reason %v", name, vocab.Verdicts(), vocab.Reasons())
		}
	}
	return set, nil
}

// Empty reports whether the set matches no run.
func (s Selection) Empty() bool { return len(s.verdicts)+len(s.reasons) == 0 }

// Matches reports whether the run's verdict or reason is in the set.
func (s Selection) Matches(r *Report) bool {
	return slices.Contains(s.verdicts, r.Verdict) || slices.Contains(s.reasons, r.Reason)
}
