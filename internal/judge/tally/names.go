package tally

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// names bounds the tools and models that one run is counted under.
type names struct{ tools, models nameSet }

type nameSet []string

// newNames starts with the names already reported, so that no count moves to or
// from report.OtherName between revisions.
func newNames(reported []report.Tally) *names {
	n := &names{}
	for _, t := range reported {
		switch t.Series.Metric {
		case vocab.MetricToolCalls:
			n.tools.admit(t.Series.Name)
		case vocab.MetricLLMCalls:
			n.models.admit(t.Series.Name)
		default:
		}
	}
	return n
}

func (s *nameSet) admit(name string) string {
	switch {
	case name == report.OtherName || slices.Contains(*s, name):
	case len(*s) < report.MaxNames:
		*s = append(*s, name)
	default:
		return report.OtherName
	}
	return name
}
