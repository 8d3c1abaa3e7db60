package page

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// pinned is the tool failure at the top of a run's page.
type pinned struct {
	Heading string
	// Failure is nil when max_evidence left it out. Then Tools may say as much as is known.
	Failure *report.Failure
	Tools   []string
	// Last is set when it is simply the last call to fail.
	Last bool
}

// pin picks the failure that gave the run its verdict. A later one may have been harmless.
func pin(r *report.Report) pinned {
	// The evidence lists the worst first, and among equals the latest.
	first := func(matches func(report.Failure) bool) *report.Failure {
		if i := slices.IndexFunc(r.Evidence, matches); i >= 0 {
			return &r.Evidence[i]
		}
		return nil
	}
	unresolved := func(heading string, outcome vocab.Outcome) pinned {
		return pinned{Heading: heading, Tools: r.Failures.UnresolvedTools, Failure: first(func(f report.Failure) bool {
			return f.Resolution == vocab.ResolutionUnresolved && f.Outcome == outcome
		})}
	}
	last := pinned{Heading: "Last failed tool call", Last: true, Failure: first(func(f report.Failure) bool { return f.SpanID == r.Tool.LastError })}
	switch {
	case r.Reason == vocab.ReasonUnresolvedAction:
		return unresolved("The call that failed the run", vocab.OutcomeError)
	case r.Reason == vocab.ReasonUnknownEffect:
		return unresolved("The write that may not have happened", vocab.OutcomeUncertain)
	case r.Reason == vocab.ReasonUnverifiedRedo:
		return pinned{Heading: "The call that may not have been redone", Failure: first(func(f report.Failure) bool {
			return f.Resolution == vocab.ResolutionUnverified
		})}
	case len(r.ProblemDetails) > 0 && r.Reason == vocab.ReasonLoop && r.ProblemDetails[0].Tool != "":
		tool := r.ProblemDetails[0].Tool
		return pinned{Heading: "The call that kept failing", Tools: []string{tool}, Failure: first(func(f report.Failure) bool {
			return f.Tool == tool && f.Resolution != vocab.ResolutionRedone
		})}
	case r.Failures.Unresolved > 0 && (r.Reason != vocab.ReasonRunError || len(r.ProblemDetails) == 0 || r.ProblemDetails[0].Tool == ""):
		return pinned{Heading: "Last unresolved tool call", Tools: r.Failures.UnresolvedTools, Failure: first(func(f report.Failure) bool {
			return f.Resolution == vocab.ResolutionUnresolved
		})}
	}
	return last
}
