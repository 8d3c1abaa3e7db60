package report

import (
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Standing is what decides between two reports that claim one run id.
type Standing struct {
	FirstVerdict vocab.SpanID
	Revision     int64
	Start, End   time.Time
	Verdict      vocab.Verdict
	// Calls includes those that a setting ignored.
	Calls int64
	// Superseded is set on a claim to one of the report's earlier ids.
	Superseded bool
}

// Standing is the report's claim to its own id.
func (r *Report) Standing() Standing {
	return Standing{r.FirstVerdict, r.Revision, r.Run.Start, r.Run.End(), r.Verdict, r.LLM.Calls + r.Tool.Calls + r.Tool.Ignored, false}
}

// OverSuperseded is the same claim to an id that the report supersedes. That id had
// a first verdict of its own, but its revisions were counted on.
func (s Standing) OverSuperseded() Standing {
	s.FirstVerdict, s.Superseded = vocab.SpanID{}, true
	return s
}

// reuseGap is the time between two reports from which their id is taken to name two runs.
const reuseGap = 24 * time.Hour

// Replaces reports whether s holds in place of a report that came before it.
func (s Standing) Replaces(held Standing) bool {
	switch {
	case s.judgesAgain(held):
		return true
	case s.countedWith(held):
		return s.Revision > held.Revision || s.Revision == held.Revision && s.End.After(held.End)
	case s.Start.Sub(held.End) > reuseGap:
		return true
	case held.Start.Sub(s.End) > reuseGap:
		return false
	case s.concern() != held.concern():
		// Each saw only a part of the run, so neither can clear what the other found.
		return s.concern() > held.concern()
	default:
		return s.End.After(held.End)
	}
}

// judgesAgain reports whether s is a fresh verdict on all that held saw, as from a backfill.
func (s Standing) judgesAgain(held Standing) bool {
	return !s.FirstVerdict.IsZero() && s.FirstVerdict != held.FirstVerdict && !held.Superseded &&
		s.Start.Equal(held.Start) && s.End.Equal(held.End) && s.Calls >= held.Calls
}

// countedWith reports whether one processor numbered both revisions without forgetting the run in between.
func (s Standing) countedWith(held Standing) bool {
	if !s.FirstVerdict.IsZero() && !held.FirstVerdict.IsZero() {
		return s.FirstVerdict == held.FirstVerdict
	}
	overlap := !s.Start.After(held.End) && !held.Start.After(s.End)
	return overlap && !s.startedOver(held) && !held.startedOver(s)
}

// startedOver is for reports that name no first verdict: s ends later, though its revision is no higher.
func (s Standing) startedOver(other Standing) bool {
	return s.Revision <= other.Revision && s.End.After(other.End) && s.concern() != other.concern()
}

func (s Standing) concern() int {
	switch s.Verdict {
	case vocab.VerdictFailed:
		return 2
	case vocab.VerdictUnknown, vocab.VerdictDegraded:
		return 1
	default:
		return 0
	}
}
